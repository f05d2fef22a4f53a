"""Numbers on show keep the digits that tell them apart."""

from itertools import pairwise

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from engine import HeniNet
from engine.digits import compact, readable
from engine.plots.figures import boundary_drawing
from engine.plots.palette import LIGHT


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (1700001877.5, "1700001877.5"),
        (1700001877.123456, "1700001877.1"),
        (48.8566101, "48.8566101"),
        (0.1 + 0.2, "0.3"),
        (np.float32(0.1), "0.1"),
        (1 / 3, "0.333333"),
        (1e40 / 3, "3.33333e+39"),
    ],
)
def test_a_value_keeps_its_whole_digits_and_those_that_were_written(value, text):
    assert readable(value) == text


def test_round_numbers_are_short_and_years_have_no_comma():
    values = (1950, 25_000, -1.5e6, 1e-5, 0.30000000000000004, 1_700_001_000)
    assert " ".join(map(compact, values)) == "1950 25,000 −1.5e6 1e−5 0.3 1,700,001,000"


@pytest.mark.parametrize(
    ("low", "span"), [(1950, 70), (1.7e9, 4000), (48.8566, 1e-4), (1e40, 1e40)]
)
def test_ticks_say_where_they_are_and_do_not_overlap(low, span):
    x = low + span * np.linspace(0, 1, 40)
    figure = Figure((3.6, 3.2))
    boundary_drawing(HeniNet([1, 4, 1], epochs=20).fit(x[:, None], x).run)(figure, LIGHT)
    FigureCanvasAgg(figure).draw()
    axes = figure.axes[0]
    for axis in (axes.xaxis, axes.yaxis):
        texts = [label.get_text().replace(",", "") for label in axis.get_ticklabels()]
        np.testing.assert_allclose(
            list(map(float, texts)), axis.get_ticklocs(), rtol=0, atol=span / 1e6
        )
    boxes = [label.get_window_extent() for label in axes.get_xticklabels()]
    assert len(boxes) > 1
    assert all(left.x1 < right.x0 for left, right in pairwise(boxes))
    assert np.abs(axes.lines[-1].get_ydata() - axes.lines[-1].get_xdata()).max() < span / 3
