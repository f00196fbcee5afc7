"""inkprop eval"""

from argparse import ArgumentParser, Namespace

from inkprop.gui.cli import terminal
from inkprop.gui.cli.arguments import PATH, add_model
from inkprop.model.nn.model_file import load_model
from inkprop.model.training.evaluation import samples_to_score, score


def add_arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("--data", **PATH, help="a data set (default: MNIST)")


def run(options: Namespace) -> int:
    model = load_model(options.model)
    dataset = terminal.dataset_at(options.data, model.preparation)
    samples = samples_to_score(model, dataset)
    with terminal.bar(len(samples), " samples", "scoring") as bar:
        evaluation = score(model.network, samples, lambda done: bar.update(done - bar.n))
    classes = dict(zip(model.classes, evaluation.class_accuracies(), strict=True))
    fields = {"accuracy": evaluation.accuracy, "count": len(samples), "classes": classes}
    lines = [f"{evaluation.accuracy:.2%} of {len(samples):,} samples of {dataset.name} are right"]
    lines += [f"  {name}: {share:.2%}" for name, share in classes.items() if share is not None]
    trained_on = model.history and model.history.fingerprint == dataset.fingerprint
    if trained_on and dataset.held_out and len(dataset.test):
        unseen = score(model.network, dataset.labelled_as(model.classes, dataset.test)).accuracy
        fields["held_out_accuracy"] = unseen
        terminal.remark(
            f"The model was trained on most of these. Of the {len(dataset.test):,} samples that "
            f"were held out, {unseen:.2%} are right."
        )
    elif model.history and model.history.data and not options.data:
        terminal.remark(f"This is MNIST, but the model was trained on {model.history.data}.")
    terminal.result(options.json, fields, "\n".join(lines))
    return 0
