"""The tools for drawing points: a pen for each class, an eraser, and Clear."""

from functools import partial

from PySide6.QtWidgets import QButtonGroup, QFrame, QWidget

from engine.data.sources import kind_of
from engine.plots.palette import class_colour
from heni_gui.models import edits
from heni_gui.models.bundle import Models
from heni_gui.views.widgets.basics import button, column, label, row

MARKS = "●■▲◆▼✚✖◀▶⬢"  # the plots' markers, as letters


class Pens(QFrame):
    def __init__(self, parent: QWidget, models: Models) -> None:
        super().__init__(parent)
        self._space, group = models.space, QButtonGroup(self)
        tools = []
        for pen, mark in [*enumerate(MARKS), (None, "Erase")]:
            tip = (
                "Drag over points to erase them." if pen is None else f"Draw points of class {pen}."
            )
            name = "eraser" if pen is None else f"pen_{pen}"
            tool = button(mark, name, tip, partial(setattr, models.scene, "pen", pen))
            tool.setCheckable(True)
            tool.setChecked(pen == models.scene.pen)
            if pen is not None:
                tool.setAccessibleName(f"Class {pen}")
                tool.setStyleSheet(f"QToolButton {{ color: {class_colour(pen)}; }}")
            group.addButton(tool)
            tools.append(tool)
        clear = button("Clear", "clear_points", "Erase every point.", self._clear)
        hint = label("Click or drag in the plot to add points.", "small", wrap=True)
        rows = (row(*part, spacing=4) for part in (tools[:5], tools[5:10], [tools[10], clear]))
        self.setLayout(column(label("Pens", "heading"), *rows, hint, spacing=4))
        self._space.setup_changed.connect(self._follow_data)
        self._follow_data()

    def _clear(self) -> None:
        edits.erase_points(self._space, None)

    def _follow_data(self) -> None:
        self.setHidden(kind_of(self._space.setup.source) != "drawn")
