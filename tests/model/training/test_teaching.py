import numpy as np
import pytest

from inkprop.model.data.formats.strokes_file import Drawing
from inkprop.model.nn.model_file import load_model
from inkprop.model.reading.reader import Reader
from inkprop.model.training.evaluation import score
from inkprop.model.training.teaching import labelled, teaching

from inks import LETTERS


@pytest.mark.parametrize("name", ["cnn", "mlp"])
def test_teaching_learns_an_odd_form_without_forgetting(name, small):
    model, rng = load_model(name), np.random.default_rng(0)
    odd = [
        [np.array(s) + rng.normal(size=(len(s), 2)) * 3 for s in LETTERS["X"]] for _ in range(13)
    ]
    samples = labelled([Drawing(strokes, "3") for strokes in odd], model.classes)
    original = model.network.parameters.copy()
    taught = teaching(model, samples[:3]).finish()
    assert score(taught.network, samples[3:]).accuracy >= 0.9
    assert (
        score(taught.network, small.test).accuracy
        >= score(model.network, small.test).accuracy - 0.01
    )
    assert Reader(taught).read_strokes(odd[5]).text == "3"
    assert np.array_equal(model.network.parameters, original)
