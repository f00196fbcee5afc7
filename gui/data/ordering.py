"""Which samples the Data page lists, in which order, and the caption above them."""

from typing import TYPE_CHECKING

import numpy as np

from inkprop.gui.data.selections import Selection, View
from inkprop.model.arrays import Integers
from inkprop.model.data.line_set import LineSet
from inkprop.model.training.evaluation import Evaluation

if TYPE_CHECKING:
    from inkprop.model.training.line_evaluation import LineEvaluation

_ORDER = "the most confident first"
_ABOUT = {
    Selection.DISTORTED: "Five random distortions of each. Training makes new ones every time.",
    Selection.GENERATED: "Styles that MNIST lacks. “None” samples teach a model to be unsure.",
    Selection.OWN: "To keep samples, correct a digit on the Draw page, or do its guided round.",
    Selection.OWN_LINES: "A line is kept when you correct one of its signs on the Draw page.",
    Selection.OWN_CELLS: "A cell is kept when you correct or accept it on the Read page.",
}


def in_cell(
    evaluation: Evaluation, classes: tuple[str, ...], truth: int, answer: int
) -> tuple[Integers, str]:
    """The samples in a cell of the confusion matrix. An answer of −1 stands for any wrong one."""
    order = evaluation.mistakes() if answer < 0 else evaluation.answered(answer)
    how = "wrongly" if answer < 0 else f"as “{classes[answer]}”"
    what = f"Samples of “{classes[truth]}” read {how}, {_ORDER}"
    return order[evaluation.samples.labels[order] == truth], what


def mistakes(scores: "Evaluation | LineEvaluation") -> tuple[Integers, str]:
    if isinstance(scores, Evaluation):
        order = scores.mistakes()
    else:
        order = np.argsort(scores.confidences)[::-1]
        order = order[~scores.right[order]]
    return order, f"Mistakes, {_ORDER}"


def caption_of(view: View, what: str, count: int) -> str:
    parts = [f"{what}: {count:,}."]
    if count and view.can_inspect:
        parts.append(f"{'Double-click' if view.selection.is_own else 'Click'} one to inspect it.")
    if view.selection in _ABOUT:
        parts.append(_ABOUT[view.selection])
    elif isinstance(view.data, LineSet):
        parts += ["All the lines are shown.", *view.data.remarks]
    elif view.data:
        parts += view.data.notes()
    return " ".join(parts)
