"""inkprop report"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from inkprop.gui.cli import terminal
from inkprop.gui.cli.arguments import FILE, PATH, ExpandWildcards
from inkprop.model.data.dataset import Dataset
from inkprop.model.errors import InkpropError
from inkprop.model.nn.model import Model
from inkprop.model.nn.model_file import SHIPPED, load_model
from inkprop.model.storage import require_writable, write_atomically
from inkprop.model.training.chart import colour
from inkprop.model.training.checks import history_of
from inkprop.model.training.report.document import reported, runs_report


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "models",
        nargs="+",
        metavar="MODEL",
        action=ExpandWildcards,
        help="a .safetensors file, or a shipped model: cnn, mlp or lines",
    )
    parser.add_argument("--out", **FILE, required=True, help="the .html file to write")
    parser.add_argument("--data", **PATH, help="the models' training data, if it is not MNIST")


def run(options: Namespace) -> int:
    if options.out.suffix.lower() not in (".html", ".htm"):
        raise InkpropError(f"{options.out}: a report's name must end in .html")
    require_writable(options.out)
    models = [load_model(str(path) if str(path) in SHIPPED else path) for path in options.models]
    runs = [
        reported(model, _data(model, options.data), colour(number))
        for number, model in enumerate(models)
    ]
    write_atomically(options.out, runs_report(runs).encode(errors="replace"))
    terminal.result(options.json, {"out": str(options.out)}, f"Saved as {options.out}")
    return 0


def _data(model: Model, given: Path | None) -> Dataset | None:
    history = history_of(model)
    if model.network.reads_lines:
        return None
    if not history.data:
        return terminal.dataset_at(None)
    dataset = terminal.dataset_at(given, model.preparation) if given else None
    if dataset and dataset.matches(history.fingerprint):
        return dataset
    terminal.remark(
        f"“{model.name}” has no confusion matrix: give the path of {history.data_name} as --data."
    )
    return None
