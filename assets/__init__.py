"""MNIST, the glyphs of some fonts, the shipped networks and the icon."""

from pathlib import Path

FOLDER = Path(__file__).parent
