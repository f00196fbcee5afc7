"""Saves a run at intervals, so that a stop or a crash loses little."""

from itertools import count
from pathlib import Path
from time import monotonic

from inkprop.model.errors import InkpropError
from inkprop.model.library import folders, models
from inkprop.model.nn.model_file import SUFFIX, require_not_shipped, save_model
from inkprop.model.storage import require_writable
from inkprop.model.training.divergence import Diverged
from inkprop.model.training.run import Run

CHECKPOINT_SECONDS = 20.0


class Checkpoint:
    """An unfinished run may still diverge, so it never replaces another model.

    A run that is no better than guessing replaces nothing, not even its own earlier checkpoint.
    """

    def __init__(self, run: Run, out: Path | None = None, resumed: Path | None = None) -> None:
        """The model is saved to `out`, or else to `resumed`, or else to the list of models."""
        self._run, self._may_replace = run, out is not None
        self.path = out or resumed or models.new_path(run.name)
        require_not_shipped(self.path)
        require_writable(self.path)
        require_not_the_data(self.path, Path(run.data.source))
        self._own = self.path  # the file for checkpoints
        self._stamp: tuple[int, int] | None = None  # of that file, after our last save
        if resumed and (resumed.resolve() == self.path.resolve() or _is_beside(resumed, self.path)):
            self._own, self._stamp = resumed, _stamp(resumed)
        self._had_learned = self._stamp is not None and not run.is_guessing()  # in that file
        self._saved_at, self._saved_step = monotonic(), run.history.step

    def save_if_due(self) -> str | None:
        """Save if the last save is old. An error is returned, so that training can continue."""
        history = self._run.history
        fresh = monotonic() - self._saved_at < CHECKPOINT_SECONDS
        if fresh or history.finished or history.step == self._saved_step:
            return None
        self._saved_at, self._saved_step = monotonic(), history.step
        try:
            learned = not self._run.is_guessing()
            if learned or not self._had_learned:
                self._save_own()
                self._had_learned = learned
        except InkpropError as error:
            return f"No checkpoint was saved: {error}"
        return None

    def save(self) -> Path:
        """Save the run in its current state. Returns the file."""
        final = self._run.history.finished and (self._may_replace or not self.path.exists())
        target = self.path if final else self._own
        if target.exists() and (final or self._had_learned) and self._run.is_guessing():
            raise Diverged(
                f"the model does no better than guessing, so {target} was left as it was. "
                "The learning rate is probably far too high or too low"
            )
        try:
            if not final:
                return self._save_own()
            save_model(self._run.model(), self.path)
        except InkpropError as error:
            if models.holds(target):
                raise
            rescued = models.add(self._run.model())
            raise InkpropError(f"{error}; the model is in {rescued} instead") from None
        if self._stamp and self._stamp == _stamp(self._own):
            folders.delete(self._own)
        return self.path

    def _save_own(self) -> Path:
        # Another model is there, or another copy of Inkprop has written there since we did.
        if _stamp(self._own) not in (None, self._stamp):
            beside = (
                self.path.with_name(f"{self.path.stem}.unfinished{n}{SUFFIX}") for n in count(1)
            )
            self._own = next(path for path in beside if not path.exists())
        save_model(self._run.model(), self._own)
        self._stamp = _stamp(self._own)
        return self._own


def require_not_the_data(out: Path, data: Path) -> None:
    if out.resolve() == data.resolve():
        raise InkpropError(f"{out} is the data; save the model under another name")


def _is_beside(path: Path, final: Path) -> bool:
    return path.name.startswith(f"{final.stem}.unfinished")


def _stamp(path: Path) -> tuple[int, int] | None:
    """Changes whenever the file is replaced."""
    if not path.exists():
        return None
    status = path.stat()
    return status.st_ino, status.st_mtime_ns
