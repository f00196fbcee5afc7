"""Opens a TIFF at any page, without reading the pages before it."""

import io
import struct
from pathlib import Path
from typing import Any

_BIG_TIFF = 43  # the version whose offsets have 8 bytes


class StartingAt(io.FileIO):
    """The file, read as if its header pointed to the page at `offset` as the first."""

    def __init__(self, path: Path, offset: int) -> None:
        super().__init__(path)
        start = self.read(8)
        order = "<" if start.startswith(b"II") else ">"
        if _BIG_TIFF in start[2:4]:
            self._header = start + struct.pack(f"{order}Q", offset)
        else:
            self._header = start[:4] + struct.pack(f"{order}I", offset)
        self.seek(0)

    def readinto(self, buffer: Any) -> int:
        position = self.tell()
        count = super().readinto(buffer) or 0
        header = self._header[position : position + count]
        buffer[: len(header)] = header
        return count
