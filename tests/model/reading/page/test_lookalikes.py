import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from inkprop.model.ink.box import Box
from inkprop.model.reading.answer import Line, Number, Symbol
from inkprop.model.reading.page.lookalikes import compared

BOX = Box(0, 0, 30, 40)


def blurred(digit, shift):
    picture = Image.new("L", (30, 40), 255)
    ImageDraw.Draw(picture).text((13 + shift, 20), digit, 0, ImageFont.load_default(30), "mm")
    return np.asarray(picture.filter(ImageFilter.GaussianBlur(2)))


def reading(belief):
    text = max(belief, key=belief.get)
    symbol = Symbol(text, belief[text], BOX, belief=belief)
    return Line((Number((symbol,), belief[text], BOX),), belief[text])


def revised(others, shown, belief):
    """The last cell of a table, whose other cells were read correctly."""
    lines = [reading({digit: 1.0}) for digit in others] + [reading(belief)]
    crops = [blurred(digit, k % 4) for k, digit in enumerate(others + shown)]
    *same, last = compared(lines, crops)
    assert same == lines[:-1]
    return last.text, last.numbers[0].unsure


@pytest.mark.parametrize("digit", "689")
def test_a_blurred_digit_takes_the_name_of_its_lookalike_and_is_unsure(digit):
    assert revised("0689" * 2, digit, {"0": 0.8, digit: 0.2}) == (digit, True)


def test_a_digit_that_no_other_cell_holds_is_kept_if_it_is_clear():
    assert revised("0101" * 3, "5", {"5": 0.998, "0": 0.002}) == ("5", False)


def test_agreement_does_not_make_a_digit_sure():
    assert revised("0689" * 2, "6", {"6": 0.7, "0": 0.3}) == ("6", True)


def test_a_few_cells_are_no_evidence():
    assert revised("666", "6", {"0": 0.8, "6": 0.2}) == ("0", True)
