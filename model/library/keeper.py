"""Keeps a run on disk as it goes, so that a stop or a crash loses little."""

from itertools import chain, count
from pathlib import Path

from inkprop.model.errors import InkpropError
from inkprop.model.library import folders, models
from inkprop.model.nn.model_file import SUFFIX, require_not_shipped, save_model
from inkprop.model.storage import require_writable
from inkprop.model.training.run import Run

CHECKPOINT_SECONDS = 20.0


class Keeper:
    """An unfinished run may yet diverge, so it never takes the place of another model."""

    def __init__(self, run: Run, out: Path | None = None, resumed: Path | None = None) -> None:
        """The model ends up in `out`, or else where it was resumed from, or else in the list."""
        self._run = run
        self.path = out or resumed or models.new_path(run.name)
        require_not_shipped(self.path)
        require_writable(self.path)
        stem = f"{self.path.stem}.unfinished"
        if resumed and (resumed.resolve() == self.path.resolve() or resumed.name.startswith(stem)):
            self._unfinished = resumed
        else:
            beside = (self.path.with_name(f"{stem}{number}{SUFFIX}") for number in count(1))
            self._unfinished = next(p for p in chain([self.path], beside) if not p.exists())
        self._saved_at = run.history.seconds

    def checkpoint(self) -> str | None:
        """Save if the last save has grown old. A failure is returned, so that training goes on."""
        history = self._run.history
        if history.seconds - self._saved_at > CHECKPOINT_SECONDS and not history.finished:
            self._saved_at = history.seconds
            try:
                save_model(self._run.model(), self._unfinished)
            except InkpropError as error:
                return f"No checkpoint was saved: {error}"
        return None

    def keep(self) -> Path:
        """Save the run as it stands, and say where."""
        model = self._run.model()
        path = self.path if self._run.history.finished else self._unfinished
        try:
            save_model(model, path)
        except InkpropError as error:
            if models.holds(path):
                raise
            raise InkpropError(f"{error}; the model is in {models.add(model)} instead") from None
        if path.resolve() != self._unfinished.resolve():
            folders.delete(self._unfinished)
        return path
