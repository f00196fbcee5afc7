"""Export to ONNX, which other programs can run. It needs the optional `onnx` package."""

import json
from pathlib import Path

import numpy as np

from inkprop.model.errors import InkpropError
from inkprop.model.nn.layer import Layer
from inkprop.model.nn.layers.batch_normalisation import EPSILON, BatchNormalisation
from inkprop.model.nn.layers.convolution import Convolution
from inkprop.model.nn.layers.dense import Dense
from inkprop.model.nn.layers.dropout import Dropout
from inkprop.model.nn.layers.flatten import Flatten
from inkprop.model.nn.layers.max_pooling import MaxPooling
from inkprop.model.nn.layers.padding import Padding
from inkprop.model.nn.layers.relu import ReLU
from inkprop.model.nn.layers.sigmoid import Sigmoid
from inkprop.model.nn.losses import FLOOR, HalfSquaredError
from inkprop.model.nn.model import Model
from inkprop.model.nn.model_file import SUFFIX
from inkprop.model.storage import write_atomically

Operator = tuple[str, list[np.ndarray], dict[str, object]]  # its name, constants and attributes


def export_onnx(model: Model, path: str | Path) -> None:
    """The input is float32 (N, 1, 28, 28) in 0..1, and the output is (N, classes)."""
    try:
        from onnx import TensorProto, helper, numpy_helper
    except ImportError:
        raise InkpropError("exporting needs the onnx package: run “pip install onnx”") from None
    if Path(path).suffix.lower() == SUFFIX:
        raise InkpropError(f"{path} is named like an Inkprop model; end the name in .onnx")
    network = model.network
    operators = list(map(_operator, network.layers))
    if isinstance(network.loss, HalfSquaredError):
        operators += [("Add", [np.array(FLOOR, np.float32)], {}), ("LpNormalization", [], {"p": 1})]
    else:
        operators.append(("Softmax", [], {}))
    values = ["images", *(f"y{index}" for index in range(len(operators) - 1)), "probabilities"]
    nodes, constants = [], []
    for index, (kind, arrays, attributes) in enumerate(operators):
        tensors = [numpy_helper.from_array(a, f"{kind}{index}.{k}") for k, a in enumerate(arrays)]
        inputs = [values[index], *(tensor.name for tensor in tensors)]
        nodes.append(helper.make_node(kind, inputs, [values[index + 1]], **attributes))  # type: ignore[arg-type]
        constants += tensors
    images, probabilities = (
        helper.make_tensor_value_info(values[end], TensorProto.FLOAT, ["N", *shape])
        for end, shape in ((0, [1, network.side, network.side]), (-1, [network.classes]))
    )
    graph = helper.make_graph(nodes, "inkprop", [images], [probabilities], constants)
    exported = helper.make_model(
        graph, producer_name="inkprop", opset_imports=[helper.make_opsetid("", 17)], ir_version=8
    )
    about = {"classes": json.dumps(model.classes), "preparation": str(model.preparation)}
    helper.set_model_props(exported, about)
    write_atomically(Path(path), exported.SerializeToString())


def _operator(layer: Layer) -> Operator:
    tensors = list((layer.params | layer.statistics).values())
    match layer:
        case Dense():
            return "Gemm", tensors, {"transB": 1}
        case Convolution():
            return "Conv", tensors, {}
        case BatchNormalisation():
            return "BatchNormalization", tensors, {"epsilon": EPSILON}
        case MaxPooling():
            return (
                "MaxPool",
                [],
                {"kernel_shape": [layer.size[0]] * 2, "strides": [layer.size[0]] * 2},
            )
        case Padding():
            return "Pad", [np.array([0, 0, layer.border[0], layer.border[0]] * 2, np.int64)], {}
    plain = {Flatten: "Flatten", ReLU: "Relu", Sigmoid: "Sigmoid", Dropout: "Identity"}
    return plain[type(layer)], [], {}
