"""Labelled lines of writing, for scoring, teaching and training a line network."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from inkprop.model.arrays import Pixels, Strokes


@dataclass(frozen=True, eq=False)
class LineSet:
    source: str  # an absolute path
    inks: Sequence[Pixels | Strokes]  # grey pictures of one line each, or drawings
    texts: Sequence[str]  # of `SYMBOLS` and spaces
    remarks: tuple[str, ...] = ()  # what was left out, and why

    @property
    def name(self) -> str:
        return Path(self.source).name

    def __len__(self) -> int:
        return len(self.texts)
