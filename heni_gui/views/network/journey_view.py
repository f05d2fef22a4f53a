"""The graph for pictures: one picture's way through the network, live."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from engine.analysis.journey import Cell, Journey
from engine.digits import compact, within
from engine.net.layers.pooling import POOLS
from engine.plots.journey_layout import CAPTION, Box, Column, JourneyLayout
from engine.plots.journey_sheet import Sheet, Words, first_weights, sheet_for, weight_pictures
from heni_gui.models.bundle import Models
from heni_gui.views.network.journey_bar import JourneyBar
from heni_gui.views.network.shape_bar import HEIGHT
from heni_gui.views.widgets.picture_wall import draw_pixels, fitted

LEAST_HEIGHT, LARGE_SIDE = 150, 230
MARK = "#e5484d"  # it shows on black, white, blue and orange alike
ALIGN = {
    "left": (0, Qt.AlignmentFlag.AlignLeft),
    "center": (0.5, Qt.AlignmentFlag.AlignHCenter),
    "right": (1, Qt.AlignmentFlag.AlignRight),
}


def _number(value: float) -> str:
    return compact(within(float(value), 0, 3))


class JourneyView(QWidget):
    def __init__(self, models: Models) -> None:
        super().__init__()
        self._models, self._spotlight = models, models.spotlight
        self.setObjectName("journey")
        self.setAccessibleName("One picture's way through the network")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(True)
        self._bar = JourneyBar(self, models)
        self.plan: JourneyLayout | None = None
        self._pointer: QPointF | None = None
        self.frames = 0
        space = models.space
        for signal in (space.run_changed, space.setup_changed, models.appearance.changed):
            signal.connect(self._arrange)
        self._spotlight.changed.connect(self.update)
        self._arrange()

    def _arrange(self) -> None:
        space, zoom = self._models.space, self._models.appearance.zoom
        settings, top = space.setup.settings, (HEIGHT + 2) * zoom
        self._is_laid_out = bool(space.run and space.run.setup.same_run(space.setup))
        self.plan = JourneyLayout(
            (space.data.picture if space.data is not None else None) or (1, 1),
            settings.conv,
            settings.pool != "none",
            settings.hidden,
            space.run.architecture.outputs if space.run else 1,
            Box(1, top, self.width() - 2, self.height() - top - CAPTION * zoom),
            zoom,
        )
        self.setMinimumSize(self.plan.least_width, round(LEAST_HEIGHT * zoom))
        self._bar.arrange(self.plan)
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    @property
    def _journey(self) -> Journey | None:
        """Unless it is of a run that the settings have left behind."""
        return self._spotlight.journey if self._is_laid_out else None

    def _pointed(self) -> tuple[Column, int, Box] | None:
        pointer = self._pointer
        return self.plan.tile_at(pointer.x(), pointer.y()) if self.plan and pointer else None

    def _cell_pointed(self, journey: Journey) -> Cell | None:
        pointed = self._pointed()
        if not (pointed and self._pointer and pointed[0].kind in ("convolution", "pooling")):
            return None
        (column, channel, tile), shares = pointed, np.array([0.5, 0.5])  # as for its kernel
        if tile.holds(x := self._pointer.x(), y := self._pointer.y()):
            shares = np.array([(y - tile.y) / tile.height, (x - tile.x) / tile.width])
        line, place = (shares * journey.stages[column.number].maps.shape[1:]).astype(int).tolist()
        return Cell(column.number, channel, line, place)

    def hint(self) -> str:
        journey, pointed = self._journey, self._pointed()
        if journey is None:
            return ""
        if cell := self._cell_pointed(journey):
            value = _number(journey.stages[cell.stage].maps[cell[1:]])
            side = journey.patch_in(0, cell).side
            where = f"Map {cell.channel + 1}, cell ({cell.line + 1}, {cell.place + 1})"
            return f"{where} is {value}, and sees {side} × {side} pixels. Click for its sum."
        if pointed and pointed[0].kind == "picture":
            decided = "Covering a blue part weakens the answer, and an orange part strengthens it."
            return decided if pointed[1] else "The picture, as the network is given it."
        if pointed and journey.neurons:
            column, place, _ = pointed
            return f"Neuron {place + 1} gives {_number(journey.neurons[column.number][place])}."
        if pointed:
            return f"The weights of the output {journey.problem.target.titles[pointed[1]]}."
        if journey.stages[1:]:
            return "Blue is positive and orange negative. Point at a map to see what a cell sees."
        return "Blue is positive and orange negative. Point at a neuron's weights to enlarge them."

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, journey, plan = self._models.appearance.theme, self._journey, self.plan
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.card))
            if journey is None or plan is None:
                return
            sheet = sheet_for(plan, journey, self._spotlight.decided, theme)
            sheet.words += self._headings(plan)
            sheet.words.append(
                Words(0, self.height() - CAPTION * plan.zoom / 2, self.hint(), "left")
            )
            self._draw(painter, sheet)
            chosen = self._spotlight.cell if self._spotlight.cell_is_watched else None
            if (cell := self._cell_pointed(journey) or chosen) and journey.has(cell):
                self._mark(painter, plan, journey, cell)
            if (pointed := self._pointed()) and pointed[0].kind == "weights":
                self._enlarge(painter, journey, *pointed[1:])
        self.frames += 1

    def _headings(self, plan: JourneyLayout) -> list[Words]:
        height, width = plan.picture
        texts = {
            "picture": ("Picture", f"{width} × {height}"),
            "pooling": (POOLS[self._models.space.setup.settings.pool], "pooling"),
            "answer": ("Answer", ""),
        }
        return [
            Words(column.box.middle, (0.28 + 0.46 * line) * HEIGHT * plan.zoom, text)
            for column in plan.columns
            for line, text in enumerate(texts.get(column.kind, ()))
        ]

    def _draw(self, painter: QPainter, sheet: Sheet) -> None:
        theme = self._models.appearance.theme
        for box, pixels in sheet.tiles:
            draw_pixels(painter, QRectF(*box), pixels)
        for box, colour in sheet.bars:
            painter.fillRect(QRectF(*box), QColor(colour))
        font = QFont(self.font())
        font.setPixelSize(round(11 * self._models.appearance.zoom))
        for is_strong in (False, True):
            font.setBold(is_strong)
            painter.setFont(font)
            painter.setPen(QColor(theme.text if is_strong else theme.muted))
            for x, y, text, align, _ in (own for own in sheet.words if own.is_strong == is_strong):
                share, flag = ALIGN[align]
                room = QRectF(x - 1000 * share, y - 20, 1000, 40)
                painter.drawText(room, flag | Qt.AlignmentFlag.AlignVCenter, text)

    def _mark(self, painter: QPainter, plan: JourneyLayout, journey: Journey, cell: Cell) -> None:
        """The cell, and its patch in the stage before and in the picture."""
        painter.setPen(QPen(QColor(MARK), 1.5))
        is_pooled = plan.columns[cell.stage].kind == "pooling"
        for stage in {cell.stage, cell.stage - 1, 0}:
            tiles, patch = plan.tiles_of_stage(stage), journey.patch_in(stage, cell)
            if stage == cell.stage or (stage and is_pooled):
                tiles = tiles[cell.channel : cell.channel + 1]
            for tile in tiles:
                box = QRectF(*tile.part(journey.stages[stage].maps.shape[1:], *patch))
                painter.drawRect(box.adjusted(-0.5, -0.5, 0.5, 0.5))

    def _enlarge(self, painter: QPainter, journey: Journey, place: int, tile: Box) -> None:
        assert self.plan is not None
        room, theme = self.plan.room, self._models.appearance.theme
        side = min(LARGE_SIDE * self.plan.zoom, room.height - 4)
        left = tile.x + tile.width + 8 if tile.middle < room.middle else tile.x - side - 8
        box = fitted(
            QRectF(left, room.y + (room.height - side) / 2, side, side), journey.pixels.shape
        )
        draw_pixels(painter, box, weight_pictures(first_weights(journey, place + 1)[-1:], theme)[0])
        painter.setPen(QPen(QColor(theme.text), 1.5))
        for own in (box, QRectF(*tile)):
            painter.drawRect(own)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer, journey = event.position(), self._journey
        is_cell = journey and self._cell_pointed(journey)
        self.setCursor(Qt.CursorShape.CrossCursor if is_cell else Qt.CursorShape.ArrowCursor)
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer, journey = event.position(), self._journey
        cell = self._cell_pointed(journey) if journey else None
        if cell and event.button() == Qt.MouseButton.LeftButton:
            self._spotlight.choose_cell(cell)
