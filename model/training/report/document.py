"""The report: settings, curves, and for each run its confusion matrix and worst mistakes."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from inkprop.model import cores
from inkprop.model.data.dataset import Dataset
from inkprop.model.data.line_set import LineSet
from inkprop.model.nn.history import History
from inkprop.model.nn.model import Model
from inkprop.model.training import divergence
from inkprop.model.training.chart import Chart
from inkprop.model.training.checks import history_of
from inkprop.model.training.curve_charts import Plotted, accuracy_chart, loss_charts
from inkprop.model.training.evaluation import Evaluation, score
from inkprop.model.training.experiments.experiment import Results, View
from inkprop.model.training.report.mistakes import confusion_table, worst_mistakes
from inkprop.model.training.report.svg import svg
from inkprop.model.training.training_data import shifted
from inkprop.model.training.watching.layer_charts import layer_charts

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1b2030; background: #fff;
  max-width: 1000px; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse }
th, td { padding: 2px 10px; text-align: left; vertical-align: top }
.runs tr { border-bottom: 1px solid #e4e7ee }
.runs .differs td { font-weight: bold }
.confusion th, .confusion td { text-align: right; padding: 2px 7px }
.row { display: flex; flex-wrap: wrap; gap: 8px 32px; align-items: start }
.wide { overflow-x: auto }
.chart { width: 480px; max-width: 100% }
.mistakes { display: grid; grid-template-columns: repeat(6, auto); gap: 8px; font-size: 12px }
figure { margin: 0; text-align: center }
img { width: 56px; image-rendering: pixelated }
section { break-inside: avoid }
"""


class Reported(NamedTuple):
    run: Plotted
    classes: tuple[str, ...]
    evaluation: Evaluation | None  # on the test samples


def reported(model: Model, dataset: Dataset | LineSet | None, colour: str) -> Reported:
    """`dataset` is the model's training data, or None if that is not available."""
    history, evaluation = history_of(model), None
    if isinstance(dataset, Dataset) and len(dataset.test) and not history.diverged:
        test = dataset.labelled_as(model.classes, dataset.test)
        evaluation = score(model.network, shifted(test, history.settings.shift))
    return Reported(Plotted(model.name, history, colour), model.classes, evaluation)


def runs_report(runs: Sequence[Reported]) -> str:
    return _document("Training report", "", runs, [])


def experiment_report(results: Results) -> str:
    experiment, plotted = results.experiment, results.first_trials()
    firsts = [results.trials[run.name][0] for run in plotted]
    runs = [Reported(run, t.classes, t.evaluation) for run, t in zip(plotted, firsts, strict=True)]
    count = max(map(len, results.trials.values()))
    sections = []
    if count > 1 or experiment.view == View.TRIALS:
        note = f"Seeds 0 to {count - 1}, with their mean in bold. The other charts show seed 0."
        sections.append(_charts("Trials", note, [results.chart()], plotted))
    last = max(run.history.step for run in plotted)
    both = layer_charts(plotted, 0)[0], layer_charts(plotted, last)[1]
    note = "The gradients are measured at the start of each run, and the dead units at its end."
    sections.append(_charts("Layers", note, both, plotted))
    summary = f"{experiment.method} {experiment.answer}"
    return _document(experiment.question, summary, runs, sections)


def _document(title: str, summary: str, runs: Sequence[Reported], sections: list[str]) -> str:
    plotted = [each.run for each in runs]
    charts = [accuracy_chart(plotted), accuracy_chart(plotted, log=True), *loss_charts(plotted)]
    note = "Solid: validation. Dashed: training. Each kind of loss has its own chart."
    body = [
        f"<h1>{escape(title)}</h1><p>{escape(summary)}</p>",
        f"<h2>Settings and results</h2>{_settings_table(plotted)}",
        _charts("Curves", note, charts, plotted),
        *sections,
        *map(_test_section, runs),
        f"<p>Made with Inkprop, on {cores.COUNT} processor cores. "
        "The same seed gives the same run on the same machine and the same number of cores.</p>",
    ]
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style></head><body>\n"
        + "\n".join(body)
        + "\n</body></html>\n"
    )


def _facts(history: History) -> dict[str, str]:
    settings = {
        name.replace("_", " ").capitalize(): _shown(value)
        for name, value in vars(history.settings).items()
    }
    state = "finished" if history.finished else "stopped"
    return settings | {
        "Data": history.data_name,
        "Changes": ", ".join(f"{c.text} at step {c.step:,}" for c in history.changes) or "none",
        "Steps": f"{history.step:,} ({'diverged' if history.diverged else state})",
        "Time": f"{history.seconds:.1f} s",
        "Validation accuracy": history.validation_text,
        "Test accuracy": history.test_text,
    }


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "all" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def _settings_table(runs: Sequence[Plotted]) -> str:
    """What differs between the runs is bold."""
    facts = [_facts(run.history) for run in runs]
    rows = ["<tr><td></td>" + "".join(f"<th>{_key(run)}</th>" for run in runs) + "</tr>"]
    for name in facts[0]:
        values = [each[name] for each in facts]
        cells = "".join(f"<td>{escape(value)}</td>" for value in values)
        kind = "differs" if len(set(values)) > 1 else "same"
        rows.append(f'<tr class="{kind}"><td>{name}</td>{cells}</tr>')
    return f'<div class="wide"><table class="runs">{"".join(rows)}</table></div>'


def _charts(title: str, note: str, charts: Iterable[Chart], runs: Sequence[Plotted]) -> str:
    keys, drawn = " &emsp; ".join(map(_key, runs)), "".join(map(svg, charts))
    return (
        f'<section><h2>{title}</h2><p>{keys}<br>{note}</p><div class="row">{drawn}</div></section>'
    )


def _key(run: Plotted) -> str:
    return f'<span style="color: {run.colour}">■</span>&nbsp;{escape(run.name)}'


def _test_section(each: Reported) -> str:
    history, evaluation = each.run.history, each.evaluation
    if evaluation:
        content = (
            f"<p>Test accuracy: {evaluation.accuracy:.2%} of {len(evaluation.samples):,}</p>"
            f'<div class="row">{confusion_table(evaluation, each.classes)}'
            f"{worst_mistakes(evaluation, each.classes)}</div>"
        )
    elif history.diverged:
        content = f"<p>This {escape(str(divergence.explained(history)))}.</p>"
    else:
        content = (
            "<p>There is no confusion matrix, because this run's test data was not available.</p>"
        )
    return f"<section><h2>{_key(each.run)}</h2>{content}</section>"
