"""Names for the kinds of array that Inkprop passes around."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Integers: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Pixels: TypeAlias = NDArray[np.uint8]
"""Grey levels from 0 to 255. A network's input is (N, 28, 28), with ink bright."""
Strokes: TypeAlias = Sequence[Floats]
"""A drawing. Each stroke is (points, 2): x rightward and y downward, in any unit."""

SIDE = 28
"""The width and height of a digit network's input."""

LINE_HEIGHT = 32
"""The height of a line network's input, which may have any width."""
