from dataclasses import replace

from inkprop.model.ink.box import Box
from inkprop.model.reading.answer import Number, Symbol, Table
from inkprop.model.reading.page.context import in_context

TALL, SMALL = Box(0, 0, 10, 20), Box(0, 0, 4, 4)


def cell(text, sign=SMALL):
    return Number(tuple(Symbol(s, 1.0, TALL if s.isdigit() else sign) for s in text), 1.0, TALL)


def column(*cells):
    table = in_context(Table(tuple((each,) for each in cells), TALL))
    return [(each.text, each.unsure) for (each,) in table.rows]


def test_in_a_column_of_decimals_a_missing_or_misread_point_is_unsure():
    usual = [cell("1.25")] * 8
    heading, *_, empty, missing, misread, real = column(
        cell("1900"), *usual, cell(""), cell("125"), cell("1+25"), cell("1+25", TALL)
    )
    assert (heading, empty) == (("1900", False), ("", False))
    assert (missing, misread, real) == (("125", True), ("1.25", True), ("1+25", True))


def test_a_mixed_column_is_left_as_it_is():
    texts = ["1.5", "2", "3:15", "4.5", "12", "7", "8.25", "9"]
    assert column(*map(cell, texts)) == [(text, False) for text in texts]


def test_among_single_digits_a_doubtful_word_is_taken_for_a_digit():
    word = Number((Symbol("?", 0.6, TALL, second=("8", 0.3)),), 0.6, TALL)
    assert column(*[cell("1")] * 6, word)[-1] == ("8", True)
    assert column(*[cell("12")] * 6, word)[-1] == ("?", True)


def test_among_single_digits_a_stray_sign_is_dropped_and_a_minus_is_kept():
    stray, minus, sure = (
        replace(cell(t), confidence=c) for t, c in (("8=", 0.6), ("-8", 0.6), ("8=", 1))
    )
    found = column(*[cell("1")] * 9, stray, minus, sure)[-3:]
    assert found == [("8", True), ("-8", True), ("8=", False)]


def test_an_unsure_number_gets_its_columns_point_only_at_its_widest_gap():
    def spaced(*lefts):
        symbols = (Symbol(s, 1.0, Box(x, 0, x + 10, 20)) for s, x in zip("125", lefts, strict=True))
        return Number(tuple(symbols), 0.7, TALL)

    found = column(*[cell("4.75")] * 8, spaced(0, 20, 32), spaced(0, 12, 32))[-2:]
    assert found == [("1.25", True), ("125", True)]


def test_a_number_among_headings_or_names_is_unsure():
    assert column(*map(cell, "7???5"))[::4] == [("7", False), ("5", True)]
    assert column(*map(cell, "7???5555"))[-1] == ("5", False)
    headings, values = in_context(Table((tuple(map(cell, "???3")),) * 2, TALL)).rows
    assert (headings[-1].unsure, values[-1].unsure) == (True, False)
