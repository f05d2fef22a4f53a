"""The activation functions and their derivatives, with the ones in use picked out."""

from functools import partial
from html import escape

from PySide6.QtCore import Qt

from engine.net.activations import ACTIVATIONS
from engine.plots.functions import draw_functions
from engine.plots.palette import line_colour
from heni_gui.models.appearance import tint
from heni_gui.models.bundle import Models
from heni_gui.views.plots.static_plot import StaticPlot
from heni_gui.views.widgets.basics import label, row
from heni_gui.views.widgets.panel import Panel


class FunctionsPanel(Panel):
    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self._plot = StaticPlot(models, "functions", "Activations and their derivatives")
        self._formulas = label(name="formulas")
        self._formulas.setTextFormat(Qt.TextFormat.RichText)
        self.setLayout(row((self._plot, 1), self._formulas, spacing=10))
        self._shown: object = None
        self.follow(self.space.setup_changed, models.appearance.changed)

    def refresh(self) -> None:
        in_use, theme = set(self.space.setup.settings.activations), self.models.appearance.theme
        if (in_use, theme) == self._shown:
            return
        self._shown = in_use, theme
        self._plot.show_drawing(partial(draw_functions, in_use=in_use))
        lines = [f"<tr style='color:{theme.muted}'><td></td><td>f(z)</td><td>f′(z)</td></tr>"]
        for index, (name, own) in enumerate(ACTIVATIONS.items()):
            mark = f"<span style='color:{line_colour(index)}'>●</span> {own.short_label}"
            style = f"background:{tint(theme)}" if name in in_use else f"color:{theme.muted}"
            cells = "".join(
                f"<td>{cell}</td>"
                for cell in (mark, escape(own.formula), escape(own.slope_formula))
            )
            lines.append(f"<tr style='{style}'>{cells}</tr>")
        self._formulas.setText(f"<table cellspacing=0 cellpadding=4>{''.join(lines)}</table>")
