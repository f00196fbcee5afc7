"""Sorts rulings into meshes: sets of level and upright ones that meet each other."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from inkprop.model.arrays import Pixels
from inkprop.model.reading.page.tracing import Ruling, band

LONG = 2.5  # symbol sizes; a shorter line may be a stroke of a symbol
_REACH = 0.45  # symbol sizes by which a ruling may stop short of another


class Mesh(NamedTuple):
    level: list[Ruling]
    upright: list[Ruling]


def find_meshes(ink: Pixels, rulings: Mesh, size: float) -> list[Mesh]:
    every = rulings.level + rulings.upright
    count = len(rulings.level)
    meetings = _meetings(ink.shape, rulings, round(_REACH * size) + 1)
    # A ruling that is dropped may leave another without support, so go on until none is.
    waiting = list(meetings)
    while waiting:
        index = waiting.pop()
        view = ink if index < count else ink.T
        if index in meetings and not _is_held(
            view, every[index], [*meetings[index].values()], size
        ):
            for other in meetings.pop(index):
                del meetings[other][index]
                waiting.append(other)
    meshes = []
    while meetings:
        members = [next(iter(meetings))]
        seen = set(members)
        for member in members:
            members += (new := meetings.pop(member).keys() - seen)
            seen |= new
        members.sort()
        level, upright = (
            [every[k] for k in members if k < count],
            [every[k] for k in members if k >= count],
        )
        meshes.append(Mesh(level, upright))
    return meshes


def _meetings(shape: tuple[int, ...], rulings: Mesh, reach: int) -> dict[int, dict[int, int]]:
    """For each ruling, the others that it meets, and where along itself. Level ones count first."""
    drawn = np.zeros(shape, np.int32)
    for index, ruling in sorted(enumerate(rulings.level), key=lambda each: len(each[1])):
        columns = np.arange(max(0, ruling.start - reach), min(shape[1], ruling.stop + reach))
        drawn[band(drawn, columns[0], ruling.at(columns), 1)] = index + 1
    meetings: dict[int, dict[int, int]] = defaultdict(dict)
    for index, ruling in enumerate(rulings.upright, len(rulings.level)):
        rows = np.arange(max(0, ruling.start - reach), min(shape[0], ruling.stop + reach))
        columns = ruling.at(rows).astype(np.intp).clip(0, shape[1] - 1)
        passed = drawn[rows, columns]
        for place in np.flatnonzero(passed).tolist():
            other = int(passed[place]) - 1
            meetings[index][other] = int(rows[place]) - 1
            meetings[other][index] = int(columns[place])
    return dict(meetings)


def _is_held(ink: Pixels, ruling: Ruling, places: list[int], size: float) -> bool:
    """A long ruling must meet two others. A short one must join two, without any break."""
    if len(places) < 2 or max(places) - min(places) < 0.7 * size:
        return False
    if len(ruling) >= LONG * size:
        return True
    first, last = max(0, min(places)), max(places)
    if last - first < 0.7 * len(ruling):
        return False
    along = ink[band(ink, first, ruling.at(np.arange(first, last)), 1)].max(axis=0)
    return bool(np.count_nonzero(along < 0.3 * ruling.darkness) <= 0.02 * len(along))
