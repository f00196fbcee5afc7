"""Names for the kinds of array that Inkprop passes around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Integers: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Pixels: TypeAlias = NDArray[np.uint8]
"""Grey levels from 0 to 255. A network's input is (N, 28, 28), with ink bright."""

SIDE = 28
"""The width and height of a network's input."""
