import csv
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkprop.model.nn.history import History, Point
from inkprop.model.nn.model_file import load_model
from inkprop.model.nn.settings import Settings
from inkprop.model.nn.tally import Tally
from inkprop.model.training import curve
from inkprop.model.training.chart import PERCENT, Chart, Series, Style, ticks
from inkprop.model.training.curve_charts import Plotted, accuracy_chart, loss_charts
from inkprop.model.training.presets import preset
from inkprop.model.training.run import Run


def planned(history, batch_size):
    history = replace(history, tally=Tally(samples=1))
    steps = range(1, history.steps + 1)
    return [step for step in steps if curve.point_is_due(replace(history, step=step), batch_size)]


@pytest.mark.parametrize("name", ["cnn-quick", "mlp-quick"])
def test_a_quick_preset_has_25_points_and_8_in_its_first_tenth(name):
    run = Run(preset(name))
    steps = planned(run.history, run.data.batch_size)
    assert len(steps) >= 25
    assert (steps[0], steps[-1]) == (1, run.history.steps)
    assert steps[7] <= run.history.steps / 10


def test_a_long_run_validates_a_tenth_as_many_samples_as_it_learns_from():
    history = History(Settings(""), "", 0, steps=20_000, validation_count=640)
    assert len(planned(history, 32)) * 640 == 20_000 * 32 / 10


def test_a_change_of_rate_has_a_point_before_its_effect(small):
    settings = Settings("dense10", 24, rate=0.01, schedule="constant")
    run = Run(settings, small)
    for progress in run.progress():
        if progress.history.step == 198:
            run.change(rate=0.3)
    points = {point.step: point for point in run.history.curve}
    assert 198 not in planned(Run(settings, small).history, 128)
    assert points[198].validation_loss < 0.6 < points[201].validation_loss


def test_a_long_curve_stays_small_and_keeps_its_ends_and_its_spread():
    points = ()
    for step in range(1, 1_000_000, 800):
        points = curve.extended(points, Point(step, step, 1, 1))
    steps = [point.step for point in points]
    assert (len(steps), steps[0], steps[-1]) == (curve.MOST_POINTS, 1, 999_201)
    assert np.diff(steps).max() < 10_000


def test_exported_names_stay_text():
    text = curve.curves_csv([("=1+1,\n", load_model("mlp").history)])
    rows = list(csv.reader(text.splitlines(True)))
    assert (rows[0][:2], rows[1][0]) == (["run", "step"], "'=1+1,\n")


def plotted(name, settings, count=1500):
    points = (Point(1, 0, 2.3, 0.1, 2.3, 0.1), Point(9, 1, 0.3, 0.9, 0.4, 0.9))
    return Plotted(
        name, History(settings, "", 0, 9, 9, curve=points, validation_count=count), "red"
    )


def test_different_losses_get_charts_of_their_own():
    runs = [
        plotted("a", Settings("dense10")),
        plotted("b", Settings("dense10 sigmoid")),
        plotted("c", Settings("dense10", smoothing=0.1)),
        plotted("d", Settings("dense5 relu dense10")),
    ]
    assert {c.y_title: [s.name for s in c.series if s.name] for c in loss_charts(runs)} == {
        "Cross-entropy": ["a", "d"],
        "Squared error": ["b"],
        "Cross-entropy, smoothing 0.1": ["c"],
    }


def test_validation_on_20_samples_is_a_count_and_not_a_bold_curve():
    few, many = (plotted("a", Settings("dense10"), count) for count in (20, 1500))
    assert (few.history.validation_text, many.history.validation_text) == ("18 of 20", "90.0%")
    assert [series.style for series in accuracy_chart([few]).series] == [Style.DASHED, Style.DOTTED]


@given(st.floats(1e-12, 1e6), st.floats(1.01, 1e24), st.booleans())
def test_ticks_are_few_and_lie_between_the_ends(low, factor, log):
    values = [value for value, _ in ticks(low, low * factor, log)]
    assert 2 <= len(values) <= 9
    assert low * 0.999 <= min(values) < max(values) <= low * factor * 1.001


@pytest.mark.parametrize(
    ("ends", "place"), [((), 0.1), ((95,), 0.1), ((10,), 0.9), ((10, 95), 0.35)]
)
def test_the_legend_gives_way_to_the_curves(ends, place):
    series = tuple(Series("a", (1, 2, 100), (10, end, end), "red", Style.BOLD) for end in ends)
    assert Chart("", "", series, y_range=PERCENT).free_height() == place
