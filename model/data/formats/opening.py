"""Opens a data set: MNIST, or one of the user's own."""

from collections.abc import Callable
from pathlib import Path

from inkprop.model.data.dataset import Dataset
from inkprop.model.data.mnist import mnist
from inkprop.model.formats import Preparation


def open_dataset(
    source: Path | str | None,
    preparation: Preparation | None,
    report: Callable[[int, int], object],
    test_only: bool = False,
) -> Dataset:
    """No source, or an empty one, means MNIST."""
    if not source:
        return mnist()
    from inkprop.model.data.loading import load_dataset  # slow to import; not needed for MNIST

    return load_dataset(source, preparation, report, test_only=test_only)
