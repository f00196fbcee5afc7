"""inkprop models"""

from argparse import ArgumentParser, Namespace

from inkprop.gui.cli import terminal
from inkprop.model.library import models


def add_arguments(parser: ArgumentParser) -> None:
    """This command has no arguments of its own."""


def run(options: Namespace) -> int:
    found, problems = models.saved()
    for problem in problems:
        terminal.remark(f"inkprop: {problem}")
    if not found:
        terminal.remark("You have no saved models yet. “inkprop train” without --out adds one.")
    for path, about in found.items():
        accuracy = about.history.test_accuracy if about.history else None
        finished = not about.history or about.history.finished
        fields = {"name": about.name, "file": str(path), "layers": about.layers}
        fields_of_run = {"test_accuracy": accuracy, "finished": finished}
        terminal.result(
            options.json, fields | fields_of_run, f"{about.name}\t{about.outcome}\t{path}"
        )
    return 1 if problems else 0
