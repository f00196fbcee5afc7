"""Generated handwriting: the forms that MNIST lacks, each time in a different style."""

from functools import cache

import numpy as np

from inkprop.model.arrays import Floats, Integers, Mask
from inkprop.model.data.dataset import NO_CLASS, Samples
from inkprop.model.data.generated.forms import DIGIT_FORMS, OTHER_FORMS
from inkprop.model.data.generated.splines import POINTS, Forms
from inkprop.model.ink import pen

# Shares of the generated ink that are not digits. They teach a network to be unsure, and to
# notice when it has been shown two digits as one.
_OTHERS, _SCRIBBLES, _PAIRS = 0.08, 0.015, 0.085

_ALONG = np.linspace(0, 1, POINTS, dtype=np.float32)
_WAVES = np.cos(np.pi * np.arange(1, 25, dtype=np.float32)[:, None] * _ALONG)
_HOOKS = (1 - np.stack([_ALONG, 1 - _ALONG]) / 0.07).clip(0)  # the first and last bit of a path


@cache
def _forms() -> tuple[Forms, Forms]:
    return Forms(list(DIGIT_FORMS.values())), Forms([OTHER_FORMS])


def generate(count: int, rng: np.random.Generator) -> Samples:
    """Digits in random order, mixed with ink that is labelled `NO_CLASS`."""
    digits, others = _forms()
    shares = [_OTHERS, _SCRIBBLES, _PAIRS]
    n_others, n_scribbles, n_pairs, n_digits = rng.multinomial(count, [*shares, 1 - sum(shares)])
    paths, down, labels = _write(digits, n_digits + 2 * n_pairs, rng)
    parts = [
        (paths[:n_digits], down[:n_digits]),
        _pair_up(paths[n_digits:], down[n_digits:], rng),
        _write(others, n_others, rng, width=0.95)[:2],
        _scribble(n_scribbles, rng),
    ]
    labels = np.r_[labels[:n_digits], np.full(count - n_digits, NO_CLASS)]
    # Many are drawn as the canvas draws, and the rest with anything from a pencil to a marker.
    radius = pen.RADIUS * np.exp(_noise(rng, count) * _sometimes(rng, count, 0.6) * 0.45)
    radius = radius.clip(0.6, np.where(labels == 1, 4.5, 2.4).astype(np.float32))
    softness = 1 + _sometimes(rng, count, 0.3) * rng.random(count, np.float32)
    all_paths, all_down = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    # A real pen's stroke gets thinner and thicker as its pressure changes.
    uneven = (_noise(rng, count, 8) * _sometimes(rng, count, 0.3)[:, None]) @ _WAVES[2:10, 1:]
    pressure = all_down * np.exp(
        0.55 * uneven.clip(-4, 2) * np.square(radius.clip(0, 1.3))[:, None]
    )
    return Samples(pen.draw(all_paths, pressure, radius, softness), labels)[rng.permutation(count)]


def _write(
    forms: Forms, count: int, rng: np.random.Generator, width: float = 0.8
) -> tuple[Floats, Mask, Integers]:
    """Paths about 1 high, where the pen is down on them, and their groups."""
    picks = forms.pick(count, rng)
    paths = traced(forms, picks, rng)
    x, y = paths[:, 0] - 0.5, paths[:, 1] - 0.5
    stretch, taper, bow, slant, tilt = _noise(rng, 5, count, 1).clip(-2.3, 2.3)
    x = x * width * np.exp(0.3 * stretch) * (1 + 0.2 * taper * y) + 0.15 * bow * y * y
    slanted = np.stack([x - (0.08 + 0.18 * slant) * y, y + (0.11 * tilt - 0.03) * x], axis=1)
    return slanted, forms.down[picks], forms.group[picks]


def traced(forms: Forms, picks: Integers, rng: np.random.Generator) -> Floats:
    """The picked forms as unsteady paths (N, 2, POINTS), with x and y from about 0 to 1."""
    count = len(picks)
    knots = forms.knots[picks] / 9
    knots += _noise(rng, *knots.shape) * (0.015 + 0.045 * rng.random((count, 1, 1), np.float32))
    mouse = _sometimes(rng, count, 0.25)
    roundness = 1.15 + 0.2 * _noise(rng, count) - mouse * rng.random(count, np.float32)
    paths = forms.trace(picks, knots, roundness)
    # Proportions: one half of the digit grows at the cost of the other.
    paths += _noise(rng, count, 2, 1) * 0.25 * paths * (1 - paths)
    paths += (_noise(rng, count, 2, len(_WAVES)) @ _WAVES) * (0.001 + 0.003 * mouse[:, None, None])
    paths += (_noise(rng, count, 2, 2) * _sometimes(rng, count, 0.2)[:, None, None] * 0.06) @ _HOOKS
    return paths


def _pair_up(paths: Floats, down: Mask, rng: np.random.Generator) -> tuple[Floats, Mask]:
    """Digits side by side in twos, from overlapping a little to well apart."""
    left, right = paths[0::2, :, ::2], paths[1::2, :, ::2].copy()
    size, rise = _noise(rng, 2, len(left), 1)
    right *= np.exp(0.2 * size)[:, None]
    gap = 0.6 * rng.random(len(left), np.float32) ** 1.5 - 0.15
    right[:, 0] += (left[:, 0].max(axis=1) - right[:, 0].min(axis=1) + gap)[:, None]
    right[:, 1] += 0.08 * rise
    both = down[:, :-1:2] & down[:, 1::2]
    lifted = np.zeros((len(left), 1), bool)
    return np.concatenate([left, right], axis=2), np.hstack([both[0::2], lifted, both[1::2]])


def _scribble(count: int, rng: np.random.Generator) -> tuple[Floats, Mask]:
    return _noise(rng, count, 2, 11) @ _WAVES[:11], np.ones((count, POINTS - 1), bool)


def _noise(rng: np.random.Generator, *shape: int) -> Floats:
    return rng.standard_normal(shape, np.float32)


def _sometimes(rng: np.random.Generator, count: int, chance: float) -> Floats:
    return (rng.random(count) < chance).astype(np.float32)
