import re

import numpy as np
import pytest

from inkprop.model.formats import DIGITS
from inkprop.model.inspection.trace import Trace
from inkprop.model.inspection.walkthrough import walk
from inkprop.model.nn.settings import Settings
from inkprop.model.training.run import Run

NETWORKS = [
    "pad1 conv8x3 relu pool2 norm conv4x3 pool3 drop10 dense8 norm relu dense10",
    "dense20 sigmoid dense10 sigmoid",
]


@pytest.fixture(scope="module", params=NETWORKS)
def trace(request, small):
    network = Run(Settings(request.param, batch_size=32), small).finish().network
    return Trace(network, small.test.images[0], label=7)


def test_the_arithmetic_on_show_is_true(trace):
    checked = 0
    for step in walk(trace, DIGITS, 0.01):
        text = re.sub(r" \[(bias|[\d,]+ more)\]|   \(the weight.*", "", step.working.numbers)
        text = text.replace("−", "-").replace("×", "*").replace("e^", f"{np.e}**")
        *_, left, right = ["", *text.split(" = ")]
        if re.fullmatch(r"(max)?[-+*/(), .e\d]+", left):
            assert eval(left) == pytest.approx(float(right), rel=0.01, abs=1e-4), step.title
            checked += 1
    assert checked >= 2 * len(trace.network.layers) - 3


def test_the_walk_goes_forward_then_backward_and_lowers_the_loss(trace):
    titles = [step.title for step in walk(trace, DIGITS, 0.01)]
    assert titles.index("The loss") == len(trace.network.layers) + 1
    assert titles[-2].startswith("The gradient of")
    assert trace.after_step(0.001).loss < trace.loss


def test_backpropagation_agrees_with_the_numerical_derivative(trace):
    for index, layer in enumerate(trace.network.layers):
        for name, gradient in layer.grads.items():
            check = trace.check(index, name, int(np.abs(gradient).argmax()))
            assert check.backpropagated == pytest.approx(check.numerical, rel=1e-4, abs=1e-8)


def test_a_unit_depends_on_no_pixel_outside_its_receptive_field(trace):
    noise = np.random.default_rng(0).integers(256, size=(28, 28), dtype=np.uint8)
    areas = []
    for layer, values in enumerate(trace.values[1:]):
        unit = values.size * 2 // 5
        top, left, bottom, right = trace.receptive_field(layer, unit)
        image = noise.copy()
        image[top:bottom, left:right] = trace.image[top:bottom, left:right]
        changed = Trace(trace.network, image).values[layer + 1]
        assert changed.flat[unit] == pytest.approx(values.flat[unit], abs=1e-9)
        areas.append((bottom - top) * (right - left))
    assert areas[0] <= 1 < areas[-1] == 784


def test_only_ink_is_evidence(trace):
    assert trace.evidence.any()
    assert not trace.evidence[trace.image == 0].any()
