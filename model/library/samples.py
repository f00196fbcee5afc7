"""The user's own handwriting, as a folder of labelled drawings: a data set like any other."""

from pathlib import Path

from inkprop.model.data.formats.strokes_file import Drawing, as_line, read_labelled
from inkprop.model.errors import InkpropError
from inkprop.model.library import folders
from inkprop.model.storage import write_atomically


def new_path() -> Path:
    return folders.new_path("samples", ".jsonl")


def keep(drawing: Drawing, path: Path) -> None:
    write_atomically(folders.with_folder(path), as_line(drawing))


def saved() -> tuple[dict[Path, Drawing], list[str]]:
    """The samples, oldest first, and a message for each damaged file. Those are left in place."""
    samples, problems = {}, []
    for path in folders.files("samples", ".jsonl"):
        try:
            drawings, labels = read_labelled([path])
            if len(labels) > 1:
                raise InkpropError(f"{path}: a sample's file holds one drawing, not {len(labels)}")
            samples[path] = Drawing(drawings[0], labels[0])  # type: ignore[arg-type]
        except InkpropError as error:
            problems.append(str(error))
    return samples, problems
