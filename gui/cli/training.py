"""Runs a training in a terminal, for `train` and `teach`."""

from contextlib import closing
from pathlib import Path

from inkprop.gui.cli import terminal
from inkprop.gui.cli.progress_bar import ProgressBar
from inkprop.gui.cli.shell import stop_requests
from inkprop.model.library.checkpoint import Checkpoint
from inkprop.model.nn.history import History
from inkprop.model.training.run import Run


def train_and_save(run: Run, checkpoint: Checkpoint, title: str) -> Path:
    """Train until the end, Ctrl-C, or a closed terminal or pipe. Returns the saved file."""
    with stop_requests() as stop, closing(run.progress()) as steps:
        with ProgressBar(title, " steps", run.history.steps, run.history.step) as bar:
            note = ""
            for progress in steps:
                history = progress.history
                if progress.point:
                    note = _note(progress.point.loss, history)
                try:
                    bar.show(history.step, note=note)
                except OSError:  # the terminal or the pipe is closed
                    stop.set()
                if problem := checkpoint.save_if_due():
                    terminal.remark(problem)
                # After the last step only the scoring remains, which is quick.
                if stop.is_set() and not history.finished:
                    break
        return checkpoint.save()


def _note(loss: float, history: History) -> str:
    validation = history.validation_text
    return f"loss {loss:.3f}, validation {validation}" if validation else f"loss {loss:.3f}"
