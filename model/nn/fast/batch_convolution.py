"""A batch's convolution as matrix products. layers/convolution.py says what is computed.

The usual way, im2col, copies every p×q window out, which writes each value p·q times. Here only
the columns are copied. The windows of output row i are then rows i to i + p of that copy. With many
channels, the rows, the columns or both are first "mixed": multiplied by one of Winograd's
transforms. Every stage is linear, so the backward pass is their transposes in reverse order.
"""

from functools import lru_cache, reduce
from typing import Any, TypeAlias

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.nn.fast import winograd
from inkprop.model.nn.fast.columns import Shifts, WinogradTiles
from inkprop.model.nn.fast.strides import mix, multiply, view

# Mixing saves time only where there is enough to multiply.
_FEWEST_INPUTS = 24  # for each row of a filter, to mix the rows
_FEWEST_SAVED = 36  # multiplications for each value that is mixed, to mix the columns
_FEWEST_PLACES = 200  # columns times samples, as the filters must be mixed too

Arranged: TypeAlias = dict[tuple[int, ...], Floats]


class Plan:
    """The method chosen for images of one size and filters of one shape."""

    def __init__(self, shape: tuple[int, ...], filters: tuple[int, ...], dtype: np.dtype[Any]):
        (H, C, width, N), (F, _, p, q) = shape, filters
        self.mixes_rows = C * q >= _FEWEST_INPUTS and 1 < p <= min(winograd.LONGEST, H - 1)
        if self.mixes_rows:
            self.A, G, self.B = winograd.transforms(H, p, dtype)
        self.span = 1 if self.mixes_rows else p  # the rows in a window
        self.columns = Shifts(width, q)
        if 1 < q <= winograd.LONGEST and N * self.columns.columns >= _FEWEST_PLACES:
            tiles, K = WinogradTiles(width, q, dtype), C * self.span
            saved = q - tiles.count * len(tiles.B) / tiles.columns
            if saved * K * F / (K + F) >= _FEWEST_SAVED:
                self.columns = tiles
        # The filters' axes (F, C, p, q) in the order that the products need, the mixed ones first.
        mixers = {3: self.columns.G, 2: G if self.mixes_rows else None}
        mixed = {axis: mixer for axis, mixer in mixers.items() if mixer is not None}
        self.axes = (*mixed, *(axis for axis in (0, 2, 1, 3) if axis not in mixed))
        self.G = reduce(np.kron, mixed.values()) if mixed else None
        self.stack = tuple(1 if mixer is None else len(mixer) for mixer in mixers.values())

    def arrange(self, W: Floats) -> Floats:
        """The filters as a matrix (F, K) for each point of the columns and of the rows."""
        filters = np.ascontiguousarray(W.transpose(self.axes))
        if self.G is not None:
            filters = mix(self.G, filters.reshape(self.G.shape[1], -1))
        return filters.reshape(*self.stack, len(W), -1)


plan_for = lru_cache(maxsize=1024)(Plan)


class BatchConvolution:
    """The images x (H, C, W, N) and the filters W (F, C, p, q), ready for three products.

    `output` must be called before either gradient.
    """

    def __init__(self, x: Floats, W: Floats, arranged: Arranged | None = None) -> None:
        """While W does not change, `arranged` saves arranging it again for each batch."""
        self._x, self._W = x, W
        self._arranged = {} if arranged is None else arranged
        self._plan = plan_for(x.shape, W.shape, x.dtype)
        self._dy: Floats | None = None

    def output(self) -> Floats:
        plan, self._windows = self._plan, self._lay_out_windows()
        y = plan.columns.gather(multiply(self._filters, self._windows))
        return mix(plan.A, y) if plan.mixes_rows else y

    def filter_gradient(self, dy: Floats) -> Floats:
        plan = self._plan
        windows, dy = (a.reshape(*a.shape[:3], -1) for a in (self._windows, self._spread(dy)))
        dW: Floats = windows @ dy.swapaxes(2, 3)  # this order is faster, and leaves F last
        if dW.shape[:2] != plan.stack:
            dW = dW.sum(axis=1)
        if plan.G is not None:
            dW = mix(plan.G.T, dW.reshape(len(plan.G), -1))
        axes = [*(axis for axis in plan.axes if axis), 0]
        return dW.reshape(self._W.transpose(axes).shape).transpose([*map(axes.index, range(4))])

    def input_gradient(self, dy: Floats) -> Floats:
        plan = self._plan
        windows = multiply(self._filters.swapaxes(2, 3), self._spread(dy))
        points, rows, _, places, N = windows.shape
        windows = windows.reshape(points, rows, plan.span, -1, places, N)
        if 1 in (rows, plan.span):  # no two windows overlap
            spread = windows.reshape(points, rows * plan.span, -1, places, N)
        else:
            spread = np.zeros((points, len(self._x), *windows.shape[3:]), dy.dtype)
            for u in range(plan.span):
                spread[:, u : u + rows] += windows[:, :, u]
        dx = plan.columns.spread_transposed(spread)
        return mix(plan.B.T, dx) if plan.mixes_rows else dx

    @property
    def _filters(self) -> Floats:
        if (key := self._plan.stack) not in self._arranged:
            self._arranged[key] = self._plan.arrange(self._W)
        return self._arranged[key]

    def _lay_out_windows(self) -> Floats:
        plan = self._plan
        spread = plan.columns.spread(mix(plan.B, self._x) if plan.mixes_rows else self._x)
        points, H, K, *rest = spread.shape
        return view(spread, (points, H - plan.span + 1, plan.span * K, *rest), spread.strides)

    def _spread(self, dy: Floats) -> Floats:
        """dy as the products' gradient. Both gradients need it, so it is kept."""
        if self._dy is not dy:
            plan, self._dy = self._plan, dy
            self._dproducts = plan.columns.gather_transposed(
                mix(plan.A.T, dy) if plan.mixes_rows else dy
            )
        return self._dproducts
