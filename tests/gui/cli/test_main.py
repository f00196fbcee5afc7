import errno
import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

from inkprop.gui.cli.main import main
from inkprop.gui.cli.parser import COMMANDS, parse

from inks import save_drawings, write


@pytest.fixture
def reading(tmp_path):
    return ["read", str(save_drawings(tmp_path / "d.jsonl", [(None, write("7"))] * 3))]


def run(arguments, **options):
    command = [sys.executable, "-m", "inkprop", *arguments]
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, **options)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_and_takes_code(command, capsys):
    with pytest.raises(SystemExit) as ended:
        main([command, "--help"])
    assert ended.value.code == 0
    assert "--code FILE" in capsys.readouterr().out


def test_the_window_starts_without_importing_any_other_command():
    script = """
import sys
from inkprop.gui.cli import main
main.module_of(main.parse([]).command)
print([name for name in sys.modules if "commands." in name or name in ("numpy", "tqdm")])
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.strip() == "['inkprop.gui.cli.commands.window']"


def test_wildcards_are_expanded_where_the_shell_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b[1].png", "a.png", "c.txt"):
        Path(name).touch()
    files = parse(["read", "*.png", "b[1].*", "*.jpg"]).files
    assert list(map(str, files)) == ["a.png", "b[1].png", "b[1].png", "*.jpg"]


def test_a_closed_pipe_ends_quietly(reading):
    closed, pipe = os.pipe()
    os.close(closed)
    ended = run(reading, stdout=pipe)
    os.close(pipe)
    assert (ended.returncode, ended.stderr) == (1, "")


def test_a_full_disk_gets_one_line(reading, monkeypatch, capsys):
    class Full(io.StringIO):
        def write(self, text):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(sys, "stdout", Full())
    assert main(reading) == 1
    assert capsys.readouterr().err == "inkprop: cannot write the output: No space left on device\n"


def test_commands_run_without_a_console(reading, monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert (main(reading), main(["read", "missing.png"])) == (0, 1)
    sys.stdout.close()
    sys.stderr.close()
