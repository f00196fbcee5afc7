"""Rebuilds glyphs.npz from the fonts that README.md lists: `python build.py FONT_FOLDER`."""

import re
import string
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

CHARACTERS = (
    string.digits + ".,+-=/()×÷:$%" + string.ascii_letters + "#&@?€£題号分合計点名年月日得数★→✓"
)
SIDE, BASELINE, DIGIT_HEIGHT = 56, 40, 28  # in pixels
_FINE = 3  # glyphs are drawn this many times as large, and then reduced


def _drawn(font: ImageFont.FreeTypeFont, character: str) -> Image.Image:
    image = Image.new("L", (SIDE * _FINE, SIDE * _FINE))
    ImageDraw.Draw(image).text((image.width / 2, BASELINE * _FINE), character, 255, font, "ms")
    return image.reduce(_FINE)


def _glyphs(path: Path) -> np.ndarray:
    """(CHARACTERS, SIDE, SIDE) in 16 grey levels. A glyph that the font lacks is blank."""
    _, top, _, bottom = ImageFont.truetype(path, 200).getbbox("8")
    font = ImageFont.truetype(path, 200 * DIGIT_HEIGHT * _FINE / (bottom - top))
    glyphs = np.array([_drawn(font, character) for character in CHARACTERS])
    glyphs[(glyphs == np.asarray(_drawn(font, "\uffff"))).all(axis=(1, 2))] = 0
    return np.asarray(glyphs // 16 * 17)


def main(folder: Path) -> None:
    here = Path(__file__).parent
    table = (here / "README.md").read_text(encoding="utf-8")
    kinds = {}
    for kind, part in zip(("printed", "written"), table.split("\n## ")[1:], strict=True):
        names = re.findall(r"`([^`]+\.[ot]tf)`", part)
        kinds[kind] = np.array([_glyphs(next(folder.rglob(name))) for name in names])
    np.savez_compressed(here / "glyphs.npz", characters=list(CHARACTERS), **kinds)  # type: ignore[arg-type]


if __name__ == "__main__":
    main(Path(sys.argv[1]))
