"""Opens whichever data set a run or a user names: MNIST, or one of their own."""

from collections.abc import Callable
from pathlib import Path

from inkprop.model.data.dataset import Dataset
from inkprop.model.data.mnist import mnist
from inkprop.model.formats import Preparation


def open_dataset(
    source: Path | str | None, preparation: Preparation | None, report: Callable[[int, int], object]
) -> Dataset:
    """No source, or an empty one, means MNIST."""
    if not source:
        return mnist()
    from inkprop.model.data.loading import load_dataset  # slow to import, and MNIST needs none

    return load_dataset(source, preparation, report)
