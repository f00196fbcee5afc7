import numpy as np
import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtTest import QTest

from inkprop.gui.data.selections import Selection
from inkprop.model.data.formats.strokes_file import Drawing
from inkprop.model.library import cells, samples

from driving import CTRL, answer_dialog, choose, click
from inks import picture_of, write


def test_from_a_confusion_cell_to_inspect(window, until):
    window.workspace.models.select("mlp")
    window.turn_to(page := window.data)
    until(lambda: page.evaluation)
    assert page.thumbnails.count == 10_000
    (truth, answer), count = page.evaluation.confusion().most_common()[10]
    cell = page.confusion.visualRect(page.confusion.model().index(truth, answer))
    click(page.confusion.viewport(), QRectF(cell))
    assert page.thumbnails.count == count
    click(page.thumbnails.viewport(), page.thumbnails.place_of(0))
    until(lambda: window.inspect.inspection)
    trace = window.inspect.inspection.trace
    assert (trace.label, trace.answer) == (truth, answer)


def test_browsing_filters_and_previews(window, until):
    window.workspace.models.select("mlp")
    window.turn_to(page := window.data)
    choose(page.selection, Selection.TRAIN)
    until(lambda: page.thumbnails.count == 60_000)
    choose(page.filter, "1")
    assert page.thumbnails.count == 6742
    choose(page.filter, "All classes")
    for selection in (Selection.DISTORTED, Selection.GENERATED):
        choose(page.selection, selection)
        until(lambda: window.workspace.idle)
        assert (page.view.selection, page.thumbnails.count) == (selection, 400)
        window.grab()


@pytest.mark.parametrize(
    ("selection", "label"), [(Selection.OWN, "7"), (Selection.OWN_LINES, "1.0")]
)
def test_own_samples_are_relabelled_and_deleted_with_undo(window, until, selection, label):
    def labels():
        until(lambda: window.workspace.idle)
        return [drawing.label for drawing in samples.saved(selection.own_kind)[0].values()]

    for digit in "12":
        path = samples.new_path(selection.own_kind)
        window.workspace.samples.store(path, Drawing(write(digit), digit))
    page = window.data
    choose(page.selection, selection)
    window.turn_to(page)
    until(lambda: page.thumbnails.count == 2 and window.workspace.idle)
    QTest.keyClick(page.thumbnails, Qt.Key.Key_Backspace)
    assert labels() == ["2"]
    QTest.keyClick(page.thumbnails, Qt.Key.Key_Z, CTRL)
    assert labels() == ["1", "2"]
    click(page.own_tools.relabel)
    answer_dialog(label)
    assert labels() == [label, "2"]
    click(page.own_tools.undo)
    assert labels() == ["1", "2"]


def test_checked_cells_are_shown_relabelled_and_deleted_with_undo(home, open_window, until):
    def stored():
        until(lambda: window.workspace.idle)
        return [(grey.tolist(), text) for grey, text in cells.saved(print)]

    for name in "12":
        cells.keep(name, np.full((2, 3), int(name), np.uint8), name)
    (home / "cells" / "damaged.png").write_bytes(b"?")
    window = open_window()
    first, second = stored()
    page = window.data
    choose(page.selection, Selection.OWN_CELLS)
    window.turn_to(page)
    until(lambda: page.thumbnails.count == 2 and window.workspace.idle)
    assert "damaged.png" in window.banner.problems[0]
    QTest.keyClick(page.thumbnails, Qt.Key.Key_Backspace)
    assert (stored(), page.thumbnails.count) == ([second], 1)
    click(page.own_tools.relabel)
    answer_dialog("2x3")
    assert (stored(), page.view.dataset.classes) == ([(second[0], "2×3")], ("2×3",))
    click(page.own_tools.undo)
    click(page.own_tools.undo)
    assert stored() == [first, second]


def test_a_data_set_of_digits_is_taught_and_teaching_can_be_stopped(window, until, tmp_path):
    for digit in "1177":
        (folder := tmp_path / "mine" / digit).mkdir(parents=True, exist_ok=True)
        picture_of(digit).save(folder / f"{len(list(folder.iterdir()))}.png")
    workspace, page = window.workspace, window.data
    workspace.models.select("mlp")
    workspace.data.choose(str(tmp_path / "mine"))
    window.turn_to(page)
    until(lambda: page.teach.isVisible())
    click(page.teach)
    next(a for a in window.menus.menus["&Model"].actions() if "Stop teach" in a.text()).trigger()
    until(lambda: workspace.idle)
    assert workspace.models.current.key == "mlp"
    click(page.teach)
    until(lambda: workspace.models.current.about.name == "Taught mine")


def test_a_folder_of_lines_is_shown_scored_and_taught_as_lines(
    window, until, tmp_path, monkeypatch
):
    monkeypatch.setattr("inkprop.model.training.line_teaching._FEWEST_STEPS", 1)
    (folder := tmp_path / "job").mkdir()
    for name in ("a", "b"):
        picture_of("47").save(folder / f"{name}.png")
    (folder / "labels.csv").write_text("file,text\na.png,47\nb.png,1.25\n")
    next(a for a in window.menus.menus["&File"].actions() if "data &folder" in a.text()).trigger()
    answer_dialog(folder)
    page = window.data
    until(lambda: page.line_scores)
    assert page.isVisible()
    assert "1 of 2" in page.summary.text()
    assert page.thumbnails.count == 2
    page.only_mistakes.click()
    assert page.thumbnails.order.tolist() == [1]
    click(page.thumbnails.viewport(), page.thumbnails.place_of(0))
    assert page.isVisible()  # a line cannot be inspected
    window.grab()
    click(page.teach)
    until(lambda: window.workspace.models.line.about.name == "Taught job")
    assert window.workspace.models.current.key == "cnn"


def test_lines_are_loaded_as_classes_only_for_training(window, until, tmp_path, monkeypatch):
    (folder := tmp_path / "job").mkdir()
    for number in range(6):
        picture_of(f"4{number}").save(folder / f"{number}.png")
    (folder / "labels.csv").write_text("".join(f"{k}.png,1{k % 3}\n" for k in range(6)))
    data = window.workspace.data
    data.choose(str(folder))
    window.turn_to(window.data)
    until(lambda: window.data.line_scores)
    assert data.dataset is None
    window.turn_to(window.train)
    until(lambda: window.workspace.idle)
    assert data.dataset.classes == ("10", "11", "12")
    monkeypatch.setattr("inkprop.model.limits.CLASSES", 2)
    data.choose(str(folder))
    until(lambda: window.workspace.idle)
    assert "over the limit" in window.banner.problems[0]
    assert (data.source, len(data.dataset.train)) == ("", 60_000)


def test_opened_data_is_shown_in_place_of_the_users_own_samples(window, until, tmp_path):
    picture_of("58").save(tmp_path / "a.png")
    (tmp_path / "labels.csv").write_text("a.png,58\n")
    window.workspace.models.select("mlp")
    window.turn_to(page := window.data)
    choose(page.selection, Selection.OWN_CELLS)
    until(lambda: page.view and page.view.selection.is_own)
    window.workspace.data.choose(str(tmp_path))
    until(lambda: page.line_scores)
    assert page.line_scores.texts == ["58"]
