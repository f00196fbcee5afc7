"""The largest inputs that Inkprop accepts. Each is above normal use, and fits in 4 GB."""

from inkprop.model.errors import InkpropError

PICTURE_PIXELS = 120_000_000
PICTURE_SIDE = 65_535  # as in JPEG
FRAMES = 2_000  # pages of a TIFF, or frames of an animation
DRAWING_POINTS = 200_000
STROKES = 5_000
LAYERS = 100
PARAMETERS = 30_000_000
ACTIVATION_BYTES = 1_500_000_000
SAMPLES = 1_000_000
DATA_BYTES = 1_000_000_000
CLASSES = 5_000
EPOCHS = 100_000


def require(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise InkpropError(f"{amount:,} {what} is over the limit of {limit:,}")
