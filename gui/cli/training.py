"""Drives a run in a terminal, for `train` and `teach`."""

from contextlib import closing, suppress
from pathlib import Path

from inkprop.gui.cli import terminal
from inkprop.gui.cli.shell import stop_requests
from inkprop.model.library.checkpoint import Checkpoint
from inkprop.model.training.progress import Progress
from inkprop.model.training.run import Run


def carry_out(run: Run, checkpoint: Checkpoint, title: str) -> Path:
    """Train until the end, Ctrl-C, or a closed terminal or pipe. Then save, and say where."""
    first = run.history
    bar = terminal.bar(first.steps, " steps", title, initial=first.step)

    def show(progress: Progress) -> None:
        history = progress.history
        if progress.point:
            figures = f"loss {progress.point.loss:.3f}"
            if validation := history.validation_text:
                figures += f", validation {validation}"
            bar.set_postfix_str(figures, refresh=False)
        bar.update(history.step - bar.n)
        if problem := checkpoint.save_if_due():
            terminal.remark(problem)

    with stop_requests() as stop, closing(run.progress()) as steps:
        try:
            for progress in steps:
                try:
                    show(progress)
                except OSError:  # nobody reads the output any more
                    stop.set()
                # After the last step only the scoring remains, which is soon done.
                if stop.is_set() and not progress.history.finished:
                    break
        finally:
            with suppress(OSError):
                bar.close()
        return checkpoint.save()
