"""The graph with its heading: the number of hidden layers."""

from functools import partial

from PySide6.QtWidgets import QFrame, QStackedLayout

from engine.analysis.plane import Plane
from engine.plots.figures import GRAPH_SIZE
from engine.plots.graph import draw_graph
from engine.plots.pictures import draw_journey
from heni_gui.models import edits, picture_edits
from heni_gui.models.bundle import Models
from heni_gui.views.network.graph import Graph
from heni_gui.views.network.journey_view import JourneyView
from heni_gui.views.network.shape_bar import Stepper
from heni_gui.views.plots.pictures import Picture, offer_picture
from heni_gui.views.widgets.basics import Line, box, column, label, row, scrolling, styled


class NetworkCard(QFrame):
    def __init__(self, models: Models) -> None:
        super().__init__()
        styled(self, "card")
        self._models, space = models, models.space
        set_count = partial(edits.set_layer_count, space)
        self._layers = Stepper("hidden", "Hidden layers", (0, edits.MOST_LAYERS_OFFERED), set_count)
        self._size = Line("muted", "network_size")
        self.graph = Graph(models)
        self._journey: JourneyView | None = None  # made when there first are pictures
        set_count = partial(picture_edits.set_convolution_count, space)
        limits = 0, picture_edits.MOST_CONVOLUTIONS
        self._convolutions = Stepper("conv", "Convolutions", limits, set_count)
        self._of_pictures = box(row(label("Convolutions", "muted"), self._convolutions, spacing=4))
        parts = (label("Network", "heading"), (self._size, 1), self._of_pictures)
        heading = row(*parts, label("Hidden layers", "muted"), self._layers, spacing=8)
        self._pages = QStackedLayout()
        self.setLayout(column(heading, (self._pages, 1), spacing=2, margin=9))
        self._pages.addWidget(scrolling(self.graph))
        offer_picture(self.graph, models, "network", self._picture)
        for signal in (space.setup_changed, space.run_changed, models.appearance.changed):
            signal.connect(self._show)
        self._show()

    def _show(self) -> None:
        space, appearance = self._models.space, self._models.appearance
        settings = space.setup.settings
        for stepper, sizes in (
            (self._layers, settings.hidden),
            (self._convolutions, settings.conv),
        ):
            stepper.show_count(len(sizes), appearance.theme.text, 24)
            stepper.setFixedWidth(round(48 + 28 * appearance.zoom))
        has_pictures = space.shows_pictures
        if has_pictures and self._journey is None:
            self._journey = JourneyView(self._models)
            self._pages.addWidget(scrolling(self._journey))
            offer_picture(self._journey, self._models, "journey", self._picture)
        self._pages.setCurrentIndex(int(has_pictures))
        self._of_pictures.setVisible(has_pictures)
        if space.run:
            architecture, by_hand = space.run.architecture, space.run.set_by_hand
            name = (
                f"{architecture} · "
                if len(architecture.dense.sizes) < 7 and not has_pictures
                else ""
            )
            self._size.say(
                f"{name}{architecture.parameter_count:,} parameters" + " · set by hand" * by_hand
            )
        else:
            self._size.say("" if space.error else "Preparing…")

    def _picture(self) -> Picture | None:
        run, scene = self._models.space.run, self._models.scene
        if run is None:
            return None
        if journey := self._models.spotlight.journey:
            return partial(draw_journey, journey=journey), GRAPH_SIZE
        plane = Plane(run.problem.data, run.problem, scene.axes)
        return partial(
            draw_graph, plane=plane, network=run.network(self._models.space.moment)
        ), GRAPH_SIZE
