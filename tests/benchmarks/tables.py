"""How well photos of tables, boxes and sums are read. docs/measurements.md describes the sets.

python tests/benchmarks/tables.py FOLDER [--check] [--errors]
"""

import argparse
import json
import sys
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

from inkprop.model.reading.reader import Reader

# What the shipped networks must keep: a little under what they score.
FLOORS = {
    "grids: cells": 0.991,
    "grids: wholly right": 0.625,
    "pages: cells": 0.969,
    "pages: sums and lines": 0.875,
    "cells not wrong in silence": 0.997,
    "cells not marked unsure": 0.95,
}


@dataclass
class Cell:
    label: str
    text: str | None  # None if no table has a place for it
    unsure: bool

    @property
    def right(self):
        return self.text is not None and plain(self.text) == plain(self.label)


def plain(text):
    """The labels leave spaces out, and mix commas and points."""
    return text.replace(" ", "").replace(",", ".")


def matched(answer, rows):
    """The labelled cells, against the block of a table that agrees with them best."""
    height, width = len(rows), len(rows[0])
    blocks = [[Cell(label, None, False) for row in rows for label in row]]
    for table in answer.tables:
        for top in range(len(table.rows) - height + 1):
            for left in range(len(table.rows[0]) - width + 1):
                found = (cell for row in table.rows[top:][:height] for cell in row[left:][:width])
                labels = (label for row in rows for label in row)
                pairs = zip(labels, found, strict=True)
                blocks.append([Cell(label, cell.text, cell.unsure) for label, cell in pairs])
    return max(blocks, key=lambda cells: sum(cell.right for cell in cells))


def measure(reader, folder, errors):
    """The cells of each table, and whether each picture of lines is right."""
    tables, lines = [], []
    for entry in map(json.loads, (folder / "labels.jsonl").read_text("utf-8").splitlines()):
        answer = reader.read_picture(folder / entry["file"])
        if "rows" in entry:
            tables.append(cells := matched(answer, entry["rows"]))
        else:
            cells = [Cell(entry["text"], answer.text, answer.unsure)]
            lines.append(cells[0].right)
        wrong = [f"{c.label!r}→{c.text!r}{'' if c.unsure else '!'}" for c in cells if not c.right]
        if errors and wrong:
            print(f"{entry['file']}: {len(wrong)} wrong (! in silence):", *wrong[:30])
    return tables, lines


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--check", action="store_true", help="fail if a figure has fallen")
    parser.add_argument("--errors", action="store_true", help="list what is misread")
    options = parser.parse_args()
    reader, start = Reader(), perf_counter()
    grids, _ = measure(reader, options.folder / "grids", options.errors)
    seconds = (perf_counter() - start) / len(grids)
    pages, lines = measure(reader, options.folder / "pages", options.errors)
    cells = [cell for table in grids + pages for cell in table]
    outcomes = {
        "grids: cells": [cell.right for grid in grids for cell in grid],
        "grids: wholly right": [all(cell.right for cell in grid) for grid in grids],
        "pages: cells": [cell.right for table in pages for cell in table],
        "pages: sums and lines": lines,
        "cells not wrong in silence": [cell.right or cell.unsure for cell in cells],
        "cells not marked unsure": [not cell.unsure for cell in cells],
    }
    fallen = []
    for name, each in outcomes.items():
        print(f"{name:28} {sum(each) / len(each):7.2%}  {sum(each)} of {len(each)}")
        if options.check and sum(each) / len(each) < FLOORS[name]:
            fallen.append(name)
    print(f"{'a grid, from file to answer':28} {seconds:6.2f} s")
    return f"Figures fell: {', '.join(fallen)}" if fallen else None


if __name__ == "__main__":
    sys.exit(main())
