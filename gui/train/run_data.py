"""Finds the data that a model was trained on."""

from collections.abc import Callable
from pathlib import Path

from inkprop.gui.state.data_choice import DataChoice
from inkprop.model.data.dataset import Dataset
from inkprop.model.data.formats.opening import open_dataset
from inkprop.model.data.line_set import LineSet
from inkprop.model.errors import InkpropError
from inkprop.model.nn.model import Model
from inkprop.model.training.checks import history_of


class RunData:
    """It is made in the window's thread, and may then be used in any other."""

    def __init__(self, data: DataChoice) -> None:
        self._chosen, self._recent = data.dataset, tuple(data.recent)

    def open(self, model: Model, check: Callable[..., None]) -> Dataset | LineSet | None:
        """`check` is called now and then, and may raise to cancel."""
        history, chosen = history_of(model), self._chosen
        fits = chosen and (chosen.classes, chosen.preparation) == (model.classes, model.preparation)
        if chosen and fits and chosen.matches(history.fingerprint):
            return chosen
        path = history.data
        if path and not Path(path).is_absolute():  # a finished model keeps only the name
            path = next((known for known in self._recent if Path(known).name == path), "")
            if not path:
                raise InkpropError(
                    f"“{model.name}” was trained on {history.data}; open that data first"
                )
        if not model.network.reads_lines:
            return open_dataset(path, model.preparation, check)
        from inkprop.model.data.loading import load_lines  # slow to import

        return load_lines(path, check) if path else None
