"""Reduces strokes to their centre lines, so that they can be drawn again with any pen."""

import numpy as np

from inkprop.model.arrays import Mask

_ROUNDS = 7  # each takes a pixel from every side, so strokes may be twice this wide


def thinned(images: Mask) -> Mask:
    """Guo and Hall's thinning of the images (N, H, W). Eight images share each byte."""
    bits = np.pad(np.packbits(images, axis=0), ((0, 0), (1, 1), (1, 1))).transpose(1, 2, 0).copy()
    for step in range(2 * _ROUNDS):
        view = bits if step % 2 else bits[::-1, ::-1]  # the same rule, from the opposite corner
        n, ne, e, se = view[:-2, 1:-1], view[:-2, 2:], view[1:-1, 2:], view[2:, 2:]
        s, sw, w, nw = view[2:, 1:-1], view[2:, :-2], view[1:-1, :-2], view[:-2, :-2]
        any_run, two_runs, _ = _counted(~n & (ne | e), ~e & (se | s), ~s & (sw | w), ~w & (nw | n))
        _, two_a, four_a = _counted(nw | n, ne | e, se | s, sw | w)
        _, two_b, four_b = _counted(n | ne, e | se, s | sw, w | nw)
        keeps_connected = any_run & ~two_runs
        is_no_end = two_a & two_b & ~(four_a & four_b)
        view[1:-1, 1:-1] &= ~(keeps_connected & is_no_end & ~((s | sw | ~nw) & w))
    thin = np.unpackbits(bits[1:-1, 1:-1].transpose(2, 0, 1), axis=0, count=len(images))
    return thin.view(bool)


def _counted(a: np.ndarray, b: np.ndarray, c: np.ndarray, d: np.ndarray) -> tuple[np.ndarray, ...]:
    """Bit by bit: whether at least one, at least two, and all four are set."""
    return a | b | c | d, (a & b) | (c & d) | ((a | b) & (c | d)), a & b & c & d
