"""inkprop teach"""

from argparse import ArgumentParser, Namespace

from inkprop.gui.cli import terminal
from inkprop.gui.cli.arguments import FILE, PATH, add_model
from inkprop.model.library import samples
from inkprop.model.library.keeper import Keeper, require_not_the_data
from inkprop.model.nn.model_file import load_model
from inkprop.model.training.evaluation import score
from inkprop.model.training.teaching import labelled, teaching


def add_arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("--data", **PATH, help="labelled samples (default: those from the window)")
    parser.add_argument("--out", **FILE, help="where to save it (default: your model list)")


def run(options: Namespace) -> int:
    model = load_model(options.model)
    if options.data:
        dataset = terminal.dataset_at(options.data, model.preparation)
        own = dataset.labelled_as(model.classes, dataset.train + dataset.test)
    else:
        drawings, problems = samples.saved()
        for problem in problems:
            terminal.remark(problem)
        own = labelled(list(drawings.values()), model.classes)
    lesson = teaching(model, own)
    if options.out and options.data:
        require_not_the_data(options.out, options.data)
    keeper = Keeper(lesson, options.out)
    with terminal.bar(lesson.history.steps, " steps", "teaching") as bar:
        for progress in lesson.progress():
            bar.update(progress.history.step - bar.n)
    path = keeper.keep()
    before, after = (score(network, own).accuracy for network in (model.network, lesson.network))
    terminal.result(
        options.json,
        {
            "count": len(own),
            "accuracy_before": before,
            "accuracy_after": after,
            "train_seconds": lesson.history.seconds,
            "out": str(path),
        },
        f"Samples: {len(own):,}. It read {before:.0%} of them, and now reads {after:.0%}.\n"
        f"Saved as {path}",
    )
    return 0
