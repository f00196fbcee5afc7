import numpy as np
import pytest

from inkprop.model.data.formats.strokes_file import Drawing
from inkprop.model.nn.model_file import load_model
from inkprop.model.training.evaluation import score
from inkprop.model.training.experiments import EXPERIMENTS, Results, bands
from inkprop.model.training.teaching import labelled, teaching

from inks import LETTERS


def test_the_toy_task_has_a_band_for_each_class():
    samples = bands(150, 0.95, np.random.default_rng(0))
    assert set((samples.images / 255).flat) == {0, 0.5}
    lit = (samples.images[samples.labels == 1] > 0).mean(axis=(0, 2))
    np.testing.assert_allclose(lit, [0.05] * 4 + [0.95] * 4 + [0.05] * 4, atol=0.03)


def test_learned_filters_beat_frozen_ones():
    experiment = EXPERIMENTS["frozen-filters"]
    results = Results(experiment)
    for measurement in filter(None, experiment.measurements(2)):
        results.add(measurement)
    frozen, learned = results.mean("frozen"), results.mean("learned")
    assert len(frozen) == len(experiment.epochs) == 101
    assert frozen[0] == learned[0] == pytest.approx(1 / 3, abs=1e-12)
    assert 0.6 < frozen[40] < 0.9 < 0.97 < learned[40]
    assert frozen[100] > 0.93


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
    assert np.array_equal(model.network.parameters, original)
