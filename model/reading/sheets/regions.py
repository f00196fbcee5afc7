"""Selects the cells inside a region, from a table that is larger than the region."""

from inkprop.model.ink.box import Box
from inkprop.model.reading.answer import Answer, Table

_MOSTLY_INSIDE = 0.6  # of the region's area


def part_of_a_table(answer: Answer, region: Box) -> Table | None:
    """The rows and columns that the region covers, if it lies inside one table.

    If that part were cut out and read separately, some of its cell borders would be missing.
    """
    for table in answer.tables:
        across = min(table.box.right, region.right) - max(table.box.left, region.left)
        down = min(table.box.bottom, region.bottom) - max(table.box.top, region.top)
        if max(across, 0) * max(down, 0) < _MOSTLY_INSIDE * region.width * region.height:
            continue
        inside = [
            (row, column)
            for row, cells in enumerate(table.rows)
            for column, cell in enumerate(cells)
            if region.left < cell.box.x < region.right and region.top < cell.box.y < region.bottom
        ]
        if 1 < len(inside) < sum(map(len, table.rows)):
            rows, columns = (sorted(set(axis)) for axis in zip(*inside, strict=True))
            return Table(tuple(tuple(table.rows[r][c] for c in columns) for r in rows), region)
    return None
