"""inkprop eval"""

from argparse import ArgumentParser, Namespace

from inkprop.gui.cli import terminal
from inkprop.gui.cli.arguments import DATA_HELP, PATH, add_model
from inkprop.gui.cli.progress_bar import ProgressBar
from inkprop.model.errors import InkpropError
from inkprop.model.nn.model import Model
from inkprop.model.nn.model_file import load_model
from inkprop.model.training.evaluation import samples_to_score, score


def add_arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("--data", **PATH, help=f"{DATA_HELP} (default: MNIST)")


def run(options: Namespace) -> int:
    model = load_model(options.model)
    if model.network.reads_lines and not options.data:
        raise InkpropError("to score a line network, give --data with labelled lines")
    if options.data:
        from inkprop.model.data.loading import holds_lines  # slow to import; not needed for MNIST

        if model.network.reads_lines or holds_lines(options.data, model.classes):
            _score_lines(model, options)
            return 0
    _score_classes(model, options)
    return 0


def _score_lines(model: Model, options: Namespace) -> None:
    from inkprop.model.reading.reader import Reader
    from inkprop.model.training.line_evaluation import evaluate_lines

    lines = terminal.lines_at(options.data)
    with ProgressBar("scoring", " lines", len(lines)) as bar:
        scores = evaluate_lines(Reader(model), lines, bar.show)
    fields = {
        "accuracy": scores.accuracy,
        "count": scores.count,
        "unsure": scores.unsure,
        "silently_wrong": scores.silently_wrong,
    }
    text = (
        f"{scores.right.sum():,} of the {scores.count:,} samples in {lines.name} are exactly "
        f"right ({scores.accuracy:.2%})\n"
        f"  marked unsure: {scores.unsure:.2%}\n"
        f"  wrong and not marked: {scores.silently_wrong:.2%}"
    )
    terminal.result(options.json, fields, text)


def _score_classes(model: Model, options: Namespace) -> None:
    dataset = terminal.dataset_at(options.data, model.preparation, test_only=True)
    samples = samples_to_score(model, dataset)
    with ProgressBar("scoring", " samples", len(samples)) as bar:
        evaluation = score(model.network, samples, bar.show)
    classes = dict(zip(model.classes, evaluation.class_accuracies(), strict=True))
    fields = {"accuracy": evaluation.accuracy, "count": len(samples), "classes": classes}
    lines = [f"{evaluation.accuracy:.2%} of {len(samples):,} samples of {dataset.name} are right"]
    lines += [f"  {name}: {share:.2%}" for name, share in classes.items() if share is not None]
    trained_on = dataset.held_out and model.history and dataset.matches(model.history.fingerprint)
    if trained_on and len(dataset.test):
        unseen = score(model.network, dataset.labelled_as(model.classes, dataset.test)).accuracy
        fields["held_out_accuracy"] = unseen
        terminal.remark(
            f"The model was trained on most of these samples. Of the {len(dataset.test):,} "
            f"that were held out, {unseen:.2%} are right."
        )
    elif model.history and model.history.data and not options.data:
        terminal.remark(
            f"This score is for MNIST, but the model was trained on {model.history.data}. "
            "Use --data to score it on that."
        )
    terminal.result(options.json, fields, "\n".join(lines))
