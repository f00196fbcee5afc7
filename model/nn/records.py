"""Dataclasses back from JSON, with every value checked against its annotation."""

import dataclasses
import math
from enum import Enum
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

_hints = cache(get_type_hints)


def restore(kind: Any, value: Any) -> Any:
    """`value` as a `kind`. Raises TypeError or ValueError where it isn't one."""
    if kind is float and type(value) in (int, float) and math.isfinite(value):
        return float(value)
    if kind is int and type(value) is int and 0 <= value <= 2**63:
        return value
    if kind in (bool, str) and type(value) is kind:
        return value
    if isinstance(kind, UnionType):
        return None if value is None else restore(get_args(kind)[0], value)
    if get_origin(kind) is tuple and type(value) is list:
        return tuple(restore(get_args(kind)[0], item) for item in value)
    if isinstance(kind, type) and issubclass(kind, Enum):
        return kind(value)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind) and type(value) is dict:
        fields = _hints(kind).items()
        return kind(**{name: restore(hint, value[name]) for name, hint in fields if name in value})
    raise TypeError(f"unexpected value {value!r:.40}")
