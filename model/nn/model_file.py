"""Models as safetensors files. docs/formats.md describes them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError, safe_open

from inkprop import assets
from inkprop.model import formats
from inkprop.model.arrays import SIDE, Floats
from inkprop.model.errors import InkpropError, error_context
from inkprop.model.nn import layer_text
from inkprop.model.nn.history import History
from inkprop.model.nn.model import Model, require_model
from inkprop.model.nn.network import Network
from inkprop.model.nn.optimisers import OPTIMISERS
from inkprop.model.nn.records import restore
from inkprop.model.storage import as_path, write_atomically

SUFFIX = ".safetensors"
SHIPPED = {name: assets.FOLDER / f"{name}{SUFFIX}" for name in ("cnn", "mlp", "lines")}
_MEMORY = "optimiser.memory"


@dataclass(frozen=True)
class Description:
    """All that a model's file says apart from its tensors."""

    name: str
    layers: str
    classes: tuple[str, ...]
    preparation: formats.Preparation
    history: History | None

    @property
    def outcome(self) -> str:
        """How its training ended, in a few words."""
        history = self.history
        if history and not history.finished:
            return f"stopped at step {history.step:,}"
        return history.test_text if history else ""


def save_model(model: Model, path: str | Path) -> None:
    path = as_path(path)
    require_model(model)
    require_not_shipped(path)
    tensors = model.network.tensors()
    if model.optimiser_memory is not None:
        tensors[_MEMORY] = model.optimiser_memory
    if not all(np.isfinite(tensor).all() for tensor in tensors.values()):
        raise InkpropError(f"{path} was not written: the model's weights are not finite")
    metadata = {
        "format": "inkprop",
        "format_version": str(formats.VERSION),
        "name": model.name.encode(errors="replace").decode(),  # it may come from a file's name
        "layers": model.network.text,
        "classes": json.dumps(model.classes),
        "preparation": str(model.preparation),
        "history": json.dumps(model.history and asdict(model.history)),
    }
    write_atomically(path, safetensors.numpy.save(tensors, metadata))


def require_not_shipped(path: Path) -> None:
    if path.resolve() in (shipped.resolve() for shipped in SHIPPED.values()):
        raise InkpropError(
            f"{path} is a shipped model, which is never changed; choose another file"
        )


def load_model(source: str | Path = "cnn") -> Model:
    """Open `"cnn"`, `"mlp"`, `"lines"` or a file."""
    with _opened(source) as (file, about):
        if unknown := layer_text.unknown_words(about.layers):
            raise InkpropError(
                f"it needs the layer “{unknown[0][:40]}”, which is not one of Inkprop's; "
                "load the file that defines it, with --code FILE or from the menu"
            )
        network = Network(about.layers)
        for name, tensor in network.tensors().items():
            tensor[...] = _tensor(file, name, tensor.shape)
            if name.endswith("variance") and tensor.min() < 0:
                raise ValueError(f"{name} is negative")
        memory = None
        if about.history and not about.history.finished and _MEMORY in file.keys():  # noqa: SIM118
            # A student's optimiser is needed only to resume, and may not be loaded now.
            kind = OPTIMISERS.get(about.history.settings.optimiser)
            slots = kind.slots if kind else len(file.get_tensor(_MEMORY))
            memory = _tensor(file, _MEMORY, (slots, network.parameters.size))
        return Model(network, about.classes, about.preparation, about.name, about.history, memory)


def describe(source: str | Path) -> Description:
    """Like `load_model`, without the cost of the weights."""
    with _opened(source) as (_, about):
        return about


@contextmanager
def _opened(source: str | Path) -> Iterator[tuple[Any, Description]]:
    path = as_path(SHIPPED.get(source.lower(), source) if isinstance(source, str) else source)
    damage = (SafetensorError, ValueError, TypeError, KeyError, OverflowError, RecursionError)
    with error_context(source, "not an Inkprop model, or a damaged one", *damage):
        if not path.is_file():
            raise InkpropError("no such file; a model is cnn, mlp, lines or a .safetensors file")
        with safe_open(path, "numpy") as file:
            yield file, _description(file.metadata() or {}, path)


def _description(metadata: dict[str, str], path: Path) -> Description:
    if metadata.get("format") != "inkprop":
        raise InkpropError("a safetensors file, but not one of Inkprop's models")
    formats.require_known(int(metadata["format_version"]))
    decoded = {key: json.loads(metadata[key]) for key in ("classes", "history")}
    name = metadata.get("name") or path.stem
    about: Description = restore(Description, metadata | decoded | {"name": name})
    if not layer_text.unknown_words(about.layers):
        layer_text.parse(about.layers, SIDE, len(about.classes))
    if layer_text.reads_lines(about.layers) != (about.preparation == formats.Preparation.LINE):
        raise ValueError("its layers and its preparation do not fit together")
    if len(set(about.classes)) < len(about.classes):
        raise ValueError("two classes share a name")
    return about


def _tensor(file: Any, name: str, shape: tuple[int, ...]) -> Floats:
    stored = file.get_slice(name)
    if (tuple(stored.get_shape()), stored.get_dtype()) != (shape, "F32"):
        raise ValueError(f"{name} should be float32 of shape {shape}")
    tensor: Floats = file.get_tensor(name)
    if not np.isfinite(tensor).all():
        raise ValueError(f"{name} is not finite")
    return tensor
