import csv
from types import SimpleNamespace

from PySide6.QtCore import QLocale, QRectF
from PySide6.QtWidgets import QApplication

from inkprop.model.library import cells

from driving import answer_dialog, click


def samples():
    """Each sample's text, and the grey level in its middle."""
    return sorted(
        (text, int(grey[grey.shape[0] // 2, grey.shape[1] // 2])) for grey, text in cells.saved()
    )


def test_all_pages_are_checked_and_saved_without_the_mouse(user, tmp_path):
    assert (user.count, user.at) == ("6 unsure cells", ("p0.png", 0, 1))
    user.type("7.5")
    assert user.viewer.card.value.text() == "7.5"
    user.press("Return")
    assert user.at == ("p0.png", 1, 2)
    user.press("Return", "Ctrl+N")
    assert (user.count, user.at) == ("4 unsure cells", ("p1.png", 1, 2))
    user.press("Ctrl+P", "Backspace", "Return", "Return", "Return")
    assert (user.count, user.at) == ("1 unsure cell", ("p2.png", 1, 2))
    assert samples() == [("2", 42), ("6", 200), ("6", 201), ("7.5", 40)]
    user.type("08")
    user.press("Ctrl+S")
    answer_dialog(tmp_path / "out.csv")
    user.wait()
    with (tmp_path / "out.csv").open() as file:
        rows = [(row["unsure"], row["c2"], row["c3"]) for row in csv.DictReader(file)]
    assert rows[::2] == [("", "7.5", "3"), ("", "", "3"), ("", "2", "3")]
    assert (rows[-1], user.count) == (("", "5", "'08"), "No unsure cells")


def test_undo_takes_back_each_thing_in_turn_and_redo_restores_it(user):
    def state():
        pages = user.page.pages.pages
        return {key: (page.turns, page.sheet()) for key, page in pages.items()}, samples()

    states = [state()]
    user.type("9")
    for key in ("Return", "Return", "Ctrl+L", "Ctrl+Shift+D"):
        user.press(key)
        user.agree()
        states.append(state())
    assert [len(pages) for pages, _ in states] == [3, 3, 3, 3, 2]
    for before in states[-2::-1]:
        user.press("Ctrl+Z")
        assert state() == before
    assert user.at == ("p0.png", 0, 1)
    user.press("Ctrl+Z")
    assert state() == ({}, [])
    for after in states:
        user.press("Ctrl+Shift+Z")
        assert state() == after


def test_looking_at_a_cell_does_not_check_it_and_a_sure_cell_can_be_corrected(user):
    user.press("F2", "Down", "Up")
    user.type("4")
    user.press("Escape", "Left")
    assert (user.count, user.texts[0]) == ("6 unsure cells", ["1", "2", "3"])
    user.type("Ann")
    user.press("Return")
    assert (user.at, user.texts[0][0], samples()) == (("p0.png", 1, 0), "Ann", [("?", 0)])


def test_a_selection_is_accepted_or_copied_as_a_whole(user):
    user.press("Ctrl+C")
    assert QApplication.clipboard().text() == "1\t2\t3\n\t5\t6\n"
    user.type("0.5")
    user.press("Right", "Left", "Shift+Down", "Shift+Right", "Ctrl+C")
    assert QApplication.clipboard().text() == f"0{QLocale.system().decimalPoint()}5\t3\n5\t6\n"
    user.press("Ctrl+Down", "Ctrl+A", "Return")
    assert (user.count, user.at) == ("3 unsure cells", ("p2.png", 0, 1))
    QApplication.clipboard().clear()


def test_words_can_be_skipped(new_user, script, scans):
    script.rows = [["?", "2~"]]
    (user := new_user()).open(scans)
    click(user.page.columns.skip_words)
    user.press("Ctrl+N", "Ctrl+N")
    assert (user.count, user.at) == ("3 unsure cells", ("p1.png", 0, 1))


def test_the_taught_network_reads_again_and_leaves_what_was_checked(
    user, script, until, monkeypatch
):
    taught = []

    def line_teaching(model, lines):
        taught.extend(lines.texts)
        script.rows = [["7", "7", "7"], ["", "7", "7"]]
        return SimpleNamespace(progress=lambda: (step for step in ()), model=lambda: model)

    monkeypatch.setattr("inkprop.model.training.line_teaching.line_teaching", line_teaching)
    user.type("9")
    user.press("Return")
    click(user.page.teach)
    until(lambda: user.count == "No unsure cells")
    assert (taught, user.texts) == (["9"], [["7", "9", "7"], ["", "7", "7"]])


def test_reading_again_keeps_the_layout_of_a_page_that_was_checked(user, script):
    user.press("Return")
    script.rows = [["8"]]
    user.page.commands.again.trigger()
    user.wait()
    assert user.texts == [["1", "2", "3"], ["", "5", "6"]]
    user.press("Ctrl+Down")
    assert user.texts == [["8"]]
    user.press("Ctrl+Z")
    assert user.count == "5 unsure cells"


def test_the_undo_button_takes_back_what_is_being_typed(user):
    user.press("Return")
    user.type("4")
    user.page.commands.undo.trigger()
    assert (user.count, user.texts[1][2]) == ("5 unsure cells", "6")
    user.press("Ctrl+Shift+Z")
    assert user.texts[1][2] == "4"


def test_typing_goes_on_while_the_page_is_read_again(user, script, until):
    script.gate.clear()
    script.rows = [["8"]]
    user.page.commands.again.trigger()
    user.type("4")
    script.gate.set()
    user.wait()
    user.type("2")
    user.press("Return")
    assert user.texts[0] == ["1", "42", "3"]


def test_typing_on_the_list_goes_into_the_chosen_cell(user):
    pages = user.viewer.list
    click(pages.viewport(), QRectF(pages.visualRect(pages.model().index(1, 0))))
    user.wait()
    user.type("64")
    assert (user.at, user.viewer.card.value.text()) == (("p1.png", 0, 1), "64")
    user.press("Escape")
    pages.setFocus()
    user.type("p2")  # not a search for that file
    user.sheet.finish_typing()
    assert (user.at[0], user.texts[0][1]) == ("p1.png", "p2")


def test_text_is_pasted_into_cells(user):
    QApplication.clipboard().setText("1.19\n")
    user.press("Shift+Down", "Ctrl+V")
    assert user.texts == [["1", "1.19", "3"], ["", "1.19", "6"]]
    for text in ("7\t'08\r\n10\r\n", "1\t2\t3", "1\n2\n3"):  # the last two are too large
        QApplication.clipboard().setText(text)
        user.press("Ctrl+V")
        assert user.texts == [["1", "7", "08"], ["", "10", "6"]]
    QApplication.clipboard().clear()


def test_removing_asks_only_while_checked_cells_are_not_saved(user, tmp_path):
    user.press("Return", "Ctrl+Shift+D")
    answer_dialog("Cancel")
    assert len(user.page.pages.keys) == 3
    user.page.commands.save.trigger()
    answer_dialog(tmp_path / "March 4.1.2027")
    user.wait()
    assert (tmp_path / "March 4.1.2027.xlsx").exists()
    user.page.commands.remove_all.trigger()
    assert not user.page.pages.keys


def test_save_offers_the_last_folder_and_kind_of_file(user, tmp_path):
    user.page.commands.save.trigger()
    answer_dialog(tmp_path / "first.csv")
    user.wait()
    user.page.commands.save.trigger()
    QApplication.activeModalWidget().accept()
    user.wait()
    assert (tmp_path / "numbers.csv").exists()


def test_after_correcting_a_sure_cell_in_the_last_row_enter_goes_to_an_unsure_one(user):
    user.press("Down")
    user.type("4")
    user.press("Return")
    assert (user.texts[1][1], user.at) == ("4", ("p0.png", 1, 2))
