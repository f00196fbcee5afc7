"""Export to ONNX, which other programs can run. It needs the optional `onnx` package."""

import json
from pathlib import Path

from inkprop.model.errors import InkpropError
from inkprop.model.nn.model import Model, require_model
from inkprop.model.nn.model_file import SUFFIX
from inkprop.model.storage import as_path, write_atomically


def export_onnx(model: Model, path: str | Path) -> None:
    """The input is float32 (N, 1, H, W) in 0..1, and the output is that of `probabilities`."""
    path = as_path(path)
    require_model(model)
    try:
        from onnx import TensorProto, helper, numpy_helper
    except ImportError:
        raise InkpropError("exporting needs the onnx package: run “pip install onnx”") from None
    if path.suffix.lower() == SUFFIX:
        raise InkpropError(f"{path} is named like an Inkprop model; end the name in .onnx")
    network = model.network
    operators = [each for layer in network.layers for each in layer.onnx()] + network.loss.onnx()
    values = ["images", *(f"y{index}" for index in range(len(operators) - 1)), "probabilities"]
    nodes, constants = [], []
    for index, (kind, arrays, attributes) in enumerate(operators):
        tensors = [numpy_helper.from_array(a, f"{kind}{index}.{k}") for k, a in enumerate(arrays)]
        inputs = [values[index], *(tensor.name for tensor in tensors)]
        nodes.append(helper.make_node(kind, inputs, [values[index + 1]], **attributes))  # type: ignore[arg-type]
        constants += tensors
    height, _, width = network.layers[0].input_shape
    shapes: tuple[list[int | str], ...] = ([1, height, width], [network.classes])
    if network.reads_lines:
        shapes = ([1, height, "width"], ["frames", network.classes])
    images, probabilities = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, ["N", *shape])
        for name, shape in zip((values[0], values[-1]), shapes, strict=True)
    )
    graph = helper.make_graph(nodes, "inkprop", [images], [probabilities], constants)
    exported = helper.make_model(
        graph, producer_name="inkprop", opset_imports=[helper.make_opsetid("", 17)], ir_version=8
    )
    about = {"classes": json.dumps(model.classes), "preparation": str(model.preparation)}
    helper.set_model_props(exported, about)
    write_atomically(path, exported.SerializeToString())
