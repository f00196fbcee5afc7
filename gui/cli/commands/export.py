"""inkprop export"""

from argparse import Namespace

from inkprop.gui.cli import terminal
from inkprop.model.nn.model_file import load_model
from inkprop.model.nn.onnx_file import export_onnx


def run(options: Namespace) -> int:
    model = load_model(options.model)
    export_onnx(model, options.out)
    fields = {"out": str(options.out), "classes": model.classes}
    terminal.result(options.json, fields, f"Saved as {options.out}")
    return 0
