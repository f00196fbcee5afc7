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

_WIDTH = 88  # of the text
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
    parser.add_argument("--trials", type=int, metavar="N", help="how many seeds to try")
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
        method = textwrap.fill(experiment.method, _WIDTH)
        print(f"{experiment.question}\n{method}\n\n{_heading(results)}")
    for name, trials in results.trials.items():
        epochs, values = results.mean(name)
        figures = _figures(trials)
        fields = {"name": name, "epochs": epochs, "mean": values, "trials": results.count}
        cells = (
            [f"{value:.3f}" for value in _some(values)]
            if experiment.measure
            else [format(figures[key], style) for key, (_, style) in _COLUMNS.items()]
        )
        text = _row(name, cells) + "  diverged" * figures["diverged"]
        terminal.result(options.json, fields | {"measure": experiment.measure_name} | figures, text)
    if not options.json:
        print(f"\n{textwrap.fill(experiment.answer, _WIDTH)}")
    return 0


def _heading(results: Results) -> str:
    measure = results.experiment.measure
    trials = f", mean of {results.count} trials" if results.count > 1 else ""
    if measure:
        return f"{measure.name}{trials}\n" + _row(
            "epoch", [f"{e:g}" for e in _some(measure.epochs)]
        )
    title = f"At the end{trials}. dW is the size of a layer's gradient at the start, with seed 0."
    return f"{title}\n" + _row("", [name for name, _ in _COLUMNS.values()])


def _figures(trials: tuple[Trial, ...]) -> dict[str, Any]:
    """The last point's figures, as means over the trials, and the first trial's layers."""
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


def _some(values: tuple[float, ...]) -> tuple[float, ...]:
    return values[:: (len(values) - 1) // 5]


def _row(name: str, cells: list[str]) -> str:
    return f"{name:16}" + "".join(f"{cell:>12}" for cell in cells)
