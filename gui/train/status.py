"""What the Train page says about the run."""

from inkprop.gui.train.trainer import Trainer
from inkprop.model.nn.history import History
from inkprop.model.nn.layer_text import reads_lines

_LONGEST_IN_SECONDS = 100


def headline(history: History | None) -> tuple[str, str]:
    """The accuracy to show in large type, and what it was measured on."""
    if not history or history.diverged:
        return "", ""
    measure = "whole lines right" if reads_lines(history.settings.layers) else "accuracy"
    if history.test_text:
        return history.test_text, f"test\n{measure}"
    return history.validation_text, f"validation\n{measure}" if history.validation_text else ""


def status(trainer: Trainer) -> str:
    running, progress, history = trainer.running, trainer.progress, trainer.history
    if not history or not progress:
        return "Getting ready…" if running else "Ready."
    where = f"step {history.step:,} of {history.steps:,}"
    if not running:
        ending = (
            f"Finished in {_time(history.seconds, 1)}"
            if history.finished
            else f"Stopped at {where}"
        )
        return f"{ending}. “{trainer.name}” is in your models."
    left = progress.seconds_left + trainer.delay * (history.steps - history.step)
    parts = (
        f"Epoch {progress.epoch:.2f}, {where}",
        f"{progress.samples_per_second:,.0f} samples/s",
        "paused" if running.paused else f"{_time(left)} left",
    )
    return "  ·  ".join(parts)


def _time(seconds: float, decimals: int = 0) -> str:
    short = seconds < _LONGEST_IN_SECONDS
    return f"{seconds:.{decimals}f} s" if short else f"{seconds / 60:.0f} min"
