"""Finds a folder's pictures by the names that people give them in a list."""

from collections import defaultdict
from pathlib import Path, PurePosixPath

from inkprop.model.data.formats import picture_file
from inkprop.model.data.formats.source import files_below, listed, tidy
from inkprop.model.errors import InkpropError, error_context


class PictureIndex:
    """A name may differ in case, lack its ending or its folders, or have more folders before it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        with error_context(folder, "unreadable"):
            self.paths = [path for path in files_below(folder) if self.is_file_name(path.name)]
        self._named: dict[tuple[str, ...], list[Path]] = defaultdict(list)
        for path in self.paths:
            *folders, name = _parts(self.name(path))
            for start in range(len(folders) + 1):
                for last in (name, name.rpartition(".")[0]):
                    self._named[(*folders[start:], last)].append(path)

    def name(self, path: Path) -> str:
        return path.relative_to(self._folder).as_posix()

    def find(self, name: str) -> list[Path]:
        parts = _parts(name)
        for start in range(len(parts) if self.is_file_name(name) else 1):
            found = self._named.get(parts[start:], [])
            # Folders before the name are ignored only if they are outside this folder.
            whole = [path for path in found if len(_parts(self.name(path))) == len(parts) - start]
            exact = [path for path in whole if tidy(self.name(path)) == name]
            if found := exact or whole or ([] if start else found):
                return found
        return []

    def only(self, name: str) -> Path | None:
        found = self.find(name)
        if len(found) > 1:
            raise InkpropError(f"“{name}” could be {listed([self.name(path) for path in found])}")
        return found[0] if found else None

    @staticmethod
    def is_file_name(name: str) -> bool:
        return f".{name.rpartition('.')[2].lower()}" in picture_file.suffixes() and "." in name


def _parts(name: str) -> tuple[str, ...]:
    return PurePosixPath(tidy(name).casefold().replace("\\", "/")).parts
