"""Batches of generated lines, as a line network takes them."""

from random import Random

import numpy as np

from inkprop.model import cores
from inkprop.model.data.dataset import Samples
from inkprop.model.data.generated import handwriting
from inkprop.model.data.generated.glyphs import Glyphs
from inkprop.model.data.generated.placing import PlacedLine, placed
from inkprop.model.data.generated.rendering import rendered
from inkprop.model.data.generated.texts import number_text, random_text, turned_text
from inkprop.model.formats import UNKNOWN

# The shares of the lines: drawings; pictures of handwriting, of print and of MNIST's digits;
# then pictures of turned digits, of digits that are struck out, and of nothing.
_SHARES = (0.32, 0.475, 0.11, 0.06, 0.012, 0.003, 0.02)


def generate_lines(batches: int, size: int, rng: np.random.Generator) -> list[Samples]:
    """The lines of a batch are about equally wide, so that little of it is padding."""
    count = batches * size
    random = Random(int(rng.integers(2**62)))
    drawn, pictured, printed, mnist, turned, struck, empty = (
        1 + round(share * count) for share in _SHARES
    )
    texts = [random_text(random) for _ in range(drawn + pictured)]
    is_drawn = np.arange(len(texts)) < drawn
    joining = rng.random(len(texts)) ** np.where(is_drawn, 18, 7) * 0.8
    writing = handwriting.handwritten(texts, joining, rng)
    writing = handwriting.with_pressure(writing, rng.random(len(texts)) * ~is_drawn, rng)
    lines = placed(writing, texts, is_drawn, False, rng)
    texts = [random_text(random, is_printed=True) for _ in range(printed)]
    lines += placed(handwriting.printed(texts, rng), texts, False, True, rng)
    texts = [number_text(random)[:8].strip() if k % 2 else str(k // 2 % 10) for k in range(mnist)]
    lines += placed(handwriting.printed(texts, rng, mnist=True), texts, False, True, rng)
    for is_printed in (False, True):
        lines += _turned([turned_text(random) for _ in range(turned // 2 + 1)], is_printed, rng)
    texts = [str(random.randint(10, 999)) for _ in range(struck)]
    writing = handwriting.struck_out(handwriting.handwritten(texts, np.zeros(struck), rng), rng)
    lines += placed(writing, [UNKNOWN * len(text) for text in texts], False, False, rng)
    nothing = np.zeros(0, np.float32)
    for width in rng.uniform(30, 110, empty):
        bounds = np.array([width / 2, 12, width / 2, 22])
        lines.append(PlacedLine([nothing] * 3, [], bounds, width, 20, False, False))
    lines = sorted(random.sample(lines, count), key=lambda line: line.width)
    parts = [random.sample(lines[part], size) for part in cores.chunks(count, size)]
    jobs = list(zip(random.sample(parts, batches), rng.spawn(batches), strict=True))
    return cores.spread(lambda job: rendered(*job), jobs)


def _turned(texts: list[str], is_printed: bool, rng: np.random.Generator) -> list[PlacedLine]:
    """Digits upside down or on their side. They are labelled `?`, to detect a turned page."""
    (x, y, ink), line = (
        handwriting.printed(texts, rng)
        if is_printed
        else handwriting.handwritten(texts, np.zeros(len(texts)), rng)
    )
    quarters = [rng.integers(1, 4) if len(text) == 1 else 2 for text in texts]
    points = (x + 1j * y) * (1j ** np.array(quarters))[line, None].astype(np.complex64)
    writing = handwriting.Writing(Glyphs(points.real, points.imag, ink), line)
    return placed(writing, [UNKNOWN * len(text) for text in texts], False, is_printed, rng)
