"""Where the numbers of a backprop step go on the graph, so that they cover nothing."""

from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QFontMetrics

from engine.net.dense_part import BIAS
from heni_gui.models.backprop import Spotlight
from heni_gui.views.network.diagram import Diagram

MOST_NUMBERED_EDGES = 6
ALONG_AN_EDGE = (0.37, 0.5, 0.63, 0.27, 0.73)
LEAST_PITCH = 30  # with neurons closer than this, nobody can tell whose number is whose
GAP = 3


class Plates:
    """A number that finds no free place is left to the panel's table."""

    def __init__(self, diagram: Diagram, taken: Iterable[QRect], metrics: QFontMetrics) -> None:
        self._diagram, self._metrics = diagram, metrics
        self._taken = [QRectF(own) for own in taken]
        self.placed: list[tuple[QRectF, str]] = []

    def number(self, light: Spotlight, tiles: list[list[QRect]]) -> None:
        for column, (symbol, values) in light.neurons.items():
            for tile, value in zip(tiles[column], values, strict=False):
                self._beside(QRectF(tile), f"{symbol}{value:z.3g}", column)
        layout = self._diagram.layout
        if light.edges is None or layout.pitch <= LEAST_PITCH * layout.zoom:
            return
        drawn = [own for own in self._diagram.parameters(light.columns[0]) if own.source != BIAS]
        for which in drawn:
            if len(drawn) <= MOST_NUMBERED_EDGES or which.target == light.target:
                spots = (QPointF(*self._diagram.spot(which, share)) for share in ALONG_AN_EDGE)
                self._place(f"{light.edges[which.source, which.target]:z.3g}", spots)

    def _plate(self, text: str) -> QRectF:
        return QRectF(0, 0, self._metrics.horizontalAdvance(text) + 7, self._metrics.height() + 1)

    def _beside(self, tile: QRectF, text: str, column: int) -> None:
        """Level with the tile, on the side that has no names."""
        reach = (tile.width() + self._plate(text).width()) / 2 + GAP
        is_output = column == len(self._diagram.layout.sizes) - 1
        below = (tile.height() + self._plate(text).height()) / 2 + 2 * GAP  # clear of the bias
        offsets = [(0, below)] * is_output + [(reach, 0)] * (not is_output) + [(-reach, 0)]
        self._place(text, (tile.center() + QPointF(*offset) for offset in offsets))

    def _place(self, text: str, centres: Iterable[QPointF]) -> None:
        plate = self._plate(text)
        for centre in centres:
            plate.moveCenter(centre)
            if plate.left() >= 0 and not any(map(plate.intersects, self._taken)):
                self._taken.append(plate)
                self.placed.append((plate, text))
                return
