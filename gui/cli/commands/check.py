"""inkprop check"""

from argparse import ArgumentParser, Namespace

from inkprop.gui.cli import terminal
from inkprop.gui.cli.arguments import FILE
from inkprop.model.nn.gradient_check import check
from inkprop.model.nn.own_code import load_code


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", **FILE, help="a Python file with your own layers or optimisers")


def run(options: Namespace) -> int:
    all_right = True
    for word, kind in load_code(options.file).items():
        for finding in check(word, kind):
            all_right &= finding.right
            text = f"{finding.subject} is {'right' if finding.right else 'WRONG'}: {finding.detail}"
            terminal.result(options.json, finding._asdict(), text)
    return 0 if all_right else 1
