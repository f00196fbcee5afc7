"""inkprop experiment"""

import textwrap
from argparse import ArgumentParser, Namespace
from statistics import mean
from typing import Any

from inkprop.gui.cli import terminal
from inkprop.gui.cli.arguments import FILE
from inkprop.gui.cli.progress_bar import ProgressBar
from inkprop.model.storage import require_writable, write_atomically
from inkprop.model.training.experiments.catalogue import EXPERIMENTS
from inkprop.model.training.experiments.experiment import Results, Trial

_TEXT_WIDTH = 88
_EPOCHS_SHOWN = 6
_COLUMNS = {
    "accuracy": ("training", ".1%"),
    "validation_accuracy": ("validation", ".1%"),
    "validation_loss": ("val. loss", ".3g"),
    "first_gradient": ("first dW", ".1e"),
    "last_gradient": ("last dW", ".1e"),
    "dead": ("dead units", ".0%"),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", choices=EXPERIMENTS, metavar="NAME", help=", ".join(EXPERIMENTS))
    parser.add_argument("--trials", type=int, metavar="N", help="repeat each run with N seeds")
    parser.add_argument("--report", **FILE, help="also write an HTML report")


def run(options: Namespace) -> int:
    experiment = EXPERIMENTS[options.name]
    results = Results(experiment, options.trials)
    if options.report:
        require_writable(options.report)
    with ProgressBar(options.name, "%", 100) as bar:
        for trial in filter(None, experiment.progress(results.count, snapshots=False)):
            results.add(trial)
            bar.show(round(100 * results.share_done))
    if options.report:
        from inkprop.model.training.report.document import experiment_report

        write_atomically(options.report, experiment_report(results).encode())
    if not options.json:
        method = textwrap.fill(experiment.method, _TEXT_WIDTH)
        print(f"{experiment.question}\n{method}\n\n{_heading(results)}")
    for name, trials in results.trials.items():
        epochs, values = results.mean(name)
        figures = _figures(trials)
        fields = {"name": name, "epochs": epochs, "mean": values, "trials": results.count}
        cells = (
            [f"{value:.3f}" for value in _evenly_spaced(values)]
            if experiment.measure
            else [format(figures[key], style) for key, (_, style) in _COLUMNS.items()]
        )
        text = _row(name, cells) + "  diverged" * figures["diverged"]
        terminal.result(options.json, fields | {"measure": experiment.measure_name} | figures, text)
    if not options.json:
        print(f"\n{textwrap.fill(experiment.answer, _TEXT_WIDTH)}")
    return 0


def _heading(results: Results) -> str:
    measure = results.experiment.measure
    trials = f", mean of {results.count} trials" if results.count > 1 else ""
    if measure:
        epochs = [f"{epoch:g}" for epoch in _evenly_spaced(measure.epochs)]
        return f"{measure.name}{trials}\n" + _row("epoch", epochs)
    title = (
        f"Results at the end{trials}. “first dW” and “last dW” are the sizes of the first\n"
        "and the last layer's gradients at the start, with seed 0."
    )
    return f"{title}\n" + _row("", [name for name, _ in _COLUMNS.values()])


def _figures(trials: tuple[Trial, ...]) -> dict[str, Any]:
    """The final results as means over the trials, and the first trial's layer statistics."""
    ends, recording = [trial.history.curve[-1] for trial in trials], trials[0].recording
    assert recording
    first, last = recording.snapshots[0], recording.snapshots[-1]
    figures = {
        key: mean(getattr(point, key) for point in ends)
        for key in ("loss", "accuracy", "validation_loss", "validation_accuracy")
        if getattr(ends[0], key) is not None
    }
    return figures | {
        "first_gradient": first.gradients[0],
        "last_gradient": first.gradients[-1],
        "dead": mean(last.stuck),
        "diverged": any(trial.history.diverged for trial in trials),
    }


def _evenly_spaced(values: tuple[float, ...]) -> tuple[float, ...]:
    return values[:: (len(values) - 1) // (_EPOCHS_SHOWN - 1)]


def _row(name: str, cells: list[str]) -> str:
    return f"{name:16}" + "".join(f"{cell:>12}" for cell in cells)
