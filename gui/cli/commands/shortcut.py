"""inkprop shortcut"""

from argparse import ArgumentParser, Namespace

from inkprop.gui import desktop_menu
from inkprop.gui.cli import terminal


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--remove", action="store_true", help="remove it from the menu")


def run(options: Namespace) -> int:
    path = desktop_menu.entry()
    if options.remove:
        desktop_menu.remove(path)
        text = "Inkprop is no longer in the menu."
    else:
        desktop_menu.add(path)
        text = f"Inkprop is now in the menu: {path}"
    terminal.result(options.json, {"file": str(path), "installed": not options.remove}, text)
    return 0
