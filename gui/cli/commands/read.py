"""inkprop read"""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from inkprop.gui.cli import terminal
from inkprop.gui.cli.arguments import ExpandWildcards, add_model
from inkprop.model.data.formats import strokes_file
from inkprop.model.data.formats.picture_file import open_picture, suffixes
from inkprop.model.errors import InkpropError, error_context
from inkprop.model.nn.model_file import load_model
from inkprop.model.reading.answer import Answer
from inkprop.model.reading.reader import Reader

_UNREADABLE = {".heic", ".heif"}  # photos all the same, so they get a message and not silence
_MOST_BAD_LINES = 20


def add_arguments(parser: ArgumentParser) -> None:
    purpose = "a picture, a folder of them, or .jsonl drawings"
    parser.add_argument("files", nargs="+", action=ExpandWildcards, metavar="FILE", help=purpose)
    add_model(parser)


def run(options: Namespace) -> int:
    reader, problems = Reader(load_model(options.model)), []

    def report(problem: str) -> None:
        problems.append(problem)
        terminal.remark(f"inkprop: {problem}")

    for path in (file for given in options.files for file in _files_in(given)):
        try:
            for answer, place in _answers(reader, path, report):
                text = _described(answer)
                if options.files != [path]:
                    text = f"{path}: " + text.replace("\n", f"\n{path}: ")
                terminal.result(options.json, answer.as_json() | {"file": str(path)} | place, text)
        except InkpropError as error:
            report(str(error))
    return 1 if problems else 0


def _files_in(path: Path) -> list[Path]:
    """A folder stands for the pictures in it and below it."""
    found = []
    with suppress(OSError):  # opening it will say why
        found = [f for f in path.rglob("[!.]*") if f.suffix.lower() in suffixes() | _UNREADABLE]
    return sorted(found) or [path]


def _answers(
    reader: Reader, path: Path, report: Callable[[str], None]
) -> Iterator[tuple[Answer, dict[str, int]]]:
    if os.path.isdir(path):  # noqa: PTH112  # Path.is_dir raises for a name that is too long
        raise InkpropError(f"{path}: there are no pictures in this folder")
    if path.suffix.lower() not in strokes_file.SUFFIXES:
        picture = open_picture(path)
        with error_context(path, "unreadable"):
            answer = reader.read_picture(picture)
        yield answer, {}
        return
    bad_lines: list[str] = []
    drawings = list(strokes_file.numbered(path, skip=bad_lines.append))
    for problem in bad_lines[: _MOST_BAD_LINES if drawings else 1]:
        report(problem)
    with terminal.bar(len(drawings), " drawings", path.name, disable=terminal.is_watched()) as bar:
        for number, drawing in drawings:
            yield reader.read_strokes(drawing.strokes), {"line": number}
            bar.update()


def _described(answer: Answer) -> str:
    doubts = [
        f"no. {position} may be {digit.second[0]}" if digit.second else f"no. {position}"
        for position, digit in enumerate(answer.digits, 1)
        if digit.unsure
    ]
    return (answer.text or "no digits found") + (
        f"  (unsure: {', '.join(doubts)})" if doubts else ""
    )
