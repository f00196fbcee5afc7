from collections import defaultdict
from itertools import groupby, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkprop.model.formats import LINE_CLASSES
from inkprop.model.ink.box import Box
from inkprop.model.reading import grammar
from inkprop.model.reading.beam_search import spellings
from inkprop.model.reading.decoding import Calibration, Frames, confidence, decode
from inkprop.model.reading.spacing import spaces


def frames(*columns):
    """Each column is a symbol, or symbols with their probabilities; blanks fill the rest."""
    probabilities = np.zeros((4 * len(columns) + 2, len(LINE_CLASSES)))
    for row, column in zip(probabilities[1::4], columns, strict=False):
        for symbol, p in ({column: 1} if isinstance(column, str) else column).items():
            row[LINE_CLASSES.index(symbol)] = p
    probabilities[:, -1] = 1 - probabilities[:, :-1].sum(axis=1)
    return Frames(probabilities, np.arange(len(probabilities), dtype=float))


def read(*views):
    found = decode(views, Calibration())
    return "".join(each.text for each in found), confidence(found)


@given(st.integers(0, 1000))
def test_beam_search_sums_all_the_paths_of_a_text(seed):
    classes = ["4", "7", ""]
    table = np.random.default_rng(seed).dirichlet([8, 8, 8], size=3)
    expected = defaultdict(float)
    for path in product(range(3), repeat=3):
        expected["".join(classes[k] for k, _ in groupby(path))] += table[range(3), path].prod()
    found = spellings([(k, list(zip(classes, row, strict=True))) for k, row in enumerate(table)])
    assert {text: p for text, (p, _) in found.items()} == pytest.approx(expected, abs=2e-3)


def test_the_grammar_pairs_up_brackets():
    assert read(frames({"1": 0.7, "(": 0.3}, "2", "5", ")"))[0] == "(25)"
    assert read(frames({"1": 0.3, "(": 0.7}, "2", "5"))[0] == "125"


def test_the_grammar_prefers_a_one_to_a_slash_at_either_end():
    unclear = {"/": 0.8, "1": 0.2}
    assert read(frames(unclear, "2", unclear, "3", unclear))[0] == "12/31"


@given(
    st.lists(
        st.dictionaries(st.text("0.-()", max_size=2), st.floats(0.01, 1), min_size=1), max_size=4
    )
)
def test_the_grammar_gives_probabilities(slots):
    best, beliefs = grammar.weighed(slots)
    for pattern, belief in zip(best, beliefs, strict=True):
        assert sum(belief.values()) == pytest.approx(1) and belief[pattern] > 0


def test_a_point_that_may_be_there_lowers_the_confidence():
    text, sure = read(frames("3", {".": 0.3}, "1", "4"))
    assert text == "314" and sure == pytest.approx(0.7, abs=0.01)


def test_a_full_stop_that_may_be_there_does_not():
    assert read(frames("3", "1", {".": 0.3})) == ("31", pytest.approx(1))


def test_how_an_amount_ends_does_not_either_but_how_a_sum_ends_does():
    assert read(frames("3", "1", {".": 0.3}, {"-": 0.9, "=": 0.05})) == ("31-", pytest.approx(1))
    assert read(frames("3", "1", {"-": 0.3, "1": 0.3}))[1] < 0.8
    assert read(frames("3", "+", "1", {"=": 0.7}))[1] < 0.8


def test_views_outvote_each_other():
    wrong, right = frames({"1": 0.6, "7": 0.4}), frames({"1": 0.1, "7": 0.9})
    assert read(wrong)[0] == "1" and read(wrong, right)[0] == "7"


def test_a_judge_overturns_a_close_reading():
    def dislikes_dashes(before, own, after):
        return 0.1 if own[0].text == "-" else 1

    found = decode([frames("1", {"-": 0.7, "=": 0.3}, "1")], Calibration(), dislikes_dashes)
    assert [each.text for each in found] == ["1", "=", "1"]


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("12   34", "12 34"),
        ("1   2   3", "1 2 3"),
        ("12   +   34   =", "12+34="),
        ("12   -34", "12 -34"),
        ("5.23   21.95", "5.23 21.95"),
        ("3 . 14", "3.14"),
        ("? 7", "? 7"),
    ],
)
def test_spaces(written, text):
    symbols = written.replace(" ", "")
    boxes = [Box(0.6 * k, 0, 0.6 * k + 0.5, 1) for k, each in enumerate(written) if each != " "]
    gaps = spaces(symbols, boxes)
    assert "".join(" " * (gap > 1) + each for gap, each in zip(gaps, symbols, strict=True)) == text
