"""inkprop read"""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from inkprop.gui.cli import terminal
from inkprop.gui.cli.arguments import FILE, ExpandWildcards, add_model
from inkprop.gui.cli.progress_bar import ProgressBar
from inkprop.model.errors import InkpropError
from inkprop.model.reading.bulk import Result, read_files
from inkprop.model.reading.files import list_files
from inkprop.model.reading.sheets.saving import save_sheets
from inkprop.model.reading.sheets.sheet import Row, Sheet


def add_arguments(parser: ArgumentParser) -> None:
    purpose = "a picture, a PDF, a folder of them, or .jsonl drawings"
    parser.add_argument("files", nargs="+", action=ExpandWildcards, metavar="FILE", help=purpose)
    parser.add_argument(
        "--out", **FILE, help="write or replace a spreadsheet: FILE.csv or FILE.xlsx"
    )
    add_model(parser)


def run(options: Namespace) -> int:
    listing, counts = list_files(options.files), Counter[str]()

    def report(problem: str) -> None:
        counts["problems"] += 1
        terminal.remark(f"inkprop: {problem}")

    def sheets(results: Iterator[Result]) -> Iterator[Sheet]:
        for result in results:
            if options.json:
                terminal.result(True, result.as_json(), "")
            sheet = result.sheet()
            counts.update(pages=1, unsure=sum(c.unsure for row in sheet.rows for c in row.cells))
            yield sheet
        if not counts["pages"]:
            raise InkpropError(f"nothing was read, so {options.out} was not written")

    if options.out:
        _require_not_an_input(options.out, listing.files)
    for remark in listing.remarks:
        terminal.remark(remark)
    for problem in listing.problems:
        report(problem)
    with closing(read_files(listing.files, options.model, report)) as results:
        # Results that are printed on a screen show the progress by themselves.
        needs_bar = options.out or not sys.stdout.isatty()
        counted = _with_progress(results, len(listing.files)) if needs_bar else results
        if options.out:
            save_sheets(sheets(counted), options.out)
            terminal.remark(_summary(options.out, counts))
        else:
            for result in counted:
                if options.json:
                    terminal.result(True, result.as_json(), "")
                else:
                    print(_described(result, options.files != [result.file]))
    return 1 if counts["problems"] else 0


def _require_not_an_input(out: Path, files: list[Path]) -> None:
    if out.name.lower() == "labels.csv" and os.path.lexists(out):
        raise InkpropError(f"{out} holds a data set's labels; give --out another name")
    for file in files if os.path.exists(out) else ():  # noqa: PTH110  # Path.exists may raise
        with suppress(OSError):  # the error is reported when the file is read
            if out.samefile(file):
                raise InkpropError(f"{out} is one of the files to read; give --out another name")


def _with_progress(results: Iterator[Result], files: int) -> Iterator[Result]:
    """The total grows each time a file has several pages."""
    total: int | None = files
    with ProgressBar("reading", " pages") as bar:
        for done, result in enumerate(results, 1):
            yield result
            if result.line:
                total = None  # drawings are not counted in advance
            elif total and result.answer.page == 1:
                total += result.pages - 1
            bar.show(done, total)


def _summary(out: Path, counts: Counter[str]) -> str:
    failed = f" Could not be read: {counts['problems']:,}." if counts["problems"] else ""
    return f"Saved {out}. Pages: {counts['pages']:,}. Unsure cells: {counts['unsure']:,}.{failed}"


def _described(result: Result, with_file: bool) -> str:
    start = f"{result.file}: " * with_file + f"page {result.answer.page}: " * (result.pages > 1)
    return "\n".join(start + _row_text(row) for row in result.sheet().rows)


def _row_text(row: Row) -> str:
    """A table's cells are separated by tabs, so that an empty one keeps its place."""
    texts = [cell.text for cell in row.cells]
    notes = [
        (f"column {number}" if row.table else cell.text or "there may be writing")
        + f" may be {cell.second}" * bool(cell.second)
        for number, cell in enumerate(row.cells, 1)
        if cell.unsure
    ]
    text = "\t".join(texts) if row.table else " ".join(texts) or "no digits found"
    return text + f"  (unsure: {'; '.join(notes)})" * bool(notes)
