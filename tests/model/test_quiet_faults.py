"""Mistakes that would still train to a good accuracy, so that no other test would notice them."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from inkprop.model.data import line_feed
from inkprop.model.data.dataset import Samples, hold_out
from inkprop.model.data.feed import Feed
from inkprop.model.library import checkpoint
from inkprop.model.nn.model import Model
from inkprop.model.nn.model_file import load_model
from inkprop.model.nn.settings import Schedule, Settings
from inkprop.model.training.evaluation import Evaluation
from inkprop.model.training.line_evaluation import LineEvaluation
from inkprop.model.training.run import Run
from inkprop.model.training.teaching import teaching

from gradients import random_network


def test_teaching_replays_every_digit_beside_the_users_samples(small):
    threes = small.train[small.train.labels == 3][:2]
    run = teaching(Model(random_network("dense10")), threes)
    labels = np.concatenate([batch.labels for batch in islice(run.data.batches(0), 10)])
    shares = np.bincount(labels[labels >= 0], minlength=10) / len(labels)
    assert 0.25 < shares[3] < 0.6
    assert shares.min() > 0.02


@pytest.mark.parametrize(
    ("schedule", "rates"),
    [
        (Schedule.CONSTANT, [2, 2, 2, 2, 2]),
        (Schedule.DECAY, [1.8, 1.4, 1, 0.6, 0.2]),
        (Schedule.ONE_CYCLE, [1, 1.75, 1.25, 0.75, 0.25]),
    ],
)
def test_each_schedule_has_its_shape(schedule, rates):
    settings = Settings("dense10", rate=2, schedule=schedule)
    assert [settings.rate_at(step, 5) for step in range(5)] == pytest.approx(rates)


def test_a_run_passes_its_weight_decay_on(small):
    settings = Settings("dense10", batch_size=600, optimiser="sgd", rate=0.1, validation=0)
    settings = replace(settings, schedule=Schedule.CONSTANT)
    corners = [
        Run(replace(settings, weight_decay=decay), small).finish().network.tensors()["1.W"][:, 0]
        for decay in (0, 0.5)
    ]
    # No digit has ink in the corner, so in the two steps nothing else moves those weights.
    np.testing.assert_allclose(corners[1], corners[0] * 0.95**2, rtol=1e-5)


@pytest.mark.parametrize("augment", [0, 1])
def test_each_epoch_has_a_new_order_and_is_distorted_if_asked(small, augment):
    numbered = Samples(small.train.images[:40], np.arange(40))
    first, second = islice(Feed(numbered, np.arange(40), 40, augment, 0, seed=0).batches(), 2)
    assert sorted(first.labels) == sorted(second.labels) == list(range(40))
    assert list(first.labels) != list(second.labels)
    unchanged = (first.images == numbered.images[first.labels]).all(axis=(1, 2))
    assert unchanged.mean() < 0.5 if augment else unchanged.all()


def test_labels_follow_the_names_of_a_models_classes(small):
    dataset = replace(small, classes=("b", "c", "a"))
    samples = Samples(small.train.images[:3], np.arange(3))
    assert dataset.labelled_as(("a", "b", "c", "d"), samples).labels.tolist() == [1, 2, 0]


def test_the_only_sample_of_a_class_is_never_held_out():
    labels = np.array([0] * 10 + [1] + [2] * 2)
    assert np.bincount(labels[hold_out(labels, 0.2)]).tolist() == [2, 0, 1]


def test_the_confusion_matrix_has_the_true_class_first(small):
    samples = Samples(small.train.images[:3], np.array([4, 4, 7]))
    evaluation = Evaluation(samples, np.array([9, 9, 7]), np.ones(3), 0.0, 10)
    assert evaluation.confusion() == {(4, 9): 2, (7, 7): 1}


def test_only_a_wrong_line_without_a_mark_is_wrong_in_silence():
    right, marked = np.array([[1, 0, 0, 0], [0, 0, 1, 1]], bool)
    evaluation = LineEvaluation([""] * 4, [1.0] * 4, right, marked)
    assert (evaluation.accuracy, evaluation.unsure, evaluation.silently_wrong) == (0.25, 0.5, 0.25)


def test_a_checkpoint_that_had_learned_is_not_replaced_by_guessing(small, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "CHECKPOINT_SECONDS", 0)
    run = Run(Settings("dense10", epochs=9, rate=0.01, schedule=Schedule.CONSTANT), small)
    saver = checkpoint.Checkpoint(run, path := tmp_path / "m.safetensors")
    for progress in run.progress():
        if progress.history.step == 10:
            saver.save_if_due()
        elif progress.history.step == 11:
            break
    run.network.parameters[...] = 0
    saver.save_if_due()
    assert load_model(path).history.step == 10


def test_a_line_network_never_sees_the_same_round_of_lines_twice(monkeypatch):
    monkeypatch.setattr(line_feed, "_ROUND", 4)
    first, second = islice(line_feed.LineFeed(None, 4, seed=0).batches(), 2)
    assert first.labels.tolist() != second.labels.tolist()
