"""Keeps the Read page's list, in an SQLite file, and pasted pictures beside it.

A thousand pages are added in one transaction, and a crash never leaves half of a change.
A check is a row of its own, so two copies of Inkprop do not overwrite each other's.
"""

import json
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from inkprop.model import formats
from inkprop.model.errors import error_context
from inkprop.model.ink.box import Box
from inkprop.model.library import folders
from inkprop.model.library.page import Page, Place, Reading, Source
from inkprop.model.storage import write_atomically

_PASTED = "pasted"
_SCHEMA = f"""
    PRAGMA auto_vacuum = FULL;
    BEGIN;
    CREATE TABLE IF NOT EXISTS pages (key TEXT PRIMARY KEY, fields TEXT, rows BLOB);
    CREATE TABLE IF NOT EXISTS checks (page TEXT, place TEXT, text TEXT, PRIMARY KEY (page, place));
    PRAGMA user_version = {formats.VERSION};
    COMMIT;
"""


def saved() -> list[Page]:
    if not _path().exists():
        return []
    with _database() as database:
        checks: dict[str, dict[Place, str]] = defaultdict(dict)
        for key, place, text in database.execute("SELECT page, place, text FROM checks"):
            turns, box = json.loads(place)
            checks[key][Place(turns, Box(*box))] = text
        found = database.execute("SELECT key, fields, rows FROM pages ORDER BY key").fetchall()
        return [_page(key, fields, rows, checks[key]) for key, fields, rows in found]


def keep(pages: Iterable[Page]) -> None:
    with _database() as database:
        for page in pages:
            turns, region, rows, problem = page.reading
            fields = json.dumps([page.source, turns, region, problem], default=str)
            database.execute("REPLACE INTO pages VALUES (?, ?, ?)", (page.key, fields, rows))
            for place, text in page.checks.items():
                row = page.key, json.dumps(place), text
                database.execute("INSERT OR IGNORE INTO checks VALUES (?, ?, ?)", row)


def keep_checks(key: str, checks: Mapping[Place, str | None]) -> None:
    """A text of None removes the check."""
    with _database() as database:
        for place, text in checks.items():
            where = key, json.dumps(place)
            database.execute("DELETE FROM checks WHERE page = ? AND place = ?", where)
            if text is not None:
                database.execute("INSERT INTO checks VALUES (?, ?, ?)", (*where, text))


def delete(keys: Iterable[str]) -> None:
    with _database() as database:
        for key in keys:
            database.execute("DELETE FROM pages WHERE key = ?", (key,))
            database.execute("DELETE FROM checks WHERE page = ?", (key,))


def keep_pasted(png: bytes) -> Path:
    path = folders.with_folder(folders.new_path(_PASTED, ".png"))
    write_atomically(path, png)
    return path


def delete_pasted(sources: Iterable[Source]) -> None:
    """Of these sources, delete those that are pasted pictures. The user's own files stay."""
    for source in sources:
        if source.name != str(source.path) and source.path.parent == folders.home() / _PASTED:
            folders.delete(source.path)


def _page(key: str, fields: str, rows: bytes, checks: dict[Place, str]) -> Page:
    (path, *source), turns, region, problem = json.loads(fields)
    reading = Reading(turns, region and Box(*region), rows, problem)
    page = Page(key, Source(Path(path), *source), reading, checks)
    page.unsure_count()  # finds damaged rows now, and caches the count for the window
    return page


def _path() -> Path:
    return folders.home() / "pages.sqlite"


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    """One transaction."""
    path = folders.with_folder(_path())
    with (
        error_context(path, "unusable", sqlite3.Error, zlib.error, ValueError, TypeError),
        closing(sqlite3.connect(path)) as database,
        database,
    ):
        if version := database.execute("PRAGMA user_version").fetchone()[0]:
            formats.require_known(version)
        else:
            database.executescript(_SCHEMA)
        yield database
