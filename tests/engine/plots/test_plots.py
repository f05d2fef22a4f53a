"""What a picture says is true."""

import tracemalloc

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

import engine
from engine import HeniNet
from engine.analysis.plane import Plane
from engine.plots.boundary import BoundaryPlot
from engine.plots.colouring import Colouring
from engine.plots.palette import LIGHT, as_rgba
from tests.examples import MAZUR, MAZUR_X, MAZUR_Y


def shown(net):
    plane = Plane(net.run.problem.data, net.run.problem)
    plot, colouring = BoundaryPlot(Figure(), LIGHT), Colouring(plane, LIGHT)
    plot.set_data(colouring)
    return plot, colouring, plane.look(net.run.network())


def is_blue(pixels):
    colours = as_rgba(pixels).astype(int)
    return colours[..., 2] - colours[..., 0] > 3  # the plain ground is itself a little blue


def test_a_neuron_is_drawn_at_its_own_values():
    net = engine.train("wave", epochs=5, activation="relu")
    plot, _, look = shown(net)
    curve = plot.axes.lines[-1]
    plot.show(look, neuron=(0, 0))
    x = curve.get_xdata()
    np.testing.assert_allclose(curve.get_ydata(), x, atol=1e-5)
    assert plot.axes.get_ylim()[1] >= x.max()
    assert plot.axes.get_ylabel() == "The neuron's output"
    plot.show(look, neuron=(1, 2))
    expected = np.maximum(0, x * net.weights[0][0, 2] + net.biases[0][2])
    np.testing.assert_allclose(curve.get_ydata(), expected, atol=1e-5)
    plot.show(look)
    assert plot.axes.get_ylabel() == "y"
    np.testing.assert_allclose(curve.get_ydata(), net.predict(x[:, None])[:, 0], atol=1e-5)


def test_the_colour_bar_follows_the_neuron_on_show():
    plot, _, look = shown(engine.train("circle", epochs=1))
    bar = plot.axes.figure.axes[1]
    assert not plot.show(look, neuron=(0, 1)), "the background stays"
    assert [own.get_text() for own in plot.moving if isinstance(own, Text)] == ["−6", "0", "6"]
    plot.show(look)
    assert not any(isinstance(own, Text) for own in plot.moving)
    assert [label.get_text() for label in bar.get_yticklabels()] == ["0", "", "1"]


def test_positive_outputs_are_blue_in_mazurs_example():
    net = HeniNet([2, 2, 2], epochs=1, **MAZUR).fit(MAZUR_X, MAZUR_Y)
    _, colouring, look = shown(net)
    assert is_blue(colouring.tiles(look, net.run.network())[-1]).all()


@pytest.mark.parametrize(
    ("low", "high"), [(1000, 1010), (-1010, -1000), (-1, 9), (1e40, 3e40), (1e-40, 3e-40)]
)
def test_an_amount_has_the_colour_of_its_sign_and_its_range_is_told_apart(low, high):
    x = np.random.default_rng(0).uniform(size=(60, 2))
    net = HeniNet([2, 1], epochs=60).fit(x, low + (high - low) * x[:, 0])
    _, colouring, look = shown(net)
    pixels, values = colouring.answer(look.outputs, False, 64, 64)[0], look.outputs[0, 0]
    clear = np.abs(values) > 0.1 * max(abs(low), abs(high))
    assert np.array_equal(is_blue(pixels)[clear], values[clear] > 0)
    assert len(np.unique(pixels)) > 40


@pytest.mark.parametrize("inputs", [1, 2])
def test_targets_near_1e40_are_plotted(inputs, tmp_path):
    x = np.random.default_rng(0).uniform(size=(30, inputs))
    HeniNet([inputs, 3, 1], epochs=3).fit(x, 1e40 * (1 + x[:, 0])).export(tmp_path / "report.html")
    assert (tmp_path / "report.html").read_text("utf-8").count("<img") == 5


def test_a_very_wide_layer_is_drawn_in_little_memory(tmp_path):
    net = engine.train("circle", hidden=30_000, epochs=1, points=40, lr=0.001)
    tracemalloc.start()
    _, colouring, look = shown(net)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6
    corner = [colouring.plane.samples(0)[5], colouring.plane.samples(1)[60]]
    assert look.outputs[0, 60, 5] == pytest.approx(net.predict(corner)[0], abs=1e-4)


@pytest.mark.parametrize("common", ["a", "b"])
def test_no_class_hides_another(common):
    random = np.random.default_rng(0)
    y = np.where(random.random(1000) < 0.7, common, "b" if common == "a" else "a")
    plot, _, _ = shown(
        HeniNet([2, 1], epochs=1).fit(random.normal(size=(1000, 2)) ** 3, np.sort(y))
    )
    canvas = FigureCanvasAgg(plot.axes.figure)
    canvas.draw()
    left, bottom, right, top = plot.axes.bbox.extents.astype(int)
    pixels = np.asarray(canvas.buffer_rgba())[::-1][bottom:top, left:right].astype(int)
    blueness = pixels[..., 2] - pixels[..., 0]
    blue, orange = (blueness > 120).sum(), (blueness < -120).sum()
    assert blue / (blue + orange) == pytest.approx((y == "b").mean(), abs=0.12)
