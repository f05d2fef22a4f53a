"""The activation functions on one chart, and their derivatives on another."""

from collections.abc import Collection

import numpy as np
from matplotlib.figure import Figure

from engine.net.activations import ACTIVATIONS
from engine.plots.axes import dress, legend, panels
from engine.plots.palette import Theme, line_colour

REACH = 4


def draw_functions(figure: Figure, theme: Theme, in_use: Collection[str]) -> None:
    values, slopes = panels(figure, 2)
    dress(values, theme, "Activation  f(z)", "z").set(xlim=(-REACH, REACH), ylim=(-1.3, 4))
    dress(slopes, theme, "Derivative  f′(z)", "z").set(xlim=(-REACH, REACH), ylim=(-1.1, 1.3))
    z = np.linspace(-REACH, REACH, 400)
    for axes in (values, slopes):
        axes.axhline(0, color=theme.border, linewidth=0.8)
        axes.axvline(0, color=theme.border, linewidth=0.8)
    for index, (name, activation) in enumerate(ACTIVATIONS.items()):
        used = name in in_use
        for axes, curve in ((values, activation(z)), (slopes, activation.derivative(z))):
            (line,) = axes.plot(z, curve, color=line_colour(index), label=activation.label)
            line.set(linewidth=2.8 if used else 1, alpha=1 if used else 0.6, zorder=2 + used)
    labels = [activation.short_label for activation in ACTIVATIONS.values()]
    key = {"loc": "upper left", "labelspacing": 0.1, "handlelength": 0.8, "borderaxespad": 0.1}
    legend(values, theme, values.lines[2:], labels, **key)
