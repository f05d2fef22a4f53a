"""Inside the layers, live."""

from time import perf_counter

from matplotlib.figure import Figure

from engine.arrays import Array
from engine.plots.colouring import Colouring
from engine.plots.layers import Inside, LayersPlot
from engine.plots.palette import Theme
from engine.training.layer_stats import gradient_history, hidden_view
from heni_gui.models.bundle import Models
from heni_gui.views.canvas import LiveCanvas
from heni_gui.views.panel import Panel
from heni_gui.views.parts import Line, choice, column, describe, row
from heni_gui.views.pictures import Picture, offer_picture

HISTORY_EVERY = 0.5  # seconds, in training


class LayersPanel(Panel):
    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.canvas = describe(
            LiveCanvas(), "layers", "Gradients, spreads and idle neurons of each layer", ""
        )
        tip = "The hidden layer whose view of the data is drawn."
        self._layer = choice("seen_by", "Layer", tip, self.outdate, 12)
        self._caption = Line("small", "layers_caption")
        self.setLayout(column((self.canvas, 1), row((self._caption, 1), self._layer), spacing=2))
        self.shown: tuple[Inside, Colouring] | None = None
        self._history: tuple[object, float, tuple[Array, Array]] | None = None
        self._job = models.new_job()
        self._job.finished.connect(self._show)
        offer_picture(self.canvas, models, "layers", self._picture)
        self.follow(models.scene.figures_changed)
        models.appearance.changed.connect(self._restyle)
        self._restyle()

    def _restyle(self) -> None:
        theme = self.models.appearance.theme
        self.canvas.plot = self._plot = LayersPlot(self.canvas.clear(theme), theme)
        self.outdate()

    def refresh(self) -> None:
        frame, figures, run = (
            self.models.scene.frame,
            self.models.scene.figures,
            self.space.run_so_far(),
        )
        if not (frame and figures and run and frame.run is self.space.run):
            self._job.discard()
            self.canvas.hide()
            return
        hidden = {index: f"Hidden layer {index + 1}" for index in range(len(run.shape.activations))}
        self._layer.offer(hidden, len(hidden) - 1 if self._layer.count() != len(hidden) else None)
        self._layer.setVisible(bool(hidden))
        layer, kept = self._layer.value(), self._history
        recent = kept and kept[0] is frame.run and self.space.running and perf_counter() < kept[1]

        def work(_report: object) -> tuple[Inside, Colouring]:
            history = kept[2] if kept and recent else gradient_history(run, 40)
            if not recent:
                self._history = frame.run, perf_counter() + HISTORY_EVERY, history
            view = None if layer is None else hidden_view(run.problem, run.network(), layer)
            return Inside.of(history, figures.layers, view), frame.colouring

        self._job.follow(work)

    def _show(self, shown: tuple[Inside, Colouring]) -> None:
        self.shown = shown
        self.canvas.show()
        self.canvas.refresh(self._plot.show(*shown))
        words = "Spread: the middle 50% and 90% of the values."
        view = shown[0].view
        if view and len(view.axis_names[1]) > 6:
            words += f" The last plot's x axis is the {view.axis_names[0]}."
        self._caption.say(words)

    def _picture(self) -> Picture | None:
        if self.shown is None:
            return None
        inside, colouring = self.shown

        def draw(figure: Figure, theme: Theme) -> None:
            LayersPlot(figure, theme).show(
                inside, Colouring(colouring.plane, theme, colouring.output)
            )

        return draw, (10.0, 3.0)
