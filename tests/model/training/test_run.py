from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from inkprop.model.data.dataset import Samples
from inkprop.model.data.line_set import LineSet
from inkprop.model.data.mnist import mnist
from inkprop.model.errors import InkpropError
from inkprop.model.nn.model_file import load_model, save_model
from inkprop.model.nn.settings import Settings
from inkprop.model.training.divergence import Diverged
from inkprop.model.training.evaluation import evaluate, score
from inkprop.model.training.presets import PRESETS, preset
from inkprop.model.training.progress import Event
from inkprop.model.training.run import Run
from inkprop.model.training.training_data import shifted

from inks import write

TINY_LINES = Settings("pool4 conv8x8x3 relu conv25x1 ctc", batch_size=8, samples=48, validation=0)
EVERYTHING = Settings(
    "conv8x5 pool2 norm relu conv8x3 pool2 relu drop10 dense10",
    epochs=2,
    rate=0.02,
    weight_decay=0.1,
    augment=1,
    styles=0.2,
)


def advance(run, step):
    with closing(run.progress()) as steps:
        next(progress for progress in steps if progress.history.step >= step)


def weights(model):
    return {name: tensor.tobytes() for name, tensor in model.network.tensors().items()}


@pytest.mark.parametrize(("name", "floor"), [("cnn", 0.995), ("mlp", 0.992)])
def test_shipped_models_are_good_and_come_from_their_presets(name, floor):
    model = load_model(name)
    assert model.history.settings == preset(f"{name}-best")
    assert mnist().matches(model.history.fingerprint)
    assert evaluate(model).accuracy >= floor


@pytest.mark.parametrize("name", [name for name in PRESETS if not name.endswith(("lines", "best"))])
def test_every_preset_learns(name, small):
    settings = preset(name, epochs=1 if "cnn" in name else 2, batch_size=16, validation=0)
    assert Run(settings, small).finish().history.test_accuracy > 0.5


def test_batch_normalisation_learns_from_one_sample_at_a_time(small):
    model = Run(Settings("dense30 norm relu dense10", batch_size=1), small).finish()
    assert model.history.test_accuracy > 0.7


def without_times(history):
    return [replace(point, seconds=0) for point in history.curve]


@pytest.mark.parametrize(
    "settings", [EVERYTHING, replace(EVERYTHING, fine_tuning=True, validation=40, samples=900)]
)
def test_a_stopped_run_resumes_to_the_same_weights_and_curve(settings, small, tmp_path):
    settings = replace(settings, batch_size=40, epochs=1)
    unbroken = Run(settings, small).finish()
    advance(run := Run(settings, small), 24)
    save_model(run.model(), tmp_path / "m")
    resumed = Run.resume(load_model(tmp_path / "m"), small).finish()
    assert weights(resumed) == weights(unbroken)
    assert without_times(resumed.history) == without_times(unbroken.history)
    assert resumed.history.samples == unbroken.history.samples


def test_another_seed_gives_other_weights(small):
    first, second = (Run(Settings("dense10", seed=seed), small).finish() for seed in (0, 1))
    assert weights(first) != weights(second)


def test_a_line_network_trains_and_resumes_with_the_users_lines(tmp_path):
    lines = LineSet(str(tmp_path / "mine"), [write("12"), write("7")], ["12", "7"])
    advance(run := Run(TINY_LINES, lines), 2)
    save_model(run.model(), tmp_path / "m")
    stopped = load_model(tmp_path / "m")
    assert weights(Run.resume(stopped, lines).finish()) == weights(run.finish())
    assert (run.history.steps, stopped.preparation) == (6, "line")
    with pytest.raises(InkpropError, match="not the data"):
        Run.resume(stopped, replace(lines, texts=["12", "1"]))


def test_resuming_needs_the_same_images_and_class_names(small):
    advance(run := Run(Settings("dense10"), small), 1)
    images = small.train.images.copy()
    images[701, 14, 14] ^= 1
    for other in (
        replace(small, train=Samples(images, small.train.labels)),
        replace(small, classes=tuple("abcdefghij")),
    ):
        with pytest.raises(InkpropError, match="not the data"):
            Run.resume(run.model(), other)


def test_a_finished_model_takes_more_epochs_with_a_new_schedule(small):
    short = Run(Settings("dense10"), small, "short").finish()
    with pytest.raises(InkpropError, match="more epochs"):
        Run.resume(short, small)
    longer = Run.resume(short, small, epochs=4).finish()
    history, had = longer.history, short.history.steps
    assert (longer.name, history.steps) == ("short, +3 epochs", 4 * had)
    assert history.curve[: len(short.history.curve)] == short.history.curve
    assert history.rate_at(had) < history.rate_at(had + 5) > history.rate_at(4 * had - 1)
    assert history.test_accuracy > short.history.test_accuracy


def test_each_record_says_what_it_is(small):
    records = list(Run(Settings("dense10", 5), small).progress())
    assert [p.history.step for p in records if p.event == Event.STEP] == list(range(1, 46))
    assert tuple(p.point for p in records if p.point) == records[-1].history.curve
    assert [p.event for p in records if p.history.test_accuracy] == [Event.END]


def test_few_samples_come_from_every_class_and_leave_validation_whole(small):
    whole, few = (Run(Settings("dense10", samples=n), small).data for n in (None, 30))
    assert np.array_equal(whole.validation[0].images, few.validation[0].images)
    batches = few.batches(0)
    first, second = next(batches), next(batches)
    assert sorted(map(bytes, first.images)) == sorted(map(bytes, second.images))
    assert set(np.bincount(first.labels, minlength=10)) <= {2, 3, 4}
    assert not set(map(bytes, first.images)) & set(map(bytes, few.validation[0].images))


def test_a_shift_moves_what_is_measured_but_not_what_is_learned(small):
    dot = np.zeros((4, 9, 9), np.uint8)
    dot[:, 4, 4] = 1
    moved = np.argwhere(shifted(Samples(dot, np.zeros(4, int)), 2).images)[:, 1:]
    assert moved.tolist() == [[4, 6], [6, 4], [4, 2], [2, 4]]
    plain, hard = (Run(Settings("dense10", 4, rate=0.02, shift=n), small).finish() for n in (0, 4))
    assert weights(plain) == weights(hard)
    assert hard.history.test_accuracy < plain.history.test_accuracy - 0.3


def test_a_model_of_shuffled_pixels_shuffles_what_it_is_shown_later(small, tmp_path):
    model = Run(Settings("dense10", 4, rate=0.02, shuffle_pixels=True), small).finish()
    save_model(model, tmp_path / "m")
    assert evaluate(load_model(tmp_path / "m"), small).accuracy == model.history.test_accuracy > 0.7


def test_the_test_set_has_no_say_and_validation_is_not_trained_on(small):
    settings = Settings("dense10", epochs=2)
    run = Run(settings, small)
    assert weights(run.finish()) == weights(
        Run(settings, replace(small, test=small.test[:5])).finish()
    )
    assert run.history.samples == 2 * (len(small.train) - run.history.validation_count)


def test_freezing_and_a_new_rate_take_effect_in_mid_run(small):
    advance(run := Run(EVERYTHING, small), 3)
    run.change(rate=0.001, frozen=True)
    before, after = weights(run.model()), weights(run.finish())
    assert [name for name in before if before[name] != after[name]] == ["9.W", "9.b"]
    assert [(c.step, c.text) for c in run.history.changes] == [(3, "rate 0.001"), (3, "frozen")]


@pytest.mark.parametrize(("optimiser", "rate"), [("sgd", 1e9), ("momentum", 50), ("adam", 100)])
def test_divergence_names_its_step_and_its_cause_and_keeps_the_curve(small, optimiser, rate):
    run = Run(Settings("dense50 relu dense10", 3, rate=rate, optimiser=optimiser), small)
    with pytest.raises(Diverged, match="learning rate") as caught:
        run.finish()
    history = run.history
    first = next(p for p in history.curve if max(p.loss, p.validation_loss) > 7)
    assert f"at step {first.step}:" in str(caught.value)
    assert (history.diverged, history.curve[-1].step) == (True, history.step)


def test_evaluation_adds_up(small):
    evaluation = score(Run(Settings("dense10"), small).finish().network, small.test)
    confusion, mistakes = evaluation.confusion(), evaluation.mistakes()
    assert confusion.total() == 300
    assert sum(confusion[k, k] for k in range(10)) == 300 - len(mistakes)
    assert (np.diff(evaluation.confidences[mistakes]) <= 0).all()
