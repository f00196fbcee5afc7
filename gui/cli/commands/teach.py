"""inkprop teach"""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import NamedTuple

from inkprop.gui.cli import terminal
from inkprop.gui.cli.arguments import FILE, PATH, add_model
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


class _Lesson(NamedTuple):
    model: Model
    run: Run
    samples: int
    accuracy: Callable[[Model], float]  # on the samples that are taught


def add_arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("--data", **PATH, help="labelled samples (default: those from the window)")
    parser.add_argument("--out", **FILE, help="where to save it (default: your model list)")


def run(options: Namespace) -> int:
    if options.out and options.data:
        require_not_the_data(options.out, options.data)
    lesson = _lesson(load_model(options.model), options)
    path = train_and_save(lesson.run, Checkpoint(lesson.run, options.out), "teaching")
    if not lesson.run.history.finished:
        terminal.remark(f"Stopped before the end. The model so far is in {path}")
        return 130
    before, after = lesson.accuracy(lesson.model), lesson.accuracy(lesson.run.model())
    terminal.result(
        options.json,
        {
            "count": lesson.samples,
            "accuracy_before": before,
            "accuracy_after": after,
            "train_seconds": lesson.run.history.seconds,
            "out": str(path),
        },
        f"Samples: {lesson.samples:,}. It read {before:.0%} of them, and now reads {after:.0%}.\n"
        f"Saved as {path}",
    )
    return 0


def _lesson(model: Model, options: Namespace) -> _Lesson:
    """Whole lines teach a line network, and single symbols teach any other model."""
    is_line_network = model.preparation == Preparation.LINE
    if options.data:
        if is_line_network or (model.reads_digits and holds_lines(options.data)):
            return _line_lesson(model, terminal.lines_at(options.data))
        dataset = terminal.dataset_at(options.data, model.preparation)
        own = dataset.labelled_as(model.classes, dataset.train + dataset.test)
    else:
        drawings, problems = samples.saved()
        lines, more_problems = samples.saved(samples.Kind.LINE)
        pairs = [(drawing.strokes, str(drawing.label)) for drawing in lines.values()]
        corrected = [*pairs, *cells.saved(problems.append)]
        for problem in problems + more_problems:
            terminal.remark(problem)
        own = labelled(list(drawings.values()), model.classes)
        if is_line_network or (corrected and not len(own)):
            inks, texts = ([pair[k] for pair in corrected] for k in (0, 1))
            return _line_lesson(model, LineSet("", inks, texts))  # type: ignore[arg-type]
        if corrected:
            terminal.remark(f"Use --model lines to teach your {len(corrected):,} lines and cells.")
    return _Lesson(model, teaching(model, own), len(own), lambda m: score(m.network, own).accuracy)


def _line_lesson(model: Model, lines: LineSet) -> _Lesson:
    model = model if model.preparation == Preparation.LINE else load_model("lines")
    run = line_teaching(model, lines)
    return _Lesson(model, run, len(lines), lambda m: evaluate_lines(Reader(m), lines).accuracy)
