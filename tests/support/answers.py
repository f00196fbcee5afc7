"""Answers that are made to order, for tests of what is done with an answer."""

import threading

from inkprop.model.ink.box import Box
from inkprop.model.reading.answer import Answer, Line, Number, Symbol, Table

DOUBT = "~"  # after a text, it makes the number unsure


def number(text, box=Box(0, 0, 10, 10)):  # noqa: B008
    symbols = tuple(Symbol(symbol, 1.0, box) for symbol in text.removesuffix(DOUBT))
    return Number(symbols, 0.3 if text.endswith(DOUBT) else 1.0, box)


def line(*texts):
    return Line(tuple(map(number, texts)), 1.0)


def table(rows, width=300, height=200):
    """Its cells divide that area evenly."""
    across, down = width / len(rows[0]), height / len(rows)
    cells = tuple(
        tuple(
            number(text, Box(x * across, y * down, (x + 1) * across, (y + 1) * down))
            for x, text in enumerate(row)
        )
        for y, row in enumerate(rows)
    )
    return Table(cells, Box(0, 0, width, height))


class ScriptedReader:
    """Finds `rows` in every picture. While `gate` is closed, it only reports progress."""

    def __init__(self, rows):
        self.rows, self.seen, self.gate = rows, [], threading.Event()
        self.gate.set()

    def read_picture(self, picture, report=None, turns=None):
        self.seen.append(picture.grey)
        while not self.gate.wait(0.005):
            report(0.5)
        return Answer((table(self.rows, *picture.grey.shape[::-1]),))
