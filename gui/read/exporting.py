"""Copy and Save."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale, QMimeData
from PySide6.QtWidgets import QApplication, QWidget

from inkprop.gui.read.page_list import PageList
from inkprop.gui.state.worker import Worker
from inkprop.gui.state.workspace import Workspace
from inkprop.gui.widgets import dialogs
from inkprop.model.data.formats.source import left_out
from inkprop.model.library.page import Page
from inkprop.model.reading.sheets import clipboard
from inkprop.model.reading.sheets.saving import save_sheets
from inkprop.model.reading.sheets.sheet import Cell

_LAST_SAVED = "spreadsheet"


def copy(
    workspace: Workspace, worker: Worker, get_rows: Callable[[], Sequence[Sequence[Cell]]]
) -> None:
    """The worker calls `get_rows`, as hundreds of pages take a second or more."""
    point = QLocale.system().decimalPoint()

    def prepare() -> tuple[str, str, str]:
        rows = get_rows()
        unsure = sum(cell.unsure for row in rows for cell in row)
        notice = f"Rows copied: {len(rows):,}.{_still_unsure(unsure)}"
        return clipboard.as_text(rows, point), clipboard.as_html(rows, point), notice

    def put_on_clipboard(prepared: tuple[str, str, str]) -> None:
        (text, html, notice), content = prepared, QMimeData()
        content.setText(text)
        content.setHtml(html)
        QApplication.clipboard().setMimeData(content)
        workspace.notice.emit(notice)

    workspace.notice.emit("Copying…")
    worker.submit("copy", prepare, put_on_clipboard)


def ask_to_save(workspace: Workspace, pages: PageList, parent: QWidget) -> None:
    sources = {Path(page.source.name) for page in pages.pages.values()}
    name = next(iter(sources)).stem if len(sources) == 1 else "numbers"
    folder = min((str(path.parent) for path in sources if path.is_absolute()), default="")
    suffix, other = "xlsx", "csv"
    if last := workspace.recall(_LAST_SAVED):
        folder = str(Path(last).parent)
        if last.lower().endswith("csv"):
            suffix, other = "csv", "xlsx"
    use = partial(save, workspace, pages)
    dialogs.save_file(parent, "Save all pages", f"{name}.{suffix}", use, [other], folder)


def save(workspace: Workspace, pages: PageList, path: Path) -> None:
    listed = [pages.pages[key] for key in pages.keys]
    read = [page for page in listed if page.is_read]

    def saved(_: None) -> None:
        pages.exported.update((page.key, page.checks) for page in read)
        workspace.remember(_LAST_SAVED, str(path))
        if missing := [page.title for page in listed if not page.is_read]:
            workspace.problem.emit(*left_out("pages that have not been read", missing))
        unsure = sum(page.unsure_count() for page in read)
        workspace.notice.emit(f"Saved {path}. Pages: {len(read):,}.{_still_unsure(unsure)}")

    workspace.notice.emit("Saving…")
    workspace.files.submit(None, lambda: save_sheets(map(Page.sheet, read), path), saved)


def _still_unsure(count: int) -> str:
    return f" Cells that are still unsure: {count:,}." if count else ""
