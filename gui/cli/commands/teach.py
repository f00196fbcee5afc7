"""inkprop teach"""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import NamedTuple

from inkprop.gui.cli import terminal
from inkprop.gui.cli.arguments import DATA_HELP, FILE, PATH, add_model
from inkprop.gui.cli.shell import STOPPED, command_text
from inkprop.gui.cli.training import train_and_save
from inkprop.model.data.line_set import LineSet
from inkprop.model.data.loading import holds_lines
from inkprop.model.formats import Preparation
from inkprop.model.library import cells, samples
from inkprop.model.library.checkpoint import Checkpoint, require_not_the_data
from inkprop.model.nn.model import Model
from inkprop.model.nn.model_file import load_model
from inkprop.model.reading.reader import Reader
from inkprop.model.training.evaluation import score
from inkprop.model.training.line_evaluation import evaluate_lines
from inkprop.model.training.line_teaching import line_teaching
from inkprop.model.training.run import Run
from inkprop.model.training.teaching import labelled, teaching


class _Job(NamedTuple):
    model: Model  # before it is taught
    run: Run
    samples: int
    accuracy: Callable[[Model], float]  # on the samples that are taught


def add_arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    purpose = f"{DATA_HELP} (default: the samples that you saved in the window)"
    parser.add_argument("--data", **PATH, help=purpose)
    parser.add_argument("--out", **FILE, help="where to save the copy (default: your model list)")


def run(options: Namespace) -> int:
    if options.out and options.data:
        require_not_the_data(options.out, options.data)
    job = _job(load_model(options.model), options)
    path = train_and_save(job.run, Checkpoint(job.run, options.out), "teaching")
    if not job.run.history.finished:
        terminal.remark(f"Stopped before the end. The model so far is in {path}")
        return STOPPED
    before, after = job.accuracy(job.model), job.accuracy(job.run.model())
    terminal.result(
        options.json,
        {
            "count": job.samples,
            "accuracy_before": before,
            "accuracy_after": after,
            "train_seconds": job.run.history.seconds,
            "out": str(path),
        },
        f"Samples: {job.samples:,}. Accuracy on them: {before:.0%} before, {after:.0%} now.\n"
        f"Saved as {path}",
    )
    model = command_text(["--model", options.out or job.run.name])
    terminal.remark(
        f"To use it: inkprop read FILE {model}\n"
        f"To measure it on samples that it has not seen: inkprop eval --data PATH {model}\n"
        "It may read other people's writing worse than the shipped model does."
    )
    return 0


def _job(model: Model, options: Namespace) -> _Job:
    """Whole lines teach a line network, and single symbols teach any other model."""
    is_line_network = model.preparation == Preparation.LINE
    if options.data:
        if is_line_network or (model.reads_digits and holds_lines(options.data)):
            return _line_job(model, terminal.lines_at(options.data))
        dataset = terminal.dataset_at(options.data, model.preparation)
        own = dataset.labelled_as(model.classes, dataset.train + dataset.test)
    else:
        drawings, problems = samples.saved()
        lines, more_problems = samples.saved(samples.Kind.LINE)
        checked = cells.saved(problems.append)
        corrected = LineSet(
            "",
            [*(line.strokes for line in lines.values()), *(grey for grey, _ in checked)],
            [*(str(line.label) for line in lines.values()), *(text for _, text in checked)],
        )
        for problem in problems + more_problems:
            terminal.remark(problem)
        own = labelled(list(drawings.values()), model.classes)
        if is_line_network or (corrected and not len(own)):
            return _line_job(model, corrected)
        if corrected:
            terminal.remark(f"Use --model lines to teach your {len(corrected):,} lines and cells.")
    return _Job(model, teaching(model, own), len(own), lambda m: score(m.network, own).accuracy)


def _line_job(model: Model, lines: LineSet) -> _Job:
    model = model if model.preparation == Preparation.LINE else load_model("lines")
    run = line_teaching(model, lines)
    return _Job(model, run, len(lines), lambda m: evaluate_lines(Reader(m), lines).accuracy)
