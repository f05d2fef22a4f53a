"""Inside the layers, live."""

from functools import partial
from time import perf_counter

from engine.arrays import Array
from engine.plots.layers import LAYER_PLOTS, Inside, LayerPlot, draw_layers
from engine.training.diagnosis.layer_stats import gradient_history, hidden_view
from heni_gui.models.bundle import Models
from heni_gui.threads.turns import Turn
from heni_gui.views.plots.canvas import LiveCanvas
from heni_gui.views.plots.pictures import Picture, offer_picture
from heni_gui.views.widgets.basics import Line, box, choice, column, describe, row
from heni_gui.views.widgets.panel import Panel

HISTORY_EVERY = 0.5  # seconds, in training
HISTORY_POINTS = 40


class LayersPanel(Panel):
    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self._canvases = {
            kind: describe(LiveCanvas(), kind.__name__, kind.title, "") for kind in LAYER_PLOTS
        }
        self._plots = box(
            row(*zip(self._canvases.values(), LAYER_PLOTS.values(), strict=True), spacing=0)
        )
        tip = "The hidden layer whose view of the data is drawn."
        self._layer = choice("seen_by", "Layer", tip, self.outdate, 12)
        self._caption = Line("small", "layers_caption")
        self.setLayout(column((self._plots, 1), row((self._caption, 1), self._layer), spacing=2))
        self._plots.hide()
        self.shown: Inside | None = None
        self._history: tuple[object, float, tuple[Array, Array]] | None = None
        self._job = models.new_job()
        self._job.finished.connect(self._show)
        # The plots are filled one at a time, so that together they never hold up a frame.
        self._unfilled: list[type[LayerPlot]] = []
        self._filling = Turn(self, self._fill_next)
        offer_picture(self._plots, models, "layers", self._picture)
        self.follow(models.scene.figures_changed)

    def refresh(self) -> None:
        frame, figures, run = (
            self.models.scene.frame,
            self.models.scene.figures,
            self.space.run_so_far(),
        )
        if not (frame and figures and run and frame.run is self.space.run):
            self._job.discard()
            self._plots.hide()
            return
        hidden = {
            index: f"Hidden layer {index + 1}"
            for index in range(len(run.architecture.dense.activations))
        }
        self._layer.offer(hidden, len(hidden) - 1 if self._layer.count() != len(hidden) else None)
        self._layer.setVisible(bool(hidden))
        layer, kept = self._layer.value(), self._history
        recent = kept and kept[0] is frame.run and self.space.running and perf_counter() < kept[1]

        def work(_report: object) -> Inside:
            history = kept[2] if kept and recent else gradient_history(run, HISTORY_POINTS)
            if not recent:
                self._history = frame.run, perf_counter() + HISTORY_EVERY, history
            view = None if layer is None else hidden_view(run.problem, run.network(), layer)
            return Inside.of(history, figures.layers, view, frame.colouring)

        self._job.follow(work)

    def _show(self, inside: Inside) -> None:
        self.shown = inside
        self._unfilled += [kind for kind in LAYER_PLOTS if kind not in self._unfilled]
        self._filling.start()
        words = "Spread: the middle 50% and 90% of the values."
        if inside.view and inside.view.projected:
            words += f" The last plot's x axis is the {inside.view.axis_names[0]}."
        self._caption.say(words)

    def _fill_next(self) -> None:
        assert self.shown is not None
        kind = self._unfilled.pop(0)
        canvas = self._canvases[kind]
        canvas.refresh(canvas.plot_in(self.models.appearance.theme, kind).show(self.shown))
        if self._unfilled:
            self._filling.start()
        else:
            self._plots.setVisible(self.space.run is not None)

    def _picture(self) -> Picture | None:
        return (partial(draw_layers, inside=self.shown), (10.0, 3.0)) if self.shown else None
