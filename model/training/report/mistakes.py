"""A model's confusion matrix and its worst mistakes, as HTML."""

import base64
import io
from html import escape

from PIL import Image

from inkprop.model.arrays import Pixels
from inkprop.model.training.evaluation import Evaluation

_MOST_CLASSES = 62  # a larger matrix becomes a list of its largest mistakes
_MOST_PAIRS = 30
_MOST_MISTAKES = 18


def confusion_table(evaluation: Evaluation, classes: tuple[str, ...]) -> str:
    counts, names = evaluation.confusion(), list(map(escape, classes))
    wrong = [(pair, count) for pair, count in counts.most_common() if pair[0] != pair[1]]
    if len(classes) > _MOST_CLASSES:
        caption = "The most common mistakes"
        rows = ["<th>True class</th><th>Answer</th><th>Count</th>"] + [
            f"<td>{names[truth]}</td><td>{names[answer]}</td><td>{count}</td>"
            for (truth, answer), count in wrong[:_MOST_PAIRS]
        ]
    else:
        caption = "Confusion matrix: the true class in rows, the answer in columns"
        most = wrong[0][1] if wrong else 1
        rows = ["<td></td>" + "".join(f"<th>{name}</th>" for name in names)]
        for truth, name in enumerate(names):
            cells = (_cell(counts[truth, k], k == truth, most) for k in range(len(names)))
            rows.append(f"<th>{name}</th>{''.join(cells)}")
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<div class="wide"><p>{caption}</p><table class="confusion">{body}</table></div>'


def worst_mistakes(evaluation: Evaluation, classes: tuple[str, ...]) -> str:
    samples, figures = evaluation.samples, []
    for at in evaluation.mistakes()[:_MOST_MISTAKES]:
        truth, answer = classes[samples.labels[at]], classes[evaluation.answers[at]]
        figures.append(
            f'<figure><img alt="{escape(truth)}" src="{_data_url(samples.images[at])}"><figcaption>'
            f"{escape(truth)} as {escape(answer)}<br>{evaluation.confidences[at]:.0%}"
            "</figcaption></figure>"
        )
    caption = "Worst mistakes: the wrong answers with the highest confidence" if figures else ""
    return f'<div><p>{caption}</p><div class="mistakes">{"".join(figures)}</div></div>'


def _cell(count: int, is_right: bool, most_wrong: int) -> str:
    shade = "#e2ebfb" if is_right else f"rgba(224, 138, 0, {0.7 * count / most_wrong:.2f})"
    return f'<td style="background: {shade}">{count or "·"}</td>'


def _data_url(image: Pixels) -> str:
    file = io.BytesIO()
    Image.fromarray(image.astype("uint8")).save(file, "PNG")
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
