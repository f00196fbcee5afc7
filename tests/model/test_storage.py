from pathlib import Path

import pytest

from inkprop.model import storage
from inkprop.model.errors import InkpropError


@pytest.fixture
def held(tmp_path, monkeypatch):
    """A file that, as on Windows, can't be replaced until another program lets go of it."""

    def hold(attempts):
        refusals, replace = iter(range(attempts)), Path.replace

        def refuse(path, target):
            if next(refusals, None) is not None:
                raise PermissionError(13, "Access is denied")
            return replace(path, target)

        monkeypatch.setattr(Path, "replace", refuse)
        monkeypatch.setattr(storage.time, "sleep", lambda seconds: None)
        (tmp_path / "m").write_bytes(b"old")
        return tmp_path / "m"

    return hold


def test_a_file_that_is_held_for_a_moment_is_replaced(held):
    storage.write_atomically(path := held(3), b"new")
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"new"]


def test_a_file_that_stays_held_is_left_whole(held):
    with pytest.raises(InkpropError, match="open in another program"):
        storage.write_atomically(path := held(99), b"new")
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"old"]


def test_trying_a_path_leaves_nothing_behind(tmp_path):
    storage.require_writable(tmp_path / "m")
    assert not list(tmp_path.iterdir())
    with pytest.raises(InkpropError, match="cannot write"):
        storage.require_writable(tmp_path / "missing" / "m")
