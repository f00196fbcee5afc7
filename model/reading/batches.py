"""Divides files into batches of about equal work, and reads one batch."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

from inkprop.model.arrays import Strokes
from inkprop.model.data.formats import strokes_file
from inkprop.model.data.formats.picture_file import Picture, open_picture, page_count
from inkprop.model.errors import InkpropError, error_context
from inkprop.model.nn.model import Model
from inkprop.model.nn.model_file import load_model
from inkprop.model.reading.answer import Answer

Result = TypeVar("Result")

_BATCH_ITEMS = 48
_BATCH_BYTES = 100_000  # of files, whose size is the cheapest guess at the work in them
_SMALL_PIXELS = 250_000  # a larger picture is read by itself, so that only one is in memory
_MOST_BAD_LINES = 20


class Item(NamedTuple):
    """A page of a picture file, a line of a file of drawings, or the reason that there is none."""

    file: Path
    page: int = 1
    pages: int = 1
    line: int | None = None
    strokes: Strokes = ()
    problem: str = ""


def batches(files: Iterable[Path]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    share = 0.0
    for item, size in (each for file in files for each in _items(file)):
        batch.append(item)
        share += max(size / _BATCH_BYTES, 1 / _BATCH_ITEMS)
        if share >= 1:
            yield batch
            batch, share = [], 0.0
    if batch:
        yield batch


def _items(file: Path) -> Iterator[tuple[Item, int]]:
    """Each with its size in bytes."""
    try:
        if file.suffix.lower() in strokes_file.SUFFIXES:
            yield from ((item, 0) for item in _drawings(file))
            return
        count = page_count(file)
        with error_context(file, "unreadable"):
            size = file.stat().st_size if count == 1 else _BATCH_BYTES
        yield from ((Item(file, page, count), size) for page in range(1, count + 1))
    except InkpropError as error:
        yield Item(file, problem=str(error)), 0


def _drawings(file: Path) -> Iterator[Item]:
    bad: list[str] = []
    named = 1  # a file with no good line is of another kind, and one message says enough
    for line, drawing in strokes_file.numbered(file, skip=bad.append):
        named = _MOST_BAD_LINES
        yield Item(file, line=line, strokes=drawing.strokes)
    yield from (Item(file, problem=problem) for problem in bad[:named])
    if len(bad) > named:
        yield Item(file, problem=f"{file}: {len(bad) - named:,} more lines could not be read")


class BatchReader:
    def __init__(self, model: Model | str | Path) -> None:
        from inkprop.model.reading.reader import Reader  # slow, so the workers are started first

        self._reader = Reader(model if isinstance(model, Model) else load_model(model))

    def __call__(self, batch: list[Item]) -> list[Answer | str]:
        """For each item, its answer or the reason that it has none."""
        results = [item.problem or _attempt(self._read_unless_small, item) for item in batch]
        small = [result for result in results if isinstance(result, Picture)]
        try:
            answers = iter(self._reader.read_pictures(small))
        except Exception:  # one at a time, only the picture that is at fault fails
            return [item.problem or _attempt(self._read, item) for item in batch]
        return [next(answers) if isinstance(result, Picture) else result for result in results]

    def _read_unless_small(self, item: Item) -> Answer | Picture:
        if item.line:
            return self._read(item)
        picture = open_picture(item.file, item.page)
        return picture if picture.grey.size <= _SMALL_PIXELS else self._read(item, picture)

    def _read(self, item: Item, picture: Picture | None = None) -> Answer:
        if item.line:
            with error_context(f"{item.file}: line {item.line}", "unreadable"):
                return self._reader.read_strokes(item.strokes)
        picture = picture or open_picture(item.file, item.page)
        with error_context(item.file, "unreadable"):
            return self._reader.read_picture(picture)


def _attempt(read: Callable[[Item], Result], item: Item) -> Result | str:
    try:
        return read(item)
    except InkpropError as error:
        problem = str(error)
    except MemoryError:
        problem = f"{item.file}: there is not enough memory to read it"
    except Exception as error:  # even a fault in Inkprop must not cost the other pages
        problem = f"{item.file}: something unexpected went wrong: {error!r}"
    page = f"{item.file}: page {item.page}:"
    return problem.replace(f"{item.file}:", page, 1) if item.pages > 1 else problem
