"""The manual. It is installed with the app, so that Help works offline."""

from pathlib import Path

FOLDER = Path(__file__).parent
