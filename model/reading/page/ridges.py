"""The ridges of a sheet, from which horizontal rulings are put together."""

from bisect import bisect_left
from itertools import pairwise

import numpy as np

from inkprop.model.arrays import Floats, Pixels
from inkprop.model.ink.filters import dilated, eroded
from inkprop.model.reading.page.grain import local_level

STEEPEST = 0.3  # slope
_STEADY = 0.13  # a third of the steps along a ruling change its darkness by less
_FAINTEST = 2.0  # of 255: the least that a ridge rises on clean paper
_GRAIN = 3.5  # and on rough paper, in multiples of the usual rise
_FADING = 0.25  # a ridge that is paler than this share of a ruling doesn't continue it


class Ridges:
    """The sheet is cut into vertical strips. A ridge is a row that is darker than those near it."""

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
        """Runs of ridges in neighbouring strips, without a kink; those with most ink first."""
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
        linked = alike & (np.abs(drop) < 0.5 + STEEPEST * self.step)
        linked &= ~linked[after] | (np.abs(drop[after] - drop) < 0.8 * self.tolerance)
        # Pointer jumping: each round doubles how far along its run a ridge points.
        length, end = linked.astype(np.intp), np.where(linked, after, np.arange(len(keys)))
        while (more := length[end]).any():
            length, end = length + more, end[end]
        starts = length >= shortest - 1
        starts[after[linked]] = False
        runs, following = [], after.tolist()
        for start in np.flatnonzero(starts).tolist():
            runs.append(run := [start])
            for _ in range(length[start]):
                run.append(following[run[-1]])
        return sorted(runs, key=lambda run: -len(run) * self._rises[run[len(run) // 2]])

    def is_steady(self, points: list[int]) -> bool:
        """A quick test that most writing fails: whether these ridges are evenly dark."""
        rises = [self._rises[point] for point in points]
        jumps = sorted(abs(a - b) / max(a, b) for a, b in pairwise(rises))
        return bool(jumps[max(0, len(jumps) - 3) // 3] < _STEADY)

    def course(self, points: list[int]) -> Floats:
        """Their rows, except where darker writing has shifted them."""
        rows, rises = self.row[points], self.rise[points]
        own = rises < 1.6 * np.sort(rises)[len(rises) // 2]
        own[[0, -1]] = True
        course: Floats = np.interp(self.strip[points], self.strip[points][own], rows[own])
        return course

    def followed(self, seed: list[int], longest_gap: int) -> list[int]:
        """The seed, continued both ways from its middle, since its ends may be off the ruling."""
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
