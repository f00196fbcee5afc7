"""Questions for the user."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QInputDialog, QLineEdit, QMessageBox, QWidget


def confirm(parent: QWidget, question: str, verb: str, act: Callable[[], object]) -> None:
    box = QMessageBox(QMessageBox.Icon.Question, "Inkprop", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    yes = box.addButton(verb, QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    yes.clicked.connect(lambda: act())
    show(box)


def ask_text(parent: QWidget, prompt: str, text: str, use: Callable[[str], object]) -> QInputDialog:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle("Inkprop")
    dialog.setLabelText(prompt)
    dialog.setTextValue(text)
    dialog.textValueSelected.connect(lambda answer: answer.strip() and use(answer.strip()[:200]))
    show(dialog)
    return dialog


def ask_choice(
    parent: QWidget, prompt: str, options: Sequence[str], current: str, use: Callable[[str], object]
) -> None:
    dialog = ask_text(parent, prompt, current, use)
    dialog.setComboBoxItems(list(options))
    dialog.setTextValue(current)


def open_file(parent: QWidget, title: str, kinds: str, use: Callable[[Path], object]) -> None:
    _ask_path(_opening(parent, title, kinds, QFileDialog.FileMode.ExistingFile), use)


def open_files(
    parent: QWidget, title: str, kinds: str, use: Callable[[list[Path]], object]
) -> None:
    dialog = _opening(parent, title, kinds, QFileDialog.FileMode.ExistingFiles)
    dialog.filesSelected.connect(lambda names: use(list(map(Path, names))))
    show(dialog)


def open_folder(parent: QWidget, title: str, use: Callable[[Path], object]) -> None:
    def chosen(names: list[str]) -> None:
        """While a full path is typed, Qt's own dialog also selects a folder above it."""
        field = dialog.findChild(QLineEdit)  # the system's dialogs have none
        typed = Path(field.text() if field else "")
        use(typed if typed.is_absolute() else Path(names[-1]))

    dialog = QFileDialog(parent, title)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.filesSelected.connect(chosen)
    show(dialog)


def save_file(
    parent: QWidget,
    title: str,
    name: str,
    use: Callable[[Path], object],
    other_suffixes: Sequence[str] = (),
    folder: str = "",
) -> None:
    """The suffix of the suggested `name` is the kind of file, unless the user chooses another."""

    def with_suffix(path: Path) -> None:
        """Qt adds none to a name that has a point in it, such as a date."""
        whole = path.with_name(f"{path.name}.{dialog.defaultSuffix()}")
        if path.suffix[1:].lower() in kinds.values():
            use(path)
        elif os.path.lexists(whole):
            confirm(parent, f"{whole.name} exists. Replace it?", "Replace", lambda: use(whole))
        else:
            use(whole)

    stem, _, suffix = name.rpartition(".")
    kinds = {f"{each} files (*.{each})": each for each in (suffix, *other_suffixes)}
    dialog = QFileDialog(parent, title, folder, ";;".join(kinds))
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kinds[kind]))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile("".join(c if c.isalnum() else "-" for c in stem[:60]) + f".{suffix}")
    _ask_path(dialog, with_suffix)


def show(dialog: QDialog) -> None:
    """Without an event loop of its own, so that the window can close at any time."""
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def _opening(parent: QWidget, title: str, kinds: str, mode: QFileDialog.FileMode) -> QFileDialog:
    dialog = QFileDialog(parent, title, filter=f"{kinds};;All files (*)")
    dialog.setFileMode(mode)
    return dialog


def _ask_path(dialog: QFileDialog, use: Callable[[Path], object]) -> None:
    dialog.fileSelected.connect(lambda name: use(Path(name)))
    show(dialog)
