"""How likely one kind of symbol is after another. Anything is allowed, and the usual is preferred.

It works on patterns, in which every digit is written as 0: the pattern of `(12.5)` is `(00.0)`.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import TypeAlias, TypeVar

_END = "|"  # either end of the line
_KINDS = str.maketrans(",×÷:", ".+++")
_ODD = 0.02  # the weight of an unusual neighbour, and of each bracket without a partner
_DEEPEST = 5
# What usually follows each kind, and what sometimes does.
_FOLLOWERS = {
    _END: ("0-($?|", ".+"),
    "0": ("0.+-=/)%|", "($"),
    ".": ("0", "-=|"),
    "+": ("0($?", "-."),
    "-": ("0($?", ".|"),
    "=": ("0-($?|", "."),
    "/": ("0(", "-?"),
    "(": ("0(-$?", "."),
    ")": ("+-=/)?|", "0(."),
    "$": ("0", "+-=.|"),
    "%": ("+-=)?|", "0"),
    "?": (".+-=/()$?|", "0%"),
}
_SOMETIMES = 0.3

Key = TypeVar("Key")
_State: TypeAlias = tuple[str, int]  # the last kind, and the number of open brackets


def weighed(slots: Sequence[dict[str, float]]) -> tuple[list[str], list[dict[str, float]]]:
    """For each slot's patterns and their probabilities: the best pattern of each slot, and the
    probabilities weighted by the grammar. This is the forward-backward algorithm."""
    forward: list[dict[_State, float]] = [{(_END, 0): 1.0}]
    for slot in slots:
        reached: dict[_State, float] = defaultdict(float)
        for state, before in forward[-1].items():
            for pattern, p in slot.items():
                following, weight = _after(state, pattern)
                reached[following] += before * p * weight
        forward.append(_normalised(reached))
    backward = [{state: _after(state, _END)[1] for state in forward[-1]}]
    beliefs = []
    for slot, states in zip(slots[::-1], forward[-2::-1], strict=True):
        belief, onward = dict.fromkeys(slot, 0.0), dict.fromkeys(states, 0.0)
        for state, before in states.items():
            for pattern, p in slot.items():
                following, weight = _after(state, pattern)
                rest = p * weight * backward[-1][following]
                onward[state] += rest
                belief[pattern] += before * rest
        backward.append(_normalised(onward))
        beliefs.append(_normalised(belief))
    state, best = (_END, 0), []
    for slot, onward in zip(slots, backward[-2::-1], strict=True):
        steps = {pattern: _after(state, pattern) for pattern in slot}
        best.append(max(slot, key=lambda k: slot[k] * steps[k][1] * onward[steps[k][0]]))
        state = steps[best[-1]][0]
    return best, beliefs[::-1]


@lru_cache(maxsize=4096)
def _after(state: _State, pattern: str) -> tuple[_State, float]:
    weight = 1.0
    for kind in pattern.translate(_KINDS):
        state, step = _step(state, kind)
        weight *= step
    return state, weight


def _step(state: _State, kind: str) -> tuple[_State, float]:
    last, depth = state
    usual, possible = _FOLLOWERS[last]
    weight = 1.0 if kind in usual else _SOMETIMES if kind in possible else _ODD
    depth += (kind == "(") - (kind == ")")
    unpaired = depth if kind == _END else depth < 0
    return (kind, min(max(depth, 0), _DEEPEST)), weight * _ODD**unpaired


def _normalised(weights: dict[Key, float]) -> dict[Key, float]:
    total = sum(weights.values()) or 1.0
    return {key: weight / total for key, weight in weights.items()}
