import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkprop.model.errors import InkpropError
from inkprop.model.nn import layer_text
from inkprop.model.nn.network import Network


@pytest.mark.parametrize(
    ("text", "position", "reason"),
    [
        ("conv8x5 rleu dense10", 1, "no such layer"),
        ("conv8x29 dense10", 0, "larger than its input of 28×28"),
        ("pool9 pool4 dense10", 1, "larger than its input of 3×3"),
        ("dense1000000000 dense10", 0, "over the limit"),
        ("pad9999 dense10", 0, "over the limit"),
        ("dense0 dense10", 0, "at least 1"),
        ("dense20 conv3x3 dense10", 1, "before the first dense"),
        ("dense10 relu", 1, "ends in a dense layer"),
        ("conv8 dense10", 0, "write it like conv8x5"),
        ("relu2 dense10", 0, "write it like relu"),
        ("pool1x1 dense10", 0, "at least 2"),
        ("conv10x3 ctc", 1, "one row high, not 30"),
        ("conv10x32x1 relu ctc", 2, "convolution and ctc"),
        ("conv9x32x1 ctc", 0, "must be conv10x32x1"),
        ("drop100 dense10", 0, "below 100"),
        ("dense20 relu dense7", 2, "must be dense10"),
    ],
)
def test_an_impossible_network_names_the_layer_at_fault(text, position, reason):
    with pytest.raises(layer_text.LayerError, match=reason) as error:
        layer_text.parse(text, classes=10)
    assert error.value.position == position


def test_case_and_spacing_do_not_matter():
    assert Network(" Conv8X5,  POOL2\tdense10 ").text == "conv8x5 pool2 dense10"


def test_the_output_is_resized_before_a_sigmoid():
    assert layer_text.with_outputs("dense9 dense10 sigmoid", 3) == "dense9 dense3 sigmoid"


WORDS = st.from_regex(
    r"(conv[0-9]x|(avg)?pool|pad)[0-9](x[0-9])?|(dense|drop)[0-9]|relu|tanh|leaky|norm|ctc",
    fullmatch=True,
)


@given(st.lists(WORDS | st.text(max_size=5), max_size=4) | st.lists(WORDS, max_size=4))
def test_any_text_gives_a_working_network_or_a_one_line_message(words):
    try:
        network = Network(" ".join([*words, "dense3"]))
    except InkpropError as error:
        assert "\n" not in str(error)
    else:
        chances = network.probabilities(np.zeros((2, 28, 28), np.uint8))
        np.testing.assert_allclose(chances, np.full((2, 3), 1 / 3), rtol=1e-5)
