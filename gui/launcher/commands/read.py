"""inkprop read"""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from inkprop import terminal
from inkprop.model.data import strokes_file
from inkprop.model.data.picture_file import open_picture, suffixes
from inkprop.model.errors import InkpropError, blaming
from inkprop.model.nn.model_file import load_model
from inkprop.model.reading.answer import Answer
from inkprop.model.reading.reader import Reader


def run(options: Namespace) -> int:
    reader, status = Reader(load_model(options.model)), 0
    for path in (file for given in options.files for file in _files_in(given)):
        try:
            for answer in _answers(reader, path):
                text = _described(answer)
                if options.files != [path]:
                    text = f"{path}: " + text.replace("\n", f"\n{path}: ")
                terminal.result(options.json, answer.as_json() | {"file": str(path)}, text)
        except InkpropError as error:
            terminal.remark(f"inkprop: {error}")
            status = 1
    return status


def _files_in(path: Path) -> list[Path]:
    """A folder stands for the pictures in it."""
    pictures = [file for file in path.glob("[!.]*") if file.suffix.lower() in suffixes()]
    return sorted(pictures) or [path]


def _answers(reader: Reader, path: Path) -> Iterator[Answer]:
    if path.suffix.lower() not in strokes_file.SUFFIXES:
        picture = open_picture(path)
        with blaming(path, "unreadable"):
            answer = reader.read_picture(picture)
        yield answer
        return
    drawings = strokes_file.read_drawings(path)
    with terminal.bar(len(drawings), " drawings", path.name, disable=terminal.is_watched()) as bar:
        for drawing in drawings:
            yield reader.read_strokes(drawing.strokes)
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
