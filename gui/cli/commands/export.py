"""inkprop export"""

from argparse import ArgumentParser, Namespace

from inkprop.gui.cli import terminal
from inkprop.gui.cli.arguments import FILE, add_model
from inkprop.model.nn.model_file import load_model
from inkprop.model.nn.onnx_file import export_onnx


def add_arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("--out", **FILE, required=True, help="the .onnx file to write")


def run(options: Namespace) -> int:
    model = load_model(options.model)
    export_onnx(model, options.out)
    fields = {"out": str(options.out), "classes": model.classes}
    terminal.result(options.json, fields, f"Saved as {options.out}")
    return 0
