"""A page on the Read page's list: where it came from, what was read, and what the user checked.

Boxes are in fractions of the turned picture, so they fit it at any resolution.
"""

import json
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from inkprop.model.ink.box import Box
from inkprop.model.reading.sheets.sheet import Cell, Row, Sheet

WHOLE = Box(0.0, 0.0, 1.0, 1.0)


class Source(NamedTuple):
    path: Path
    name: str  # for a pasted picture; otherwise the path
    checksum: str  # of the file when it was opened
    number: int = 1  # of the page
    pages: int = 1  # in the file


class Place(NamedTuple):
    """Where a cell is. A check belongs to a place, so it is kept when the page is read again."""

    turns: int
    box: Box


class Reading(NamedTuple):
    """The turn and the region that were requested, and the result."""

    turns: int | None = None  # quarter turns anticlockwise; with None, the reader chooses
    region: Box | None = None
    packed: bytes = b""  # the rows, compressed so that hundreds of pages take little memory
    problem: str = ""


@dataclass(frozen=True, eq=False)
class Page:
    key: str  # keys sort in the order of the list
    source: Source
    reading: Reading = field(default_factory=Reading)
    checks: Mapping[Place, str] = field(default_factory=dict)  # the texts that the user gave

    @property
    def is_read(self) -> bool:
        return bool(self.reading.packed)

    @property
    def is_waiting(self) -> bool:
        """Whether no attempt to read it has ended yet."""
        return not (self.reading.packed or self.reading.problem)

    @property
    def turns(self) -> int:
        return self.reading.turns or 0

    @property
    def title(self) -> str:
        source = self.source
        return Path(source.name).name + f", page {source.number}" * (source.pages > 1)

    def place(self, cell: Cell) -> Place:
        return Place(self.turns, cell.box or WHOLE)

    def rows_as_read(self) -> tuple[Row, ...]:
        return _unpacked(self.reading.packed) if self.is_read else ()

    def checked(self, cell: Cell) -> Cell:
        """The cell with the user's text, if they have given one."""
        text = self.checks.get(self.place(cell)) if self.checks else None
        return cell if text is None else Cell(text, False, cell.box)

    def sheet(self) -> Sheet:
        rows = (Row(tuple(map(self.checked, cells)), table) for cells, table in self.rows_as_read())
        return Sheet(self.source.name, self.source.number, tuple(rows))

    def unsure_count(self, with_words: bool = True) -> int:
        return self._unsure_counts[with_words]

    @cached_property
    def _unsure_counts(self) -> tuple[int, int]:
        unsure = (cell for row in self.rows_as_read() for cell in row.cells if cell.unsure)
        words = [cell.is_words for cell in unsure if self.place(cell) not in self.checks]
        return words.count(False), len(words)


def pack(rows: Iterable[Row]) -> bytes:
    return zlib.compress(json.dumps(list(rows)).encode())


@lru_cache(maxsize=2)
def _unpacked(packed: bytes) -> tuple[Row, ...]:
    return tuple(
        Row(
            tuple(Cell(text, unsure, Box(*box), second) for text, unsure, box, second in row), table
        )
        for row, table in json.loads(zlib.decompress(packed))
    )
