"""The list of commands. Each command's module declares its own arguments."""

from argparse import SUPPRESS, Action, ArgumentParser, Namespace
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from inkprop.gui.cli.arguments import FILE

COMMANDS = {
    "train": "train a network",
    "eval": "measure a model's accuracy on a data set",
    "read": "read the numbers in pictures, PDFs or drawings",
    "teach": "fine-tune a copy of a model on your handwriting",
    "experiment": "run an experiment that compares several trainings",
    "check": "check your own layers' gradients, and your own optimisers",
    "report": "write an HTML report on how models were trained",
    "export": "save a model in the ONNX format",
    "models": "list your saved models",
    "shortcut": "add Inkprop to the desktop's menu of applications",
}


def code_files(argv: Sequence[str] | None) -> list[Path]:
    """The files after --code. They run first, since they add choices to other options."""
    parser = _Parser(prog="inkprop", add_help=False)
    parser.add_argument("--code", **FILE, action="append", default=[])
    files: list[Path] = parser.parse_known_args(argv)[0].code
    return files


def parse(argv: Sequence[str] | None) -> Namespace:
    top = _Parser(
        prog="inkprop",
        description="Train a neural network in seconds, draw a number, and watch the network "
        "read it. With no command, the window opens.",
    )
    top.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    _add_code(top)
    commands = top.add_subparsers(dest="command", metavar="COMMAND", parser_class=_CommandParser)
    for name, purpose in COMMANDS.items():
        commands.add_parser(name, help=purpose, description=purpose, command=name)
    return top.parse_args(argv)


def module_of(command: str | None) -> ModuleType:
    """Only the chosen command is imported: importing Qt takes longer than some commands."""
    return import_module(f"inkprop.gui.cli.commands.{command or 'window'}")


def _add_code(parser: ArgumentParser) -> None:
    purpose = "first run this Python file, which defines your own layers or optimisers"
    parser.add_argument("--code", **FILE, default=SUPPRESS, help=purpose)


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


class _CommandParser(_Parser):
    """Adds the command's arguments only after that command has been chosen."""

    def __init__(self, command: str, **options: Any) -> None:
        super().__init__(**options)
        self.command = command

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        module_of(self.command).add_arguments(self)
        self.add_argument("--json", action="store_true", help="print the results as JSON Lines")
        _add_code(self)
        return super().parse_known_args(args, namespace)


class _Version(Action):
    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print("inkprop", version("inkprop"))
        parser.exit()
