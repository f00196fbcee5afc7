"""Reads lines: the line network finds the symbols, and the model in use helps to name digits."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from inkprop.model.nn.layer import BATCH, DRAWING
from inkprop.model.nn.model import Model
from inkprop.model.reading import evidence
from inkprop.model.reading.answer import GUESS, Line, Symbol
from inkprop.model.reading.classifier import Classified, Classifier, shipped
from inkprop.model.reading.decoding import Found, Judge
from inkprop.model.reading.evidence import Trust
from inkprop.model.reading.line_ink import LineInk, Piece
from inkprop.model.reading.line_network import Decoded, LineNetwork
from inkprop.model.reading.numbers import line_from
from inkprop.model.reading.second_opinion import as_one_digit, fit, is_overwritten, pieces_of

_BEYOND_DOUBT = 0.9  # the CNN seldom changes a pictured digit this sure, so it is not run


class _Parts(NamedTuple):
    found: list[Found]
    pieces: list[Piece]
    doubts: list[tuple[int, float]]
    trust: Trust


class LineReader:
    def __init__(self, line_model: Model, classifier: Classifier) -> None:
        self._for_pictures = self._for_drawings = LineNetwork(line_model)
        if line_model.history and line_model.history.pictures_only:
            self._for_drawings = LineNetwork(shipped("lines"))
        self._classifier = classifier
        self._cnn = classifier if classifier.is_shipped_cnn else Classifier(shipped("cnn"))

    def read(self, inks: Sequence[LineInk], quick: bool = False) -> list[Line]:
        """The inks are all drawn or all pictured."""
        is_drawn = bool(inks) and inks[0].is_drawn
        network = self._for_drawings if is_drawn else self._for_pictures
        decoded = network.read(inks, self._judge_of, quick)
        parts = list(map(self._parts, inks, decoded))
        asked = {
            (line, k): piece
            for line, (found, pieces, _, trust) in enumerate(parts)
            for k, (each, piece) in enumerate(zip(found, pieces, strict=True))
            if each.is_digit and (trust != evidence.PICTURED or self._needs_model(each))
        }
        looks = self._classifier.classify(
            list(asked.values()), DRAWING if is_drawn and not quick else BATCH
        )
        seen = dict(zip(asked, looks, strict=True))
        lines = []
        for line, (found, pieces, doubts, trust) in enumerate(parts):
            text = "".join(each.text for each in found)
            symbols = [
                self._digit(each, piece, seen.get((line, k)), trust)
                if each.is_digit
                else evidence.sign_from(each, piece, text[k + 1 : k + 5])
                for k, (each, piece) in enumerate(zip(found, pieces, strict=True))
            ]
            belief = decoded[line].belief if is_drawn else None
            lines.append(line_from(symbols, doubts, belief))
        return lines

    def _judge_of(self, ink: LineInk) -> Judge | None:
        return partial(fit, self._cnn, ink) if ink.is_drawn else None

    def _needs_model(self, found: Found) -> bool:
        return (
            not self._classifier.is_shipped_cnn
            or found.certainty * found.belief[found.text] < _BEYOND_DOUBT
        )

    def _digit(self, found: Found, piece: Piece, seen: Classified | None, trust: Trust) -> Symbol:
        if seen is None:
            belief = found.belief
        elif self._classifier.is_shipped_cnn:
            belief = evidence.combined(found, seen, trust)
        else:
            belief = self._classifier.belief(seen)
        if seen and is_overwritten(piece, seen):
            found = found._replace(certainty=min(found.certainty, GUESS))
        return evidence.symbol_from(belief, piece, seen, found)

    def _parts(self, ink: LineInk, decoded: Decoded) -> _Parts:
        found = decoded.found
        if (whole := ink.whole()) and (
            lone := as_one_digit(self._classifier, self._cnn, ink, whole, decoded)
        ):
            return _Parts(
                [lone], [whole], [], evidence.PICTURED if ink.is_cut_out else evidence.ALONE
            )
        pieces = iter(pieces_of(ink, [each for each in found if each.text]))
        parts = _Parts([], [], [], evidence.DRAWN if ink.is_drawn else evidence.PICTURED)
        for each in found:
            if each.text and (piece := next(pieces)):
                parts.found.append(each)
                parts.pieces.append(piece)
            else:  # a symbol without ink is left out, and it lowers its number's confidence
                parts.doubts.append((len(parts.found), GUESS if each.text else each.certainty))
        return parts
