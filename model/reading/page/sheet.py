"""A picture's ink, in even light and at the resolution that the writing needs."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from PIL import Image

from inkprop.model.arrays import Floats, Mask, Pixels
from inkprop.model.ink.box import Box
from inkprop.model.reading.page.light import FAINTEST
from inkprop.model.reading.page.marks import Marks, find_marks


@dataclass(frozen=True, eq=False)
class Sheet:
    ink: Pixels  # by how much each pixel is darker than the paper around it
    faintest: Pixels  # in each place, what is paler may be the paper's grain
    desk: Mask  # what is not paper
    dark: Mask  # where the background is so dark that writing may be missed
    size: float  # of a usual symbol, in pixels
    darkness: float  # of a usual symbol
    to_picture: Floats  # (3, 3): takes (x, y, 1) to the picture's pixels
    extent: tuple[int, int]  # the picture's width and height

    @cached_property
    def marks(self) -> Marks:
        """With the rulings still among them."""
        return find_marks(self.ink * ~self.desk, self.faintest, max(5, round(self.size / 5)))

    def in_picture(self, box: Box) -> Box:
        left, top, right, bottom = box
        corners = np.array([[left, right, left, right], [top, top, bottom, bottom], [1, 1, 1, 1]])
        xs, ys, _ = (self.to_picture @ corners).tolist()
        width, height = self.extent
        edges = (min(xs), width), (min(ys), height), (max(xs), width), (max(ys), height)
        return Box(*(round(min(max(edge, 0.0), most), 1) for edge, most in edges))

    def turned(self, turns: int) -> "Sheet":
        """As if the picture had been given so many quarter turns anticlockwise."""
        if turns % 4 == 0:
            return self
        width, height = self.extent
        back = [[0, -1, self.ink.shape[1]], [1, 0, 0], [0, 0, 1]]
        forth = np.array([[0, 1, 0], [-1, 0, width], [0, 0, 1]])
        return replace(
            self,
            ink=np.ascontiguousarray(np.rot90(self.ink)),
            faintest=np.ascontiguousarray(np.rot90(self.faintest)),
            desk=np.rot90(self.desk),
            dark=np.rot90(self.dark),
            to_picture=forth @ self.to_picture @ back,
            extent=(height, width),
        ).turned(turns - 1)

    def levelled(self, slope: float) -> "Sheet":
        """Rotated, so that what fell to the right at an angle of `slope` radians is level."""
        rows, columns = self.ink.shape
        cos, sin = math.cos(slope), math.sin(slope)
        sides = round(columns * cos + rows * abs(sin)), round(rows * cos + columns * abs(sin))
        back = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        back[:2, 2] = np.array([columns, rows]) / 2 - back[:2, :2] @ sides / 2
        terms = back[:2].ravel().tolist()

        def rotated(layer: Any, resample: Image.Resampling, beyond: int) -> Any:
            image = Image.fromarray(layer)
            return np.asarray(
                image.transform(sides, Image.Transform.AFFINE, terms, resample, fillcolor=beyond)
            )

        return replace(
            self,
            ink=rotated(self.ink, Image.Resampling.BILINEAR, 0),
            faintest=rotated(self.faintest, Image.Resampling.NEAREST, FAINTEST),
            desk=rotated(self.desk, Image.Resampling.NEAREST, 1),
            dark=rotated(self.dark, Image.Resampling.NEAREST, 0),
            to_picture=self.to_picture @ back,
        )
