"""Loads a student's own layers and optimisers. docs/own-code.md shows how to write them."""

import inspect
import operator
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.errors import InkpropError, error_context
from inkprop.model.nn import layers, optimisers  # noqa: F401  (the built-in kinds register first)
from inkprop.model.nn.layer import KINDS, Layer, Mode
from inkprop.model.nn.optimiser import OPTIMISERS, Optimiser
from inkprop.model.storage import as_path

_sources: dict[Path, bytes] = {}
_REGISTRIES: tuple[dict[str, Any], ...] = (KINDS, OPTIMISERS)


def load_code(path: str | Path) -> dict[str, type[Layer | Optimiser]]:
    """Run a Python file, and return what it registered, by word. It may be loaded again."""
    path = as_path(path)
    with error_context(path, "it cannot be read"):
        source = path.read_bytes()
    return run_code(path, source)


def loaded() -> dict[Path, bytes]:
    """The files as they were when they were loaded, for worker processes to run too."""
    return dict(_sources)


def run_code(path: Path, source: bytes) -> dict[str, type[Layer | Optimiser]]:
    module = ModuleType(f"own_code_{len(sys.modules)}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    before = [dict(registry) for registry in _REGISTRIES]
    try:
        with _located(path):
            exec(compile(source, str(path), "exec"), vars(module))
        added = {
            word: kind
            for registry, earlier in zip(_REGISTRIES, before, strict=True)
            for word, kind in registry.items()
            if earlier.get(word) is not kind
        }
        if not added:
            raise InkpropError(f'{path} registers nothing; put @register("word") above your class')
    except InkpropError:
        for registry, earlier in zip(_REGISTRIES, before, strict=True):
            registry.clear()
            registry.update(earlier)
        raise
    for kind in set(added.values()):
        _guard(kind, path)
    _sources.pop(path, None)
    _sources[path] = source
    return added


class _Located(InkpropError):
    """A mistake whose message already names its place."""


@contextmanager
def _located(path: Path, line: int | None = None) -> Iterator[None]:
    """Turn whatever goes wrong into one line that names its place in the file."""
    try:
        yield
    except _Located:
        raise
    except (Exception, SystemExit) as error:
        text = str(error)
        for frame in traceback.extract_tb(error.__traceback__):
            line = frame.lineno if frame.filename == str(path) else line
        if isinstance(error, SyntaxError) and error.filename in (str(path), None):
            line, text = error.lineno, error.msg
        if not isinstance(error, InkpropError):
            text = f"{type(error).__name__}: {text}"
        place = f"{path}, line {line}" if line else path
        raise _Located(f"{place}: {' '.join(text.split())}") from error


def _guard(kind: type, path: Path) -> None:
    """Make the class's methods report their mistakes, wherever they are called from."""

    def guarded(method: Callable[..., Any], call: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(method)
        def wrapper(*arguments: Any, **keywords: Any) -> Any:
            with _located(path, method.__code__.co_firstlineno):
                return call(method, *arguments, **keywords)

        return wrapper

    for name, method in inspect.getmembers_static(kind, inspect.isfunction):
        if method.__code__.co_filename == str(path):
            setattr(kind, name, guarded(method, _CALLS.get(name, operator.call)))


def _forward(method: Callable[..., Any], layer: Layer, x: Floats, mode: Mode) -> Floats:
    vars(layer)["_x_shape"] = x.shape
    y = method(layer, x, mode)
    shape = (*layer.output_shape, x.shape[-1])
    if x.shape[:-1] != layer.input_shape:  # a line, of another width than the usual one
        shape = (*shape[:2], *np.shape(y)[2:3], x.shape[-1])
    return _result("forward", y, shape, x)


def _backward(method: Callable[..., Any], layer: Layer, dy: Floats) -> Floats:
    return _result("backward", method(layer, dy), vars(layer)["_x_shape"], dy)


def _backward_params(method: Callable[..., Any], layer: Layer, dy: Floats) -> None:
    """`self.grads["a"] = …` works as well as `self.grads["a"][...] = …`."""
    views = dict(layer.grads)
    method(layer, dy)
    for name, view in views.items():
        view[...] = layer.grads[name]
    layer.grads = views


def _change(method: Callable[..., Any], optimiser: Optimiser, dW: Floats, *rest: Any) -> Floats:
    return _result("change", method(optimiser, dW, *rest), dW.shape, dW)


def _result(name: str, result: object, shape: tuple[int, ...], like: Floats) -> Floats:
    if not isinstance(result, np.ndarray) or result.shape != shape:
        got = f"shape {result.shape}" if isinstance(result, np.ndarray) else f"{result!r:.40}"
        raise InkpropError(f"{name} must return an array of shape {shape}, but returned {got}")
    return np.ascontiguousarray(result, like.dtype)


_CALLS: dict[str, Callable[..., Any]] = {
    "forward": _forward,
    "backward": _backward,
    "backward_params": _backward_params,
    "change": _change,
}
