"""Divides files into batches, and reads one batch."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from inkprop.model import cores
from inkprop.model.arrays import Strokes
from inkprop.model.data.formats import strokes_file
from inkprop.model.data.formats.picture_file import Picture, open_picture, page_count
from inkprop.model.errors import InkpropError, error_context
from inkprop.model.nn.model import Model
from inkprop.model.nn.model_file import load_model
from inkprop.model.reading.answer import Answer

Result = TypeVar("Result")

# A unit of work is so many items, or so many bytes. A file's size is a cheap guess at its work.
_UNIT_ITEMS, _UNIT_BYTES = 32, 80_000
_MOST_UNITS = 6  # in a batch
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


def batches(files: Sequence[Path]) -> Iterator[list[Item]]:
    """Large batches are faster. The last ones are smaller, so that the cores finish together."""
    batch: list[Item] = []
    work = 0.0
    for done, file in enumerate(files):
        units = (len(files) - done) / (cores.COUNT + 1) / _UNIT_ITEMS
        for item, size in _items(file):
            batch.append(item)
            work += max(size / _UNIT_BYTES, 1 / _UNIT_ITEMS)
            if work >= min(max(units, 1), _MOST_UNITS):
                yield batch
                batch, work = [], 0.0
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
            size = file.stat().st_size if count == 1 else _MOST_UNITS * _UNIT_BYTES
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
