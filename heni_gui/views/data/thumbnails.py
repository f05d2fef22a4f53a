"""Thumbnails of the data sets."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QFrame, QGridLayout, QToolButton

from engine.data.dataset import Dataset
from engine.data.sources import BUILT_IN, SAMPLES, kind_of, title_of
from engine.data.synthetic import GATES, PATTERNS, REACH, generate, truth_table
from engine.plots.palette import NEGATIVE, POSITIVE, Theme, class_colour, mix
from heni_gui.models import edits
from heni_gui.models.bundle import Models
from heni_gui.views.widgets.basics import Line, button, column, label, row
from heni_gui.views.widgets.icons import icon

ACROSS = 6
SIDE = 34
OWN_ICONS = {"drawn": "draw", "typed": "type"}


def thumbnail(name: str, theme: Theme, font: QFont, sharpness: float) -> QIcon:
    picture = QPixmap(QSize(SIDE, SIDE) * sharpness)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(sharpness, sharpness)
        if name in GATES:
            data = truth_table(name)
            depth = data.x[:, 2:].sum(axis=1, keepdims=True) - 0.5 * (data.x.shape[1] > 2)
            places = [11.5, 17.5] + data.x[:, :2] * [11, -11] + depth * [5, -4.5]
            size = 7.0 if len(data) == 4 else 4.4
            font = QFont(font)
            font.setPixelSize(9)
            painter.setFont(font)
            painter.setPen(QColor(theme.muted))
            word = GATES[name].label.split()[0]
            painter.drawText(QRectF(0, 22, SIDE, 12), Qt.AlignmentFlag.AlignCenter, word)
        else:
            data = generate(name, 320 if PATTERNS[name].regression else 160, 0, 0)
            points = data.x if data.x.shape[1] == 2 else np.hstack([data.x, 4.5 * data.y])
            places, size = SIDE / 2 + points * [1, -1] * (SIDE / 2 - 0.5) / REACH, 2.0
        regression = name in PATTERNS and PATTERNS[name].regression
        groups = (data.y[:, 0] * (5 if regression else 1)).round().astype(int)
        for group in np.unique(groups).tolist():
            colour = class_colour(group)
            if regression:
                strength = min(1, 0.1 + 0.36 * abs(group))
                colour = mix(theme.border, POSITIVE if group > 0 else NEGATIVE, strength)
            painter.setPen(QPen(QColor(colour), size, c=Qt.PenCapStyle.RoundCap))
            painter.drawPoints([QPointF(x, y) for x, y in places[groups == group].tolist()])
    return QIcon(picture)


class DataPicker(QFrame):
    table_wanted = Signal()
    columns_wanted = Signal()

    def __init__(self, models: Models) -> None:
        super().__init__()
        self._space = space = models.space
        self._appearance = models.appearance
        self._buttons: dict[str, QToolButton] = {}
        self._document = models.document

        tips = {name: BUILT_IN[name] for name in (*GATES, *PATTERNS)}
        tips |= {"drawn": "Draw your own points", "typed": "Type your own rows"}
        grid = QGridLayout()
        grid.setSpacing(3)
        for index, (name, tip) in enumerate(tips.items()):
            grid.addWidget(self._add(name, "", tip, "thumbnail"), *divmod(index, ACROSS))
        samples = [
            self._add(name, name.title(), f"A real table: {BUILT_IN[name]}", "") for name in SAMPLES
        ]
        tip = "Train on a spreadsheet or a CSV file. You can also drop one here, or paste one."
        table = button("Open table…", "open_table_button", tip, self.table_wanted.emit)
        tip = "See how the table is read, and choose the target and the inputs."
        self._columns = button("Columns…", "columns_button", tip, self.columns_wanted.emit)
        self._title = Line("muted", "data_title")
        heading = row(label("Data", "heading"), (self._title, 1), spacing=8)
        self.setLayout(
            column(heading, grid, row(*samples, spacing=4), row(table, self._columns, spacing=4))
        )
        self._drawing = QTimer(self, singleShot=True, interval=0)  # once the window is up
        self._drawing.timeout.connect(self._draw_icons)
        space.setup_changed.connect(self._show_choice)
        space.run_changed.connect(self._show_choice)
        models.appearance.changed.connect(self._restyle)
        self._restyle()
        self._show_choice()

    def _add(self, name: str, text: str, tip: str, role: str) -> QToolButton:
        made = button(text, f"data_{name}", tip, partial(self._choose, name), role)
        made.setCheckable(True)
        self._buttons[name] = made
        return made

    def _choose(self, name: str) -> None:
        gate = truth_table("xor")
        blank = {"drawn": edits.drawing(), "typed": edits.typed(gate.x, gate.y)}
        edits.choose_data(self._space, (blank | self._document.own_data).get(name, name))
        self._show_choice()

    def _restyle(self) -> None:
        side = SIDE * self._appearance.zoom
        for name in self._buttons.keys() - SAMPLES:
            self._buttons[name].setFixedSize(round(side) + 5, round(side) + 5)
            self._buttons[name].setIconSize(
                QSize(1, 1) * round(side * (0.65 if name in OWN_ICONS else 1))
            )
        self._drawing.start()

    def _draw_icons(self) -> None:
        theme, sharpness = (
            self._appearance.theme,
            self._appearance.zoom * max(2, self.devicePixelRatio()),
        )
        for name in (*GATES, *PATTERNS):
            self._buttons[name].setIcon(thumbnail(name, theme, self.font(), sharpness))
        for name, shape in OWN_ICONS.items():
            self._buttons[name].setIcon(icon(shape, theme.muted))

    def _show_choice(self) -> None:
        source, data = self._space.setup.source, self._space.data
        chosen = source if isinstance(source, str) else kind_of(source)
        for name, made in self._buttons.items():
            made.setChecked(name == chosen)
        rows = f" · {len(data):,} rows" if data is not None and data.origin == "table" else ""
        self._title.say(title_of(source) + rows)
        self._columns.setVisible(kind_of(source) == "table" and not isinstance(source, Dataset))
