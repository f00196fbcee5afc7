"""Finds the ink, and the writing in it, in a picture of one line."""

import numpy as np
from PIL import Image

from inkprop.model.arrays import Floats, Integers, Pixels
from inkprop.model.ink.box import Box
from inkprop.model.ink.line_frame import Framed, View, frame_ink

INK = 0.3  # of full strength; what is paler doesn't show where the writing is
_WORKING_HEIGHT = 64  # pixels; a picture that is several times as high is reduced
_FAINTEST = 0.1  # ink that darkens the paper by less is not brought to full strength
_LINE_SHAPE = 1.3  # times its height; a narrower picture may be one closely cropped digit
_RULED, _WALL = 0.6, 0.92  # the share of a row, and of a box's height, that a border covers


class LinePicture:
    """`ink` is from 0 on the paper to about 1. One of its pixels is `scale` of the picture's."""

    def __init__(self, grey: Pixels) -> None:
        """The picture is dark on light."""
        self.scale = max(1, len(grey) // _WORKING_HEIGHT)
        darkness = _darkness(Image.fromarray(grey).reduce(self.scale))
        inner = _without_borders(darkness)
        darkest = min(inner.size, max(3, len(inner) ** 2 // 100, inner.size // 150))
        level = max(np.partition(inner.ravel(), -darkest)[-darkest], _FAINTEST)
        self.ink, self.inner = darkness / level, inner / level
        self.bands = _bands(self.inner)
        inked = np.flatnonzero(self.ink.max(axis=0) > INK)
        rows, columns = self.ink.shape
        self.writing = Box(0, 0, columns, rows)
        if len(self.bands):  # from side to side, it takes in even the smallest mark
            top, bottom = self.bands.ravel()[[0, -1]].tolist()
            self.writing = Box(int(inked[0]), top, int(inked[-1]) + 1, bottom)

    def framed(self, view: View) -> Framed:
        return frame_ink(self.ink, self.writing, view)

    def is_one_line(self) -> bool:
        """Whether it has neither a second line of writing nor a row of boxes."""
        rows, columns = self.ink.shape
        heights = np.diff(self.bands).ravel()
        if min(rows, columns) < 5:
            return True
        if np.count_nonzero(heights > max(9, 0.15 * rows)) > 1:
            return False
        # Only the middle is looked at, since a long border that slopes lies in no one row.
        inked = self.ink[:, max(0, columns // 2 - 2 * rows) :][:, : 4 * rows] > INK
        covered = (inked[:-2] | inked[1:-1] | inked[2:]).mean(axis=1)
        ruled = np.flatnonzero(covered > max(_RULED, 0.9 * inked.any(axis=0).mean()))
        if len(ruled) < 2 or np.ptp(ruled) < 0.4 * rows or columns < 1.5 * np.ptp(ruled):
            return True
        between = inked[ruled[0] + 2 : ruled[-1]]
        walls = (between[:, :-2] | between[:, 1:-1] | between[:, 2:]).mean(axis=0) > _WALL
        is_hollow = np.median(covered[ruled[0] : ruled[-1]]) < 0.55 * covered.max()
        return not is_hollow or int((np.diff(walls, prepend=False) & walls).sum()) < 3


def dark_on_light(grey: Pixels) -> Pixels:
    """Inverts light writing on dark paper. Ink differs more from the median shade than paper."""
    shades = grey[::3, ::3].ravel()
    if grey.shape[1] < _LINE_SHAPE * len(grey):  # a bold digit may cover half, but not the edges
        shades = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1], shades])
    away = grey.astype(np.float32) - np.partition(shades, len(shades) // 2)[len(shades) // 2]
    cubes = away * away * away
    return 255 - grey if cubes.clip(0).sum() > -3 * cubes.clip(None, 0).sum() else grey


def _darkness(picture: Image.Image) -> Floats:
    """How much darker than the paper each pixel is."""
    shade = np.asarray(picture, np.float32)
    rows, columns = shade.shape
    # The paper's shade is measured in blocks along the line, as light and shadow vary.
    blocks = max(1, round(columns / rows / 1.5))
    samples = np.asarray(picture.resize((blocks * 24, 20), Image.Resampling.NEAREST))
    samples = np.sort(samples.reshape(20, blocks, 24).swapaxes(0, 1).reshape(blocks, -1))
    usual = samples[:, int((0.6 if columns > _LINE_SHAPE * rows else 0.75) * samples.shape[1])]
    paper = np.interp(np.arange(columns), (np.arange(blocks) + 0.5) * columns / blocks, usual)
    darkness: Floats = (1 - (shade + 1) / (paper + 1).astype(np.float32)).clip(0)
    return darkness


def _without_borders(ink: Floats) -> Floats:
    """The ink, without what runs along a whole row, or down a whole column near either end."""
    rows, columns = ink.shape
    if columns < _LINE_SHAPE * rows:  # a closely cropped digit has strokes like that
        return ink
    inner = ink - np.partition(ink, columns // 4, axis=1)[:, columns // 4, None]
    ends = np.r_[: rows // 5 + 1, columns - rows // 5 - 1 : columns]
    inner[:, ends] -= np.partition(ink[:, ends], rows // 5, axis=0)[rows // 5]
    return inner.clip(0)


def _bands(ink: Floats) -> Integers:
    """The start and the stop of each run of rows that holds much of the ink."""
    rows, columns = ink.shape
    rim = rows // 12 if columns > _LINE_SHAPE * rows else 0
    profile = (ink[:, rim : columns - rim] - INK).clip(0, 0.4).sum(axis=1)
    has_ink = profile > 0.04 * profile.max()
    has_ink[1:-1] |= has_ink[:-2] & has_ink[2:]
    runs = np.flatnonzero(np.diff(has_ink, prepend=False, append=False)).reshape(-1, 2)
    amounts = np.array([np.sqrt(profile[start:stop]).sum() for start, stop in runs])
    return np.asarray(runs[amounts > 0.35 * amounts.max(initial=0)])
