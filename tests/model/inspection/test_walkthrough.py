import math
import re
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inkprop.model.inspection import tiny
from inkprop.model.inspection.fooling import push
from inkprop.model.inspection.inspection import Subject, inspect
from inkprop.model.inspection.trace import Quantity, Trace, Weight, strongest
from inkprop.model.inspection.walkthrough import Phase
from inkprop.model.inspection.workings import explain
from inkprop.model.nn.model import Model
from inkprop.model.nn.model_file import load_model

from gradients import random_network

NETWORKS = [
    "pad1 conv4x3x2 relu pool2 norm conv4x3 avgpool3x2 leaky10 drop10 dense8 norm tanh dense10",
    "shuffle dense20 sigmoid dense10 sigmoid",
]


@pytest.fixture(scope="module", params=NETWORKS)
def case(request, small):
    return Model(random_network(request.param)), small.test.images[0], "7"


@pytest.fixture(scope="module")
def trace(case):
    return inspect(*case).trace


def inspections(model, image, label):
    """For the weight with the largest gradient in each layer."""
    first = inspect(model, image, label)
    for index, layer in enumerate(first.trace.layers):
        if layer.params:
            weight = Weight(index, strongest(first.trace.array(index, Quantity.WEIGHT_GRADIENT)))
            yield inspect(model, image, label, Subject(first.network, weight))


def arithmetic_holds(numbers):
    """Works out the expression before the last equals sign. None if there is none."""
    text = re.sub(r"[⟦⟧⟪⟫]| \[[^\]]*\]", "", numbers).replace("−", "-").replace("×", "*")
    text = re.sub(r"(\S*)·10\^\{(\S+?)\}", r"\1e\2", text).replace("½", "0.5")
    text = re.sub(r"ln (\S+)", r"log(\1)", text.replace("^{", "**(").replace("}", ")"))
    *_, left, right = ["", *re.split(" [=≈←] ", text)]
    if not re.fullmatch(r"(max|tanh|-log)?[-+*/(), .e\d]+", left):
        return None
    # Each number has four digits, so a sum is only as exact as its largest terms.
    found, size = (eval(e, vars(math).copy()) for e in (left, re.sub("(?<!e)-", "+", left)))
    return found == pytest.approx(float(right), rel=0.003, abs=1e-3 * abs(size))


def test_the_arithmetic_on_show_is_true(case):
    for inspection in inspections(*case):
        lines = [line.numbers for step in inspection.walk.steps for line in step.workings]
        assert [line for line in lines if arithmetic_holds(line) is False] == []
        assert sum(arithmetic_holds(line) is None for line in lines) == 3  # w, ∂L/∂w, and L after


def test_each_line_uses_the_number_that_the_last_one_produced(case):
    for inspection in inspections(*case):
        steps = inspection.walk.steps
        lines = [line.numbers for step in steps[:-2] for line in step.workings][1:]
        for before, line in pairwise(lines):
            (used,) = set(re.findall("⟦(.*?)⟧", line))
            if not line.startswith("∂L/∂z"):  # it uses z or p, which the loss has just used too
                assert f"⟪{used}⟫" in before


def test_the_chain_ends_at_the_numerical_derivative(case):
    for inspection in inspections(*case):
        walk = inspection.walk
        assert [link.above for link in walk.chain[1:]] == [link.below for link in walk.chain[:-1]]
        assert (walk.chain[0].above, walk.chain[-1].below) == ("L", "w")
        assert math.prod(link.value for link in walk.chain) != 0
        assert walk.gradient == pytest.approx(walk.numerical, rel=1e-4)
        assert "The two agree" in walk.steps[-2].sentence
        assert inspection.trace.after_step(1e-4)[0] < inspection.trace.loss
    assert walk.other_paths == 0  # a weight of the last layer lies on only one path


def test_the_tiny_network_worked_by_hand():
    inspection = inspect(tiny.tiny_model(), tiny.IMAGE, tiny.LABEL)
    walk, p = inspection.walk, 1 / (1 + math.exp(1.055 - 0.135))
    values = [column.values.tolist() for column in inspection.columns]
    expected = [[0.8, 0.6, 0.2, 0], [0.65, 0.54], [0.65, 0.54], [0.135, 1.055], [-math.log(p)]]
    assert values == [pytest.approx(each) for each in expected]
    assert [link.value for link in walk.chain] == pytest.approx([p - 1, -1, 1, 0.8])
    assert walk.other_paths == pytest.approx((1 - p) * 2 * 0.8)
    assert "multiply to 0.572. All other paths from w to L add 1.144." in walk.steps[-3].sentence
    assert not any("more terms" in line.numbers for step in walk.steps for line in step.workings)


def test_a_small_cnn_takes_few_steps_and_shows_its_products(small):
    text = "conv8x5 pool2 relu conv32x5 pool2 norm relu dense128 norm relu dense10"
    inspection = inspect(Model(random_network(text)), small.test.images[1])
    walk, trace = inspection.walk, inspection.trace
    assert len(walk.steps) <= 14
    assert [step.phase.value for step in walk.steps] == sorted(s.phase.value for s in walk.steps)
    first, second, last = filter(None, inspection.products)
    bias = trace.layers[0].params["b"][walk.path.units[1] // 24**2]
    assert first.total + bias == pytest.approx(trace.values[1].flat[walk.path.units[1]])
    assert first.grids[1][first.cell] == trace.value_and_gradient(walk.path.weight)[0]
    assert second.grids[0][second.cell] == trace.values[3].flat[walk.path.units[3]]
    assert last.total == pytest.approx(walk.gradient)
    assert walk.steps[-1].phase is Phase.UPDATE


@settings(max_examples=15)
@given(st.data())
def test_any_number_is_explained_and_any_weight_followed(case, trace, data):
    layer = data.draw(st.integers(-1, len(trace.layers) - 1))
    owns = layer >= 0 and bool(trace.layers[layer].params)
    quantity = data.draw(st.sampled_from([q for q in Quantity if owns or not q.is_of_weights]))
    element = data.draw(st.integers(0, trace.array(layer, quantity).size - 1))
    assert arithmetic_holds(explain(trace, layer, quantity, element).numbers) is not False
    if quantity.is_of_weights:
        subject = Subject((trace.network.text, 28), Weight(layer, element))
        steps = inspect(*case, subject).walk.steps
        assert False not in [arithmetic_holds(w.numbers) for s in steps for w in s.workings]


@pytest.mark.parametrize("weight", [0, 1e30, np.nan])
def test_a_dead_or_diverged_network_can_be_inspected(case, weight):
    model, image, label = case
    network = model.network.copy()
    network.parameters[...] = weight
    assert inspect(Model(network), image, label).walk.steps[-1].phase is Phase.UPDATE
    assert push(network, image, 3)[0].largest_change == 0


def test_a_unit_depends_on_no_pixel_outside_its_receptive_field(trace):
    noise = np.random.default_rng(0).integers(256, size=(28, 28), dtype=np.uint8)
    areas = []
    for layer, values in enumerate(trace.values):
        unit = values.size * 2 // 5
        top, left, bottom, right = trace.receptive_field(layer - 1, unit)
        image = noise.copy()
        image[top:bottom, left:right] = trace.image[top:bottom, left:right]
        changed = Trace(trace.network, image).values[layer]
        assert changed.flat[unit] == pytest.approx(values.flat[unit], abs=1e-9)
        areas.append((bottom - top) * (right - left))
    assert areas[0] == 1 < areas[-1] == 784


def test_only_ink_is_evidence(trace):
    assert trace.evidence.any()
    assert not trace.evidence[trace.image == 0].any()


def test_a_small_push_fools_a_good_network(small):
    network, image, label = load_model("mlp").network, small.test.images[0], small.test.labels[0]
    pushes = push(network, image, wanted := (label + 1) % 10)
    assert pushes[0].answer == label
    assert network.probabilities(pushes[-1].image[None]).argmax() == wanted
    assert pushes[-1].largest_change < len(pushes) < 80
