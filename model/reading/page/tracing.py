"""Follows rulings across a sheet, even where they bend, fade, or pass under writing.

The code is written for horizontal rulings. Vertical ones are found in the transposed sheet.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from inkprop.model.arrays import Floats, Integers, Mask, Pixels
from inkprop.model.reading.page.ridges import STEEPEST, Ridges

_SHORTEST = 0.9  # symbol sizes for which ridges must line up before they are followed
_WALL = 1.3  # and the shortest wall of a box, with the strips in which it ends
_LONGEST_GAP = 1.3  # symbol sizes for which a ruling may be hidden
_PALEST = 0.55  # of the darkness that writing must have
_WHOLE = 0.93  # a line that is inked for this share of its length has no breaks
_UNBROKEN = 0.8  # the share of a ruling's length that must be inked
_DASHED = 0.55  # or that, if its dashes are longer than a symbol
_CLEAR = 0.55  # and the share that must have paper on each side


@dataclass(frozen=True, eq=False)
class Ruling:
    start: int  # its first column
    rows: Floats  # its middle in each column from there
    darkness: float
    thickness: float
    is_whole: bool = True  # whether it is inked all along

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def stop(self) -> int:
        return self.start + len(self)

    @property
    def slope(self) -> float:
        return float(self.rows[-1] - self.rows[0]) / len(self)

    def at(self, columns: Floats | Integers) -> Floats:
        """Its rows in any columns. Beyond its ends it goes straight on."""
        inside = np.minimum(np.maximum(columns, self.start), self.stop - 1)
        rows: Floats = self.rows[inside.astype(np.intp) - self.start]
        return rows + self.slope * (columns - inside)


class Mesh(NamedTuple):
    horizontal: list[Ruling]
    vertical: list[Ruling]


def band(ink: Integers, start: int, rows: Floats, reach: int) -> tuple[Integers, Integers]:
    """The index (2·reach + 1, columns) of the pixels along a curve."""
    across = np.rint(rows).astype(np.intp) + np.arange(-reach, reach + 1)[:, None]
    return np.minimum(np.maximum(across, 0), len(ink) - 1), np.arange(start, start + len(rows))


def trace(ink: Pixels, faintest: Pixels, size: float) -> list[Ruling]:
    """Every thin, nearly straight line that is at least as long as a symbol is high."""
    step = max(3, round(size / 4))
    if ink.shape[1] < 4 * step or len(ink) < 5:
        return []
    ridges = Ridges(ink, step, size)
    rulings = []
    for seed in ridges.seeds(max(3, round(_SHORTEST * size / step))):
        if 2 * sum(ridges.taken[point] for point in seed) >= len(seed) or not ridges.is_steady(
            seed
        ):
            continue
        points = ridges.followed(seed, round(_LONGEST_GAP * size / step))
        if (len(points) + 0.5) * step >= _WALL * size and ridges.is_steady(points):
            strips = ridges.strip[points]
            if ruling := _measured(ink, faintest, strips, ridges.course(points), step, size):
                rulings.append(ruling)
                on_it = (strips * step > ruling.start - step) & (strips * step < ruling.stop)
                seed = np.array(points)[on_it].tolist()
        for point in seed:
            ridges.taken[point] = True
    return rulings


def _is_unbroken(inked: Mask, size: float) -> bool:
    """Nearly all inked, or in long dashes, as along the tops of boxes that stand apart."""
    share = np.count_nonzero(inked) / len(inked)
    if not _DASHED < share < _UNBROKEN:
        return bool(share >= _UNBROKEN)
    dashes = np.diff(np.flatnonzero(np.diff(inked, prepend=False, append=False)))[::2]
    return bool(dashes[dashes > 1.1 * size].sum() > _DASHED * len(inked))


def _measured(
    ink: Pixels, faintest: Pixels, strips: Integers, rows: Floats, step: int, size: float
) -> Ruling | None:
    """The ruling through these ridges, unless they are only writing or grain in a row."""
    every = np.arange(strips[0], strips[-1] + 1)
    slope = (rows[-1] - rows[0]) / (len(every) - 1)
    bends = np.interp(every, strips, rows) - slope * every
    if len(every) > 6:
        bends = ndimage.uniform_filter1d(ndimage.median_filter(bends, 5, mode="nearest"), 3)
    columns = np.arange(every[0] * step, (every[-1] + 1) * step)
    places = (columns - (step - 1) / 2) / step
    middle = np.interp(places, every, bends) + slope * places
    reach = max(5, round(size / 3))
    pixels = ink[band(ink, columns[0], middle, reach)]
    along = pixels[reach - 1 : reach + 2].max(axis=0)
    darkness = float(np.sort(along)[len(along) // 2])
    if (
        abs(slope) > STEEPEST * step
        or darkness < _PALEST * faintest[int(rows[len(rows) // 2]), columns[len(columns) // 2]]
    ):
        return None
    # The strips at its ends reach further than it does.
    dark = np.flatnonzero(along > 0.35 * darkness)
    span = slice(dark[0], dark[-1] + 1)
    pixels, along, middle, columns = pixels[:, span], along[span], middle[span], columns[span]
    inked = along > 0.35 * darkness
    above, below = pixels[:reach].min(axis=0), pixels[reach + 1 :].min(axis=0)
    sides = np.maximum(above, below)
    if inked.mean() >= _WHOLE and len(along) > 4 * size:  # it may border on a shaded row
        sides = np.maximum(np.minimum(above, below), sides // 3)
    if not _is_unbroken(inked, size) or np.mean(sides[inked] < 0.3 * darkness) < _CLEAR:
        return None
    across = np.sort(pixels, axis=1, kind="stable")[:, len(along) // 2]
    thickness = max(1, int(np.count_nonzero(across > 0.5 * across.max())))
    # Along the top or the foot of a line of print, other ink is close by nearly everywhere.
    near = min(reach, thickness // 2 + 3)
    beside = np.maximum(pixels[reach - near], pixels[reach + near])
    if inked.mean() < _WHOLE and np.mean(beside[inked] < 0.35 * darkness) < _CLEAR:
        return None
    return Ruling(int(columns[0]), middle, darkness, thickness, bool(inked.mean() >= _WHOLE))
