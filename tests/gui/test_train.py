import os

import numpy as np
import pytest
from PySide6.QtCore import Qt, QThread
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from inkprop.gui.state.model_list import DIVERGED, LIVE
from inkprop.model.library import models
from inkprop.model.nn.model_file import load_model
from inkprop.model.training.presets import preset

from driving import answer_dialog, choose, click, draw, retype
from inks import write


@pytest.fixture
def page(window, until):
    QTest.keyClick(window, Qt.Key.Key_2, Qt.KeyboardModifier.ControlModifier)
    until(window.train.controls.start.isEnabled)
    choose(window.train.setup.preset, "cnn-quick")
    return window.train


def plotted(page):
    curves = page.curves.accuracy.curves
    return sum(len(curve.xData) for curve in curves.values() if curve.xData is not None)


def step(window):
    return window.trainer.progress.history.step if window.trainer.progress else 0


def test_training_in_a_qthread_grows_the_plot_and_keeps_the_model(window, page, until, tmp_path):
    click(page.controls.step)
    assert isinstance(window.trainer.running, QThread)
    until(lambda: plotted(page))
    at_first = plotted(page)
    click(page.controls.start)
    until(lambda: not window.trainer.running and window.workspace.idle)
    entry = window.workspace.models.current
    until(lambda: plotted(page) > at_first and not page._replot.isActive())
    assert entry.is_saved
    assert entry.about.history.test_accuracy > 0.985
    assert f"Test accuracy {entry.about.outcome}" in page.controls.status.text()
    page.curves.save_png(tmp_path / "p.png")
    page.curves.save_csv(tmp_path / "p.csv")
    until(lambda: window.workspace.idle)
    assert QImage(str(tmp_path / "p.png")).width() > 400
    assert len((tmp_path / "p.csv").read_bytes().splitlines()) == 1 + len(entry.about.history.curve)


def test_step_change_draw_stop_and_resume(window, page, until):
    for count in (1, 2):
        click(page.controls.step)
        until(lambda count=count: step(window) == count)
    retype(page.controls.rate, "1e-2")
    click(page.controls.step)
    until(lambda: step(window) == 3 and page.curves.loss._marks)
    assert [caption for _, caption in page.curves.loss._marks] == ["rate 0.01"]
    window.turn_to(window.draw)
    draw(window.draw.board, write("3", 90, 90))
    until(lambda: window.draw.answer.text)
    assert window.workspace.models.current.key == LIVE
    QTest.keyClick(window, Qt.Key.Key_F5, Qt.KeyboardModifier.ShiftModifier)
    until(lambda: window.workspace.models.current.can_resume)
    assert window.workspace.models.current.about.history.step == 3
    window.model_actions.resume.trigger()
    until(lambda: not window.trainer.running and window.workspace.idle)
    (about,) = models.saved()[0].values()
    assert (about.history.finished, about.history.settings.rate) == (True, 0.01)
    until(lambda: window.draw.answer.text == "3")


def test_closing_in_mid_run_keeps_the_run_and_the_settings(window, page, until, open_window):
    page.setup.form.epochs.setValue(500)
    click(page.controls.start)
    until(lambda: step(window))
    assert window.close()
    again = open_window()
    until(lambda: again.workspace.idle)
    assert [entry.can_resume for entry in again.workspace.models.entries.values()] == [
        False,
        False,
        True,
    ]
    assert (again.train.setup.preset.currentText(), again.train.setup.form.epochs.value()) == (
        "cnn-quick",
        500,
    )


def test_a_run_that_cannot_be_saved_stays_in_the_window(window, page, until, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    click(page.controls.step)
    until(lambda: step(window))
    assert not window.close()
    until(lambda: window.banner.problems)
    assert "No space left" in window.banner.problems[0]
    assert window.workspace.models.current.whole().optimiser_memory is not None
    assert not window.close()
    answer_dialog("Quit")
    assert window.isHidden()


def test_divergence_is_explained_and_keeps_no_model(window, page, until):
    page.setup.form.rate.setValue(1e6)
    click(page.controls.start)
    until(lambda: not window.trainer.running and window.workspace.idle)
    assert "learning rate" in window.banner.problems[0]
    assert list(window.workspace.models.entries) == ["cnn", "mlp", DIVERGED]
    assert models.saved() == ({}, [])


def test_the_layer_editor_explains_a_fault_beside_its_layer(page):
    click(page.setup.more)
    editor = page.setup.form.layers
    retype(editor.line, "conv4x5 pool30 dense10")
    assert (editor.table.item(0, 1).text(), editor.table.item(0, 2).text()) == ("4×24×24", "104")
    assert "larger than its input" in editor.table.item(1, 1).text()
    assert not page.controls.start.isEnabled()
    editor.table.selectRow(1)
    click(editor.halve)
    assert (editor.line.text(), editor.summary.text()) == (
        "conv4x5 pool15 dense10",
        "154 parameters",
    )
    assert page.controls.start.isEnabled()
    click(editor.remove)
    assert editor.line.text() == "conv4x5 dense10"


def test_edits_survive_new_data_while_the_rest_adapts(window, page, until, tmp_path):
    choose(page.setup.preset, "cnn")
    choose(page.setup.form.optimiser, "sgd")
    images = np.random.default_rng(0).integers(256, size=(40, 28, 28))
    np.savez(tmp_path / "d.npz", images=images, labels=np.arange(40) % 2)
    window.workspace.data.choose(str(tmp_path / "d.npz"))
    until(page.controls.start.isEnabled)
    expected = preset("cnn", window.workspace.data.dataset, optimiser="sgd")
    assert page.setup.form.settings() == expected
    assert (expected.augment, expected.weight_decay) == (0, 0)


def test_own_data_reaches_the_canvas(window, page, until, small, tmp_path):
    names = np.array(["<b>even", "奇数"])[small.train.labels % 2]
    np.savez(tmp_path / "d.npz", images=small.train.images, labels=names)
    window.workspace.data.choose(str(tmp_path / "d.npz"))
    until(page.controls.start.isEnabled)
    assert "奇数: " in page.setup.preview.accessibleDescription()
    click(page.controls.start)
    until(lambda: not window.trainer.running and window.workspace.idle)
    window.turn_to(window.draw)
    draw(window.draw.board, write("0", 90, 90))
    until(lambda: window.draw.answer.text == "<b>even")
    assert window.draw.opinions.bars.classes == ("<b>even", "奇数")


def test_rename_hide_save_and_delete(window, page, until, tmp_path):
    actions, workspace = window.model_actions, window.workspace
    assert not actions.delete.isEnabled()
    workspace.models.add(lambda: load_model("mlp"))
    until(lambda: workspace.idle and plotted(page))
    for action, answer in (
        (actions.rename, "<i>mine"),
        (actions.save, tmp_path / "copy.safetensors"),
        (actions.export, tmp_path / "copy.onnx"),
        (actions.delete, "Cancel"),
    ):
        action.trigger()
        answer_dialog(answer)
        until(lambda: workspace.idle)
    assert (
        load_model(tmp_path / "copy.safetensors").name
        == page.runs.table.item(0, 0).text()
        == "<i>mine"
    )
    assert (tmp_path / "copy.onnx").exists()
    page.runs.table.setCurrentCell(0, 0)
    QTest.keyClick(page.runs.table, Qt.Key.Key_Space)
    until(lambda: not plotted(page))
    actions.delete.trigger()
    answer_dialog("Delete")
    until(lambda: workspace.idle)
    assert (workspace.models.current.key, models.saved()) == ("cnn", ({}, []))


def test_an_experiment_draws_its_trials_and_their_mean(page, until):
    page.setCurrentWidget(panel := page.experiments)
    panel.trials.setValue(1)
    click(panel.starters["learning-rates"])
    click(panel.starters["frozen-filters"])
    until(lambda: not panel.running and not panel._timer.isActive())
    assert set(panel.plot.curves) == {"frozen", "learned", ("frozen", 0), ("learned", 0)}
    assert len(panel.plot.curves["learned"].yData) == 101
