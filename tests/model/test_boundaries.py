import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

from inkprop.gui.cli.parser import parse

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]


def test_the_model_and_the_commands_load_no_qt():
    script = """
import importlib, pkgutil, sys
import inkprop.gui.cli.commands, inkprop.model
for package in (inkprop.model, inkprop.gui.cli.commands):
    for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        importlib.import_module(module.name)
print(sorted({"PySide6", "pyqtgraph", "inkprop.model.reading.reader"} & sys.modules.keys()))
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.strip() == "['inkprop.model.reading.reader']"


def test_every_package_is_listed_for_installation():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    found = {
        ".".join(["inkprop", *path.parent.relative_to(ROOT).parts])
        for folder in ("assets", "docs", "gui", "model")
        for path in (ROOT / folder).rglob("__init__.py")
    }
    assert found <= set(project["tool"]["setuptools"]["packages"])


def test_the_python_example_in_the_docs_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    *_, accuracy, text = capsys.readouterr().out.splitlines()
    assert float(accuracy) > 0.985
    assert text == "71"


def test_the_commands_in_the_docs_are_valid_in_every_shell():
    text = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    commands = re.findall(r"^inkprop [^#\n]*", text, re.MULTILINE)
    assert commands
    for command in commands:
        assert not re.search(r"['&$\\]", command), command
        if "--code" not in command:  # those use words that the reader's own file adds
            parse(shlex.split(command)[1:])


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_docs_link_to_files_and_headings_that_exist():
    for page in PAGES:
        links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
        for name, anchor in links:
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name}: {name}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {name}#{anchor}"
