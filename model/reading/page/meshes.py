"""Sorts rulings into meshes: sets of horizontal and vertical ones that meet each other."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import numpy as np

from inkprop.model.arrays import Pixels
from inkprop.model.reading.page.sheet import Sheet
from inkprop.model.reading.page.tracing import Mesh, Ruling, band

LONG = 2.5  # symbol sizes; a shorter line may be a stroke of a symbol
_REACH = 0.45  # symbol sizes by which a ruling may stop short of another
_PAST = 0.8  # symbol sizes by which a ruling that crosses another goes on
_CORE = 4  # so many rulings that cross each other are the inside of a table

_Meetings: TypeAlias = dict[int, dict[int, int]]


def find_meshes(sheet: Sheet, rulings: Mesh) -> list[Mesh]:
    ink, size = sheet.ink, sheet.size
    every = rulings.horizontal + rulings.vertical
    count = len(rulings.horizontal)
    meetings = _meetings(ink.shape, rulings, round(_REACH * size) + 1)
    # A ruling that is dropped may leave another without support, so go on until none is.
    waiting = list(meetings)
    while waiting:
        index = waiting.pop()
        view = ink if index < count else ink.T
        if index in meetings and not _is_held(
            view, every[index], [*meetings[index].values()], sheet
        ):
            for other in meetings.pop(index):
                del meetings[other][index]
                waiting.append(other)
    meshes = []
    for members in _connected(meetings):
        for part in _tables(members, meetings, every, count, size):
            horizontal, vertical = (
                [every[k] for k in sorted(part) if (k < count) == w] for w in (1, 0)
            )
            meshes.append(Mesh(horizontal, vertical))
    return meshes


def _connected(links: Mapping[int, Iterable[int]]) -> list[set[int]]:
    groups: list[set[int]] = []
    seen: set[int] = set()
    for first in links:
        if first not in seen:
            seen.add(first)
            members = [first]
            for member in members:
                members += (new := set(links[member]) - seen)
                seen |= new
            groups.append(set(members))
    return groups


def _tables(
    members: set[int], meetings: _Meetings, every: list[Ruling], count: int, size: float
) -> list[set[int]]:
    """Inside a table, rulings cross. Tables that share a border or a frame only touch."""

    def passes(one: int, other: int) -> bool:
        place = meetings[one][other]
        return min(place - every[one].start, every[one].stop - place) > _PAST * size

    crossings = {k: [o for o in meetings[k] if passes(k, o) and passes(o, k)] for k in members}
    cores = [core for core in _connected(crossings) if len(core) >= _CORE]
    # Two parts of one table, with a heading between them, have the same columns.
    columns = {sum(k >= count for k in core) for core in cores}
    inner = set().union(*cores)
    parts = [
        core | {k for k in members - inner if len(core.intersection(meetings[k])) > 1}
        for core in cores
    ]
    if len(cores) < 2 or (
        len(columns) == 1 and sum(k >= count for k in set.intersection(*parts)) > 1
    ):
        return [members]
    return parts


def _meetings(shape: tuple[int, ...], rulings: Mesh, reach: int) -> _Meetings:
    """For each ruling, the others that it meets, and where. Horizontal rulings count first."""
    drawn = np.zeros(shape, np.int32)
    for index, ruling in sorted(enumerate(rulings.horizontal), key=lambda each: len(each[1])):
        columns = np.arange(max(0, ruling.start - reach), min(shape[1], ruling.stop + reach))
        drawn[band(drawn, columns[0], ruling.at(columns), 1)] = index + 1
    meetings: _Meetings = defaultdict(dict)
    for index, ruling in enumerate(rulings.vertical, len(rulings.horizontal)):
        rows = np.arange(max(0, ruling.start - reach), min(shape[0], ruling.stop + reach))
        columns = ruling.at(rows).astype(np.intp).clip(0, shape[1] - 1)
        passed = drawn[rows, columns]
        for place in np.flatnonzero(passed).tolist():
            other = int(passed[place]) - 1
            meetings[index][other] = int(rows[place]) - 1
            meetings[other][index] = int(columns[place])
    return dict(meetings)


def _is_held(ink: Pixels, ruling: Ruling, places: list[int], sheet: Sheet) -> bool:
    """A long ruling must meet two others. A short one must join two, without any break."""
    size = sheet.size
    # Where the picture cuts a table off, its edge counts as a ruling.
    ends = [
        end
        for end in (ruling.start, ruling.stop - 1)
        if min(end, ink.shape[1] - end) < _REACH * size
    ]
    places = places + ends if places else []
    if len(places) < 2 or max(places) - min(places) < 0.7 * size:
        return False
    if len(ruling) >= LONG * size:
        return True
    first, last = max(0, min(places)), max(places)
    if last - first < 0.7 * len(ruling):
        return False
    along = ink[band(ink, first, ruling.at(np.arange(first, last)), 1)].max(axis=0)
    breaks = 0.03 if ruling.darkness > 0.5 * sheet.darkness else 0.2  # the pen is never so pale
    return bool(np.mean(along < 0.3 * ruling.darkness) <= breaks)
