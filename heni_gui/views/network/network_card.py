"""The graph with its heading: the number of hidden layers."""

from functools import partial

from PySide6.QtWidgets import QFrame

from engine.analysis.plane import Plane
from engine.plots.figures import GRAPH_SIZE
from engine.plots.graph import draw_graph
from heni_gui.models import edits
from heni_gui.models.bundle import Models
from heni_gui.views.network.graph import Graph
from heni_gui.views.network.shape_bar import Stepper
from heni_gui.views.plots.pictures import Picture, offer_picture
from heni_gui.views.widgets.basics import Line, column, label, row, scrolling, styled


class NetworkCard(QFrame):
    def __init__(self, models: Models) -> None:
        super().__init__()
        styled(self, "card")
        self._models, space = models, models.space
        set_count = partial(edits.set_layer_count, space)
        self._layers = Stepper("hidden", "Hidden layers", (0, edits.MOST_LAYERS_OFFERED), set_count)
        self._size = Line("muted", "network_size")
        self.graph = Graph(models)
        parts = (label("Network", "heading"), (self._size, 1), label("Hidden layers", "muted"))
        heading = row(*parts, self._layers, spacing=8)
        self.setLayout(column(heading, (scrolling(self.graph), 1), spacing=2, margin=9))
        offer_picture(self.graph, models, "network", self._picture)
        for signal in (space.setup_changed, space.run_changed, models.appearance.changed):
            signal.connect(self._show)
        self._show()

    def _show(self) -> None:
        space, appearance = self._models.space, self._models.appearance
        self._layers.show_count(len(space.setup.settings.hidden), appearance.theme.text, 24)
        self._layers.setFixedWidth(round(48 + 28 * appearance.zoom))
        if space.run:
            architecture, by_hand = space.run.architecture, space.run.set_by_hand
            name = f"{architecture} · " if len(architecture.dense.sizes) < 7 else ""
            self._size.say(
                f"{name}{architecture.parameter_count:,} parameters" + " · set by hand" * by_hand
            )
        else:
            self._size.say("" if space.error else "Preparing…")

    def _picture(self) -> Picture | None:
        run, scene = self._models.space.run, self._models.scene
        if run is None:
            return None
        plane = Plane(run.problem.data, run.problem, scene.axes)
        return partial(
            draw_graph, plane=plane, network=run.network(self._models.space.moment)
        ), GRAPH_SIZE
