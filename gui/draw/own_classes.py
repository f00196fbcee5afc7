"""The user names some classes and draws each 12 times. Then a new model trains on them."""

import re
from functools import partial

from PySide6.QtWidgets import QWidget

from inkprop.gui.draw.guided_round import GuidedRound
from inkprop.gui.state.workspace import Workspace
from inkprop.gui.widgets import dialogs
from inkprop.model.data.formats.source import class_name
from inkprop.model.library import samples

SAMPLES_PER_CLASS = 12
_SETTING = "own_classes"
_PROMPT = (
    "Name two or more shapes or letters, with commas between them.\n"
    f"You will draw each {SAMPLES_PER_CLASS} times, and then a new model learns them."
)


def ask_for_classes(parent: QWidget, workspace: Workspace, guided_round: GuidedRound) -> None:
    def begin(text: str) -> None:
        classes = names_in(text)
        if len(classes) < 2:
            workspace.problem.emit("Name at least two different classes, such as: circle, star")
            return
        workspace.remember(_SETTING, ", ".join(classes))
        # Earlier samples are used, so a stopped round can be continued, or a class added.
        counts = {name: workspace.samples.count(name) for name in classes}
        asked = [n for turn in range(SAMPLES_PER_CLASS) for n in classes if counts[n] <= turn]
        guided_round.begin(asked, partial(train, classes))

    def train(classes: list[str]) -> None:
        collect = partial(samples.as_data_set, classes)
        workspace.files.submit(
            None, collect, lambda path: workspace.training_wanted.emit(str(path))
        )

    dialogs.ask_text(parent, _PROMPT, workspace.recall(_SETTING, "circle, square, star"), begin)


def names_in(text: str) -> list[str]:
    """Names are separated by commas or semicolons or, if there are none, by spaces."""
    names = re.split("[,;，、]", text)
    names = names if len(names) > 1 else text.split()
    return list(dict.fromkeys(filter(None, map(class_name, names))))
