"""Finds tables without rulings: lines whose numbers stand below each other."""

from itertools import pairwise

import numpy as np

from inkprop.model.arrays import Floats, Integers
from inkprop.model.ink.box import Box, around
from inkprop.model.reading.page.lines import TextLine
from inkprop.model.reading.page.pieces import Block, Piece
from inkprop.model.reading.page.slope import straightened
from inkprop.model.reading.page.writing import Writing

_COLUMN_GAP = 0.9  # symbol heights; a narrower gap may lie inside a number
_WIDE_GAP = 4.0  # a line is read in parts where it has such a gap
_MARGIN = 0.2  # symbol heights above and below a cell's writing
_ROW_GAP = 5.0  # symbol heights between the middles of two rows, at most


def blocks_of(writing: Writing, lines: list[TextLine]) -> list[Block]:
    """Each line by itself, or with its neighbours as a table."""
    parts = [writing.phrases(line.marks, _COLUMN_GAP * line.size) for line in lines]
    marks = writing.marks
    members = np.concatenate([np.zeros(0, np.intp), *(line.marks for line in lines)])
    shifts = straightened(marks.y, marks.x, members, writing.height(members)) - marks.x
    spans = [np.array([writing.box(p)[::2] + shifts[p[0]] for p in each]) for each in parts]
    blocks, first = [], 0
    while first < len(lines):
        stop, columns = _aligned(lines, spans, first)
        if _is_table(spans[first:stop], columns) and _is_clear(
            writing, parts[first:stop], spans[first:stop]
        ):
            blocks.append(
                _table(writing, lines[first:stop], parts[first:stop], spans[first:stop], columns)
            )
            first = stop
            continue
        line = lines[first]
        stretches = writing.phrases(line.marks, _WIDE_GAP * line.size)
        pieces = [Piece(writing.box(each), each, line.size) for each in stretches]
        blocks.append(Block([pieces], writing.box(line.marks), is_table=False))
        first += 1
    return blocks


def united(spans: Floats, gap: float = 0.0) -> Floats:
    """Spans (count, 2) from left to right, with those that overlap or are within `gap` joined."""
    spans = spans[np.argsort(spans[:, 0])]
    ends = np.maximum.accumulate(spans[:, 1])
    starts = np.flatnonzero(np.r_[True, spans[1:, 0] > ends[:-1] + gap])
    return np.stack([spans[starts, 0], ends[np.r_[starts[1:], len(spans)] - 1]], axis=1)


def _column_of(columns: Floats, spans: Floats) -> Integers:
    return np.searchsorted(columns[:, 0], spans[:, 0], side="right") - 1


def _aligned(lines: list[TextLine], spans: list[Floats], first: int) -> tuple[int, Floats]:
    """Where the run of lines that share their columns stops, and those columns."""
    columns, stop = spans[first], first + 1
    while stop < len(lines) and len(spans[first]) > 1:
        line, above = lines[stop], lines[stop - 1]
        wider = united(np.r_[columns, spans[stop]])
        keeps_columns = len(set(_column_of(wider, columns))) == len(columns)
        # Two parts in one column are one cell, if they are close.
        shared = np.diff(_column_of(wider, spans[stop])) == 0
        gaps = spans[stop][1:, 0] - spans[stop][:-1, 1]
        if (
            not keeps_columns
            or (gaps[shared] > 2 * _COLUMN_GAP * line.size).any()
            or line.y - above.y > _ROW_GAP * max(line.size, above.size)
        ):
            break
        columns, stop = wider, stop + 1
    return stop, columns


def _is_table(spans: list[Floats], columns: Floats) -> bool:
    counts = np.bincount(np.concatenate([np.unique(_column_of(columns, each)) for each in spans]))
    full_rows = sum(len(each) > 1 for each in spans)
    if len(spans) == 2:  # two lines may agree by chance, unless they agree in every part
        return len(spans[0]) == len(spans[1]) == len(columns) > 1
    return bool(full_rows > 1 and np.count_nonzero(counts > 1) >= max(2, 0.6 * len(columns)))


def _is_clear(writing: Writing, parts: list[list[Integers]], spans: list[Floats]) -> bool:
    """Whether the gaps between cells stand out from those inside them."""
    between = np.concatenate([each[1:, 0] - each[:-1, 1] for each in spans])
    inside = [writing.gaps(part).max(initial=0) for row in parts for part in row]
    return bool(np.percentile(inside, 90, method="higher") < 0.65 * np.percentile(between, 25))


def _table(
    writing: Writing,
    lines: list[TextLine],
    parts: list[list[Integers]],
    spans: list[Floats],
    columns: Floats,
) -> Block:
    gutters = (columns[1:, 0] + columns[:-1, 1]) / 2
    edges = np.r_[columns[0, 0], gutters, columns[-1, 1]]
    rows = []
    for line, written, places in zip(lines, parts, spans, strict=True):
        whole, margin = writing.box(line.marks), _MARGIN * line.size
        xs = (edges + whole.left - places[0, 0]).tolist()  # back where they are on the sheet
        top, bottom = whole.top - margin, whole.bottom + margin
        row = [Piece(Box(left, top, right, bottom), size=line.size) for left, right in pairwise(xs)]
        for part, column in zip(written, _column_of(columns, places), strict=True):
            cell = row[column]
            cell.doubtful = len(cell.marks) > 0
            cell.marks = np.r_[cell.marks, part]
            _, top, _, bottom = writing.box(cell.marks)
            cell.box = cell.box._replace(top=top - margin, bottom=bottom + margin)
        rows.append(row)
    return Block(rows, around(cell.box for row in rows for cell in row), is_table=True)
