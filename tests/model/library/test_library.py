import shutil
from contextlib import closing
from pathlib import Path

import pytest

from inkprop.model.errors import InkpropError
from inkprop.model.library import checkpoint, models, samples
from inkprop.model.nn.model_file import load_model
from inkprop.model.nn.settings import Settings
from inkprop.model.training.run import Run

FIXTURES = Path(__file__).parents[2] / "fixtures"


def test_samples_of_format_version_1_open(home):
    (home / "samples").mkdir(parents=True)
    shutil.copy(FIXTURES / "sample-v1.jsonl", home / "samples")
    (home / "samples" / "broken.jsonl").write_text("{")
    found, problems = samples.saved()
    (drawing,) = found.values()
    assert (drawing.label, drawing.strokes[1].tolist()) == ("7", [[15, 52], [68, 50.5]])
    assert ["broken.jsonl" in problem for problem in problems] == [True]


def test_models_of_one_name_do_not_collide_and_a_damaged_one_stays():
    model = load_model(FIXTURES / "model-v1.safetensors")
    first, second, damaged = (models.add(model) for _ in range(3))
    damaged.write_bytes(b"junk")
    models.rename(second, "../<b>other")
    found, problems = models.saved()
    assert {path: about.name for path, about in found.items()} == {
        first: "Tiny ✓",
        second: "../<b>other",
    }
    assert damaged.name in problems[0]
    assert damaged.read_bytes() == b"junk"
    assert load_model(second).optimiser_memory is not None


def test_checkpoints_never_replace_another_model(small, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "CHECKPOINT_SECONDS", 0)
    (out := tmp_path / "m.safetensors").write_bytes(b"a good model")
    run = Run(Settings("dense10"), small)
    guard = checkpoint.Checkpoint(run, out)
    with closing(run.progress()) as steps:
        next(steps)
    guard.save_if_due()
    assert out.read_bytes() == b"a good model"
    assert load_model(tmp_path / "m.unfinished1.safetensors").history.step == 1
    run.finish()
    assert load_model(guard.save()).history.finished
    assert list(tmp_path.iterdir()) == [out]


def test_a_run_whose_folder_vanished_is_kept_in_the_list(small, tmp_path):
    (tmp_path / "gone").mkdir()
    guard = checkpoint.Checkpoint(run := Run(Settings("dense10"), small), tmp_path / "gone" / "m")
    run.finish()
    (tmp_path / "gone").rmdir()
    with pytest.raises(InkpropError, match="instead"):
        guard.save()
    assert len(models.saved()[0]) == 1


def stopped_at(step, run):
    with closing(run.progress()) as steps:
        next(progress for progress in steps if progress.history.step >= step)
    return run


def test_a_run_that_collapsed_does_not_replace_its_better_self(small):
    path = checkpoint.Checkpoint(
        stopped_at(20, Run(Settings("dense10", 9, rate=0.02), small))
    ).save()
    good, run = path.read_bytes(), Run.resume(load_model(path), small)
    guard = checkpoint.Checkpoint(run, resumed=path)
    run.network.parameters[...] = 0
    with pytest.raises(InkpropError, match="guessing"):
        guard.save()
    assert path.read_bytes() == good


def test_two_copies_that_resume_one_run_keep_both_results(small):
    path = checkpoint.Checkpoint(
        stopped_at(20, Run(Settings("dense10", 9, rate=0.02), small))
    ).save()
    first, second = (Run.resume(load_model(path), small) for _ in range(2))
    guards = [checkpoint.Checkpoint(run, resumed=path) for run in (first, second)]
    first.finish()
    stopped_at(25, second)
    assert [load_model(guard.save()).history.finished for guard in guards] == [True, False]
    assert load_model(path).history.finished
