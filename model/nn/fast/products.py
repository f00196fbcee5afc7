"""A matrix product on all cores."""

import numpy as np

from inkprop.model import cores
from inkprop.model.arrays import Floats

_SMALLEST_PRODUCT = 8_000_000  # multiplications; with fewer, waking a thread costs more


def product(a: Floats, b: Floats, out: Floats | None = None) -> Floats:
    """a·b, with the rows of `a` shared between the cores if the product is large enough."""
    result = np.empty((len(a), b.shape[1]), b.dtype) if out is None else out
    rows = cores.split(len(a), 1 + _SMALLEST_PRODUCT // b.size)
    if len(rows) == 1 or not cores.can_limit_blas():  # Apple's BLAS uses all cores by itself
        np.matmul(a, b, out=result)
    else:
        cores.spread(lambda part: np.matmul(a[part], b, out=result[part]), rows)
    return result
