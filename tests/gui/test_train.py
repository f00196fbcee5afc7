import os
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QThread
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from inkprop.gui.state.model_list import DIVERGED, LIVE
from inkprop.model.library import models
from inkprop.model.nn.model_file import load_model
from inkprop.model.training.chart import COLOURS, Style
from inkprop.model.training.experiments.catalogue import EXPERIMENTS
from inkprop.model.training.presets import preset
from inkprop.model.training.run import Run
from inkprop.model.training.watching import recording

from driving import answer_dialog, choose, click, draw, retype
from inks import write

SHORT = {"layers": "dense16 relu dense10", "samples": 1280, "epochs": 3, "validation": 200}


@pytest.fixture
def page(window, until, monkeypatch):
    """With a short run planned, and small snapshots."""
    monkeypatch.setattr(recording, "_SAMPLES", 20)
    monkeypatch.setattr(recording, "MOST_SNAPSHOTS", 4)
    window.turn_to(window.train)
    until(window.train.controls.start.isEnabled)
    choose(window.train.setup.preset, "cnn-quick")
    for name, value in SHORT.items():
        window.trainer.plan.edit(name, value)
    return window.train


@pytest.fixture
def ended(window, until):
    return lambda: until(
        lambda: (
            not (window.trainer.running or window.train._replot.isActive())
            and window.workspace.idle
        )
    )


def plotted(page):
    """The steps of each validation curve."""
    series = page.views.curves.accuracy.chart.series
    return [each.x for each in series if each.style == Style.BOLD]


def step(window):
    return window.trainer.history.step if window.trainer.history else 0


def resume_buttons(page):
    return [b for b in page.findChildren(QPushButton) if b.isVisible() and b.text() == "Resume"]


def test_a_qthread_grows_the_plot_to_the_curve_of_any_other_run(
    window, page, until, ended, tmp_path
):
    accuracy = page.views.curves.accuracy
    assert (accuracy.hint.isVisible(), accuracy.chart.y_range) == (True, (0, 100))
    for count in (1, 2):
        click(page.controls.step)
        until(lambda count=count: plotted(page) == [tuple(range(1, count + 1))])
    assert isinstance(window.trainer.running, QThread)
    until(lambda: accuracy.width() > 1.5 * page.views.curves.loss.width())
    click(*resume_buttons(page))
    ended()
    entry = window.workspace.models.current
    direct = Run(preset("cnn-quick", **SHORT)).finish().history
    assert [replace(point, seconds=0) for point in entry.about.history.curve] == [
        replace(point, seconds=0) for point in direct.curve
    ]
    assert plotted(page) == [tuple(point.step for point in direct.curve)]
    assert (entry.is_saved, page.controls.figure.text()) == (True, direct.test_text)
    page.views.save_png(tmp_path / "p.png")
    page.views.save_csv(tmp_path / "p.csv")
    click(page.views.report)
    answer_dialog(tmp_path / "r.html")
    ended()
    assert QImage(str(tmp_path / "p.png")).width() > 400
    assert len((tmp_path / "p.csv").read_bytes().splitlines()) == 1 + len(direct.curve)
    assert "Worst mistakes" in (tmp_path / "r.html").read_text("utf-8")


def test_step_change_draw_stop_resume_and_more_epochs(window, page, until, ended):
    for count in (1, 2):
        click(page.controls.step)
        until(lambda count=count: step(window) == count)
    retype(page.controls.rate, "1e-2")
    click(page.controls.step)
    until(lambda: [mark[:2] for mark in page.views.curves.loss.chart.marks] == [(2, "rate 0.01")])
    window.turn_to(window.draw)
    draw(window.draw.board, write("3", 90, 90))
    until(lambda: window.draw.answer.text)
    assert window.workspace.models.current.key == LIVE
    QTest.keyClick(window, Qt.Key.Key_Period, Qt.KeyboardModifier.ControlModifier)
    until(lambda: window.workspace.models.current.can_resume)
    assert window.workspace.models.current.about.outcome == "stopped at step 3"
    window.turn_to(page)
    assert page.controls.rate.value() == 0.02
    click(*resume_buttons(page))
    ended()
    click(page.controls.go_on)
    QTest.keyClick(QApplication.activeModalWidget(), Qt.Key.Key_Return)
    ended()
    histories = [about.history for about in models.saved()[0].values()]
    assert [(h.step, h.steps, h.settings.rate) for h in histories] == [
        (30, 30, 0.01),
        (60, 60, 0.01),
    ]


def test_the_inside_views_follow_the_run_and_slide_back(window, page, until, ended):
    inside = page.views.inside
    click(page.views.tabs, page.views.tabs.tabRect(1).toRectF())
    click(page.controls.step)
    until(lambda: inside.timeline.step == 1 == inside.weights.snapshot.step)
    click(page.controls.start)
    ended()
    assert inside.weights.snapshot.step == 30
    QTest.keyClick(inside.timeline.slider, Qt.Key.Key_Home)
    assert inside.weights.snapshot.step == 0
    click(page.views.tabs, page.views.tabs.tabRect(2).toRectF())
    assert inside.gradients.chart.x_names == ("dense16", "dense10")
    assert (inside.gradients.chart.log, inside.timeline.step) == (True, 0)
    click(page.views.tabs, page.views.tabs.tabRect(3).toRectF())
    places = inside.map.positions()
    QTest.mouseMove(inside.map, QPoint(*map(round, places[7])))
    assert np.hypot(*(places[inside.map.pointed_at] - places[7])) < 2
    assert not inside.map.grab().isNull()
    window.workspace.models.select("mlp")
    until(lambda: "Earlier steps" in inside.note.text())


def test_closing_in_mid_run_keeps_the_run_and_the_settings(window, page, until, open_window):
    retype(page.setup.form.fields["epochs"], "50000")
    click(page.controls.start)
    until(lambda: step(window))
    assert window.close()
    again = open_window()
    until(lambda: again.workspace.idle)
    assert sum(entry.can_resume for entry in again.workspace.models.entries.values()) == 1
    assert again.train.setup.preset.currentText() == "cnn-quick"
    assert again.train.setup.form.fields["epochs"].value() == 50_000


def test_a_run_that_cannot_be_saved_stays_in_the_window(window, page, until, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    click(page.controls.step)
    until(lambda: step(window))
    monkeypatch.setattr(os, "fsync", full)
    assert not window.close()
    until(lambda: window.banner.problems)
    assert "No space left" in window.banner.problems[0]
    assert window.workspace.models.current.load_to_resume().optimiser_memory is not None
    assert not window.close()
    answer_dialog("Quit")
    assert window.isHidden()


def test_a_diverged_run_stays_in_the_table_and_its_message_goes(window, page, ended):
    retype(page.controls.rate, "1e6")
    click(page.controls.start)
    ended()
    assert "diverged at step 1" in page.controls.status.text()
    assert (models.saved(), window.workspace.models.current.key) == (({}, []), "cnn")
    retype(page.controls.rate, "0.01")
    click(page.controls.start)
    ended()
    assert "diverged" not in page.controls.status.text() + "".join(window.banner.problems)
    assert page.runs.table.item(1, 0).text().count("rate 1000000")
    assert page.runs.table.item(1, 1).text() == DIVERGED
    assert len(plotted(page)) == 2
    assert [page.runs.colour(entry) for entry in page.runs.ticked()] == list(COLOURS[:2])


def test_switches_and_a_rate_without_enter_reach_the_run(window, page, until):
    choose(page.setup.preset, "cnn")
    click(page.setup.more)
    for switch in (page.controls.frozen, page.setup.form.fields["shuffle_pixels"]):
        QTest.keyClick(switch, Qt.Key.Key_Space)
    page.controls.rate.selectAll()
    QTest.keyClicks(page.controls.rate, "0.5")
    QTest.keyClick(window, Qt.Key.Key_J, Qt.KeyboardModifier.ControlModifier)
    until(lambda: step(window))
    assert window.trainer.name == "cnn, rate 0.5, frozen, shuffle pixels"
    QTest.keyClick(page.controls.frozen, Qt.Key.Key_Space)
    click(page.controls.step)
    until(lambda: [change.text for change in window.trainer.history.changes] == ["unfrozen"])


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
    choose(page.setup.form.fields["optimiser"], "sgd")
    images = np.random.default_rng(0).integers(256, size=(40, 28, 28))
    np.savez(tmp_path / "d.npz", images=images, labels=np.arange(40) % 2)
    window.workspace.data.choose(str(tmp_path / "d.npz"))
    until(page.controls.start.isEnabled)
    expected = preset("cnn", window.workspace.data.dataset, optimiser="sgd")
    assert window.trainer.plan.settings == expected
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
    actions.restore.trigger()
    until(lambda: workspace.idle)
    assert workspace.models.current.about.name == "<i>mine"
    actions.restore.trigger()
    until(lambda: window.banner.problems == ["There is no deleted model to restore"])


def test_the_line_networks_accuracy_says_that_it_counts_whole_lines(window, page, until):
    window.workspace.models.select("lines")
    table = page.runs.table
    assert table.item(table.currentRow(), 2).text().endswith("% of whole lines")
    QTest.keyClick(table, Qt.Key.Key_Space)
    until(lambda: "whole generated lines" in page.views.curves.note.text())


def test_an_experiment_shows_its_view_and_opens_its_settings(window, page, until, monkeypatch):
    page.setCurrentWidget(panel := page.experiments)
    runs = EXPERIMENTS["vanishing-gradients"].runs
    for name, settings in runs.items():
        monkeypatch.setitem(runs, name, replace(settings, samples=128))
    click(panel.start)
    QTest.keyClick(panel.list, Qt.Key.Key_Down)
    assert not (panel.running or panel.answer.isVisible())
    assert (panel.method.isVisible(), "sigmoids" in panel.method.text()) == (True, True)
    click(panel.start)
    until(panel.answer.isVisible)
    gradients = panel.views.inside.gradients
    assert (gradients.isVisible(), [each.name for each in gradients.chart.series]) == (
        True,
        [*runs],
    )
    panel.vary.menu().actions()[0].trigger()
    until(page.controls.start.isEnabled)
    assert (page.setup.form.isVisible(), window.trainer.plan.settings) == (True, runs["sigmoid"])
