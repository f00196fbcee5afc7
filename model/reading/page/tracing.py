"""Follows rulings across a sheet, though they bend, fade, or pass under writing.

Everything here speaks of level rulings. Upright ones are found in the transposed sheet.
"""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import ndimage

from inkprop.model.arrays import Floats, Integers, Mask, Pixels
from inkprop.model.ink.filters import dilated, eroded
from inkprop.model.reading.page.grain import local_level

_STEEPEST = 0.3  # slope
_SHORTEST = 0.9  # symbol sizes: the wall of a box that a digit fills
_WALL = 1.3  # and with the strips in which it ends
_STEADY = 0.13  # a third of the steps along a ruling change its darkness by less
_LONGEST_GAP = 1.3  # symbol sizes for which a ruling may be hidden
_FAINTEST = 2.0  # of 255: the least that a ridge rises on clean paper
_GRAIN = 3.5  # and on rough paper, in multiples of the usual rise
_FADING = 0.25  # a ridge that is paler than this share of a ruling doesn't continue it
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


def band(ink: Pixels, start: int, rows: Floats, reach: int) -> tuple[Integers, Integers]:
    """The index (2·reach + 1, columns) of the pixels along a curve."""
    across = np.rint(rows).astype(np.intp) + np.arange(-reach, reach + 1)[:, None]
    return np.minimum(np.maximum(across, 0), len(ink) - 1), np.arange(start, start + len(rows))


def trace(ink: Pixels, faintest: Pixels, size: float) -> list[Ruling]:
    """Every thin, nearly straight line that is at least as long as a symbol is high."""
    step = max(3, round(size / 4))
    if ink.shape[1] < 4 * step or len(ink) < 5:
        return []
    ridges = _Ridges(ink, step, size)
    rulings = []
    for seed in ridges.seeds(max(3, round(_SHORTEST * size / step))):
        if 2 * sum(ridges.taken[point] for point in seed) < len(seed):
            points = ridges.followed(seed, round(_LONGEST_GAP * size / step))
            strips, rows = ridges.strip[points], ridges.row[points]
            ruling = (
                _measured(ink, faintest, strips, rows, step, size)
                if ridges.is_steady(points, size)
                else None
            )
            if ruling:
                rulings.append(ruling)
                on_it = (strips * step > ruling.start - step) & (strips * step < ruling.stop)
                seed = np.array(points)[on_it].tolist()
            for point in seed:
                ridges.taken[point] = True
    return rulings


class _Ridges:
    """The sheet is cut into upright strips. A ridge is a row that is darker than those near it."""

    def __init__(self, ink: Pixels, step: int, size: float) -> None:
        strips = ink.shape[1] // step
        sums = sum(ink[:, k : strips * step : step].astype(np.uint16) for k in range(step))
        shade = np.pad(np.asarray(sums, np.float32).T, ((0, 0), (2, 2))) / (4 * step)
        shade = shade[:, :-2] + 2 * shade[:, 1:-1] + shade[:, 2:]
        window = max(9, round(size / 2))
        rise = (shade - dilated(eroded(shade, 1, window), 1, window))[:, 1:-1]
        above, middle, below = shade[:, :-2], shade[:, 1:-1], shade[:, 2:]
        block = 8 * step
        grain = local_level(rise, 8, block, 0.5).repeat(8, axis=0).repeat(block, axis=1)
        faintest = _FAINTEST + _GRAIN * grain[:strips, : len(ink)]
        found = np.nonzero((middle > above) & (middle >= below) & (rise > faintest))
        up, down = middle[found] - above[found], middle[found] - below[found]
        self.strip, self.row = found[0], found[1] + 0.5 * (up - down) / (up + down)
        self.rise = rise[found]
        self.step, self.height = step, len(ink)
        self.tolerance = max(1.5, size / 16)
        self.taken = [False] * len(self.row)
        self._firsts = np.searchsorted(self.strip, np.arange(strips + 1)).tolist()
        self._rows, self._rises = self.row.tolist(), self.rise.tolist()

    def seeds(self, shortest: int) -> list[list[int]]:
        """Runs of ridges in neighbouring strips, without a kink; the longest first."""
        if len(self.row) < shortest:
            return []
        keys = self.strip * (self.height + 100.0) + self.row
        wanted = keys + self.height + 100
        after = np.searchsorted(keys, wanted).clip(1, len(keys) - 1)
        after -= np.abs(keys[after - 1] - wanted) < np.abs(keys[after] - wanted)
        drop = keys[after] - wanted
        alike = np.minimum(self.rise, self.rise[after]) > 0.3 * np.maximum(
            self.rise, self.rise[after]
        )
        linked = alike & (np.abs(drop) < 0.5 + _STEEPEST * self.step)
        linked &= ~linked[after] | (np.abs(drop[after] - drop) < 0.8 * self.tolerance)
        # Each round doubles how far along its run a ridge can see.
        length, end = linked.astype(np.intp), np.where(linked, after, np.arange(len(keys)))
        while (more := length[end]).any():
            length, end = length + more, end[end]
        starts = length >= shortest - 1
        starts[after[linked]] = False
        runs, following = [], after.tolist()
        for start in np.flatnonzero(starts)[np.argsort(-length[starts], kind="stable")].tolist():
            runs.append(run := [start])
            for _ in range(length[start]):
                run.append(following[run[-1]])
        return runs

    def is_steady(self, points: list[int], size: float) -> bool:
        """A quick test that most strokes of writing fail: long enough, and evenly dark."""
        if (len(points) + 0.5) * self.step < _WALL * size:
            return False
        rises = [self._rises[point] for point in points]
        jumps = sorted(abs(a - b) / max(a, b) for a, b in pairwise(rises))
        return jumps[len(jumps) // 3] < _STEADY

    def followed(self, seed: list[int], longest_gap: int) -> list[int]:
        """The seed, continued both ways. Its ends may have strayed, so it grows from its middle."""
        trim = len(seed) // 4
        core = seed[trim : len(seed) - trim]
        return self._onward(self._onward(core, 1, longest_gap)[::-1], -1, longest_gap)[::-1]

    def _onward(self, points: list[int], way: int, longest_gap: int) -> list[int]:
        rows, rises, firsts = self._rows, self._rises, self._firsts
        points, recent = list(points), points[-12:]
        strip, row = int(self.strip[points[-1]]), rows[points[-1]]
        span = abs(strip - int(self.strip[recent[0]]))
        drop = (row - rows[recent[0]]) / span
        rise = sorted(rises[point] for point in recent)[len(recent) // 2]
        firm, streak, misses = len(points), 3, 0
        while misses <= longest_gap and 0 <= (strip := strip + way) < len(firsts) - 1:
            row += drop
            tolerance = self.tolerance * (1 + 0.1 * misses)
            point = bisect_left(rows, row - tolerance, firsts[strip], firsts[strip + 1])
            if (
                point < firsts[strip + 1]
                and (error := rows[point] - row) < tolerance
                and rises[point] > _FADING * rise
                and not self.taken[point]
            ):
                span += 1
                trust = 0.3 if rises[point] > 2 * rise else 1.0  # less, where writing lies on it
                row += 0.5 * trust * error
                drop += trust * error * max(0.06, 0.5 / span)
                rise += 0.1 * (min(rises[point], 2 * rise) - rise)
                points.append(point)
                streak += 1
                misses = max(0, misses - 1)
                if streak >= 3:
                    firm, misses = len(points), 0
            else:
                streak, misses = 0, misses + 1
        return points[:firm]


def _is_unbroken(inked: Mask, size: float) -> bool:
    """Nearly all inked, or in long dashes, as along the tops of boxes that stand apart."""
    share = np.count_nonzero(inked) / len(inked)
    if not _DASHED < share < _UNBROKEN:
        return share >= _UNBROKEN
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
        abs(slope) > _STEEPEST * step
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
