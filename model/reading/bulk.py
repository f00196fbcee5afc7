"""Reads many files, on all cores."""

import warnings
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, closing, nullcontext
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from inkprop.model import cores
from inkprop.model.errors import InkpropError
from inkprop.model.nn.fast.job_sharing import in_order
from inkprop.model.nn.fast.worker_process import WorkerProcess
from inkprop.model.nn.model import Model
from inkprop.model.reading.answer import Answer
from inkprop.model.reading.batches import BatchReader, Item, batches
from inkprop.model.reading.files import list_files
from inkprop.model.reading.sheets.sheet import Sheet, sheet_of
from inkprop.model.storage import as_path


class Result(NamedTuple):
    file: Path
    answer: Answer
    pages: int = 1  # in the file
    line: int | None = None  # of a drawing, in its file

    def as_json(self) -> dict[str, Any]:
        line = {"line": self.line} if self.line else {}
        return self.answer.as_json() | {"file": str(self.file)} | line

    def sheet(self) -> Sheet:
        """A drawing has its line's number for a page."""
        return sheet_of(self.answer, self.file)._replace(page=self.line or self.answer.page)


def read_files(
    paths: Iterable[str | Path] | str | Path,
    model: Model | str | Path = "cnn",
    skip: Callable[[str], object] | None = None,
) -> Generator[Result, None, None]:
    """A result for each page and each drawing, in order. A folder means all its pictures.

    With `skip`, whatever cannot be read is reported to it, not raised.
    """
    given = paths if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]
    listing = list_files(map(as_path, given))
    report = skip or _raise
    for remark in listing.remarks:
        warnings.warn(remark, stacklevel=2)
    for problem in listing.problems:
        report(problem)
    rest = batches(listing.files)
    first = list(islice(rest, cores.COUNT))
    with ExitStack() as stack:
        workers = [
            stack.enter_context(closing(WorkerProcess(BatchReader, model))) for _ in first[1:]
        ]
        read = BatchReader(model)

        def read_here(batch: list[Item]) -> list[Answer | str]:
            with cores.alone() if workers else nullcontext():
                return read(batch)

        results = stack.enter_context(closing(in_order(read_here, chain(first, rest), workers)))
        for batch, answers in results:
            for item, answer in zip(batch, answers, strict=True):
                if isinstance(answer, str):
                    report(answer)
                else:
                    yield Result(item.file, answer, item.pages, item.line)


def _raise(problem: str) -> None:
    raise InkpropError(problem)
