"""Connectionist temporal classification (CTC): a loss for lines whose symbols are not cut apart.

A line network scores every class in every frame, a narrow strip of the line. The last class is
the blank. A path picks one class for each frame. Its text is what remains when repeats
are merged and blanks are then removed: with _ for the blank, the text of 77_7_4 is 774.

    loss = −log P, where P is the sum of the probabilities of all paths whose text is the label
    dz = p − t, where t[c, f] is the share of P from paths that pick class c in frame f

The paths are far too many to list, so they are summed frame by frame, over the states
_ 7 _ 7 _ 4 _ (Graves and others, 2006). Probabilities are kept as logarithms, to avoid underflow.
"""

from dataclasses import dataclass

import numpy as np

from inkprop.model.arrays import Floats, Integers, Mask
from inkprop.model.nn.layer import Operator
from inkprop.model.nn.losses import Loss, log_sum_exp, softmax

_NEVER = -1e30  # log 0. With −∞ itself, a difference of two would be undefined.


@dataclass(frozen=True)
class CTC(Loss):
    """z is (classes, frames, N), and the labels are (N, symbols, 3).

    Each symbol has its class, and the first and the last pixel column where it may be picked.
    Class −1 pads a shorter label. A label that no path can give has no loss and no gradient.
    """

    first_centre: float  # of frame 0, in pixels from the left edge
    stride: float  # pixels from one frame to the next
    name = "CTC"

    def probabilities(self, z: Floats) -> Floats:
        return softmax(z)

    def compare(self, z: Floats, labels: Integers, smoothing: float = 0.0) -> tuple[float, Floats]:
        classes, frames, N = z.shape
        log_p = z.astype(np.float64) - log_sum_exp(z)
        states = np.full((N, 2 * labels.shape[1] + 1), classes - 1)
        states[:, 1::2] = labels[..., 0]
        # picked[f, n, s] is the log probability of the class of state s in frame f.
        picked = log_p[states, :, np.arange(N)[:, None]].transpose(2, 0, 1).copy()
        picked[:, :, 1::2][~self._allowed(labels, frames)] = _NEVER

        # A path begins in one of the first two states, and ends in one of the label's last two.
        s, last = np.arange(states.shape[1]), 2 * (labels[..., 0] >= 0).sum(axis=1, keepdims=True)
        ends = (s == last) | (s == last - 1)
        alpha = _sum_paths(picked, states, s < 2)
        beta = _sum_paths(picked[::-1, :, ::-1], states[:, ::-1], ends[:, ::-1])[::-1, :, ::-1]
        through = alpha + picked + beta  # all paths that are in state s in frame f
        log_total = log_sum_exp(through[0].T)
        possible = ~(log_total < _NEVER / 2)

        shares = np.exp(np.clip(through - log_total[:, None], -50, 0))
        t = (shares.swapaxes(0, 1) @ (states[..., None] == np.arange(classes))).T
        t = (1 - smoothing) * t + smoothing / classes
        losses = -(1 - smoothing) * log_total - smoothing * log_p.mean(axis=0).sum(axis=0)
        return float(losses[possible].sum()), ((softmax(z) - t) * possible).astype(z.dtype, "C")

    def answers(self, z: Floats) -> Integers:
        """The text of the best path: (N, frames), padded with −1."""
        path = z.argmax(axis=0).T
        kept = (path != len(z) - 1) & (np.diff(path, prepend=-1) != 0)
        order = np.argsort(~kept, kind="stable")
        return np.take_along_axis(np.where(kept, path, -1), order, axis=1)

    def confidences(self, z: Floats) -> Floats:
        """The probability of the best path."""
        return np.asarray(softmax(z).max(axis=0).prod(axis=0))

    def right(self, z: Floats, labels: Integers) -> Mask:
        pairs = zip(self.answers(z), labels[..., 0], strict=True)
        return np.array([np.array_equal(a[a >= 0], b[b >= 0]) for a, b in pairs], bool)

    def judged(self, labels: Integers) -> int:
        return len(labels)

    def onnx(self) -> list[Operator]:
        return [Operator("Transpose", attributes={"perm": (0, 2, 1)}), Operator("Softmax")]

    def _allowed(self, labels: Integers, frames: int) -> Mask:
        """(frames, N, symbols): whether the frame overlaps the symbol's columns."""
        left = self.first_centre + self.stride * (np.arange(frames)[:, None, None] - 0.5)
        symbol, first, last = labels.transpose(2, 0, 1)
        return np.asarray((symbol >= 0) & (left <= last) & (left + self.stride > first))


def _sum_paths(picked: Floats, states: Integers, begins: Mask) -> Floats:
    """sums[f, n, s]: the log probability of frames 0 to f − 1, over all paths that lead to s.

    From one frame to the next, a path stays in its state, moves to the next, or skips the blank
    between two different symbols.
    """
    sums = np.empty(picked.shape)
    sums[0] = np.where(begins, 0, _NEVER)
    skip = np.where(states[:, 2:] != states[:, :-2], 0, _NEVER)
    ways = np.full((3, *states.shape), _NEVER)
    for f in range(1, len(picked)):
        ways[0] = sums[f - 1] + picked[f - 1]
        ways[1, :, 1:] = ways[0, :, :-1]
        ways[2, :, 2:] = ways[0, :, :-2] + skip
        sums[f] = log_sum_exp(ways)
    return sums
