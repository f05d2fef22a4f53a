"""Race the gradient modes, the activations, the optimizers or the learning rates."""

from math import inf

from matplotlib.figure import Figure

from engine.experiments.race import RACES
from engine.plots.figures import LOSS_SIZE
from engine.plots.loss import CLOCKS, LossPlot, rival_traces
from engine.plots.palette import Theme
from engine.training.names import subject_of
from heni_gui.models.bundle import Models
from heni_gui.views.plots.canvas import LiveCanvas
from heni_gui.views.plots.pictures import Picture, offer_picture
from heni_gui.views.widgets.basics import Line, choice, column, describe, label, row, switch
from heni_gui.views.widgets.grid import Grid
from heni_gui.views.widgets.panel import Panel, Starter


class RacePanel(Panel):
    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self._race = race = models.race
        self._option = choice(
            "race_option", "What to race", "What the rivals differ in.", self.outdate, 12
        ).offer(RACES)
        tip = "Train the rivals side by side, from the same start. They are then kept under Runs."
        self._starter = Starter(
            race.job, "Race", "race", tip, lambda: race.start(self._option.value())
        )
        tip = "What the x axis counts. Each can give another winner."
        self._clock = choice("race_clock", "Race against", tip, self.outdate, 7).offer(CLOCKS)
        self._log = switch(
            "Log", "race_log", "Show the loss on a logarithmic axis.", self.outdate, on=True
        )
        self.canvas = describe(LiveCanvas(), "race", "The rivals' training losses", "")
        self._subject = Line("muted", "race_subject")
        self._standings = Grid("standings", "Standings", "Where each rival stands.")
        controls = row(
            self._option,
            self._starter,
            (self._subject, 1),
            label("Loss against", "muted"),
            self._clock,
            self._log,
        )
        self.setLayout(
            column(controls, (row((self.canvas, 3), (self._standings, 2), spacing=10), 1))
        )
        offer_picture(self.canvas, models, "race", self._picture)
        self.follow(race.changed, models.appearance.changed)

    def refresh(self) -> None:
        plot = self.canvas.plot_in(self.models.appearance.theme, LossPlot)
        runs, clock = self._race.runs, self._clock.value()
        traces = rival_traces(list(runs.values()), list(runs), clock)
        epochs = next((run.settings for run in runs.values()), self.space.setup.settings).epochs
        end = epochs if clock == "epoch" and epochs else inf
        self.canvas.refresh(plot.show(traces, self._log.isChecked(), end, clock))
        self._starter.show_share(self._race.share_done)
        first = next(iter(runs.values()), None)
        self._subject.say(subject_of(first.setup, first.problem) if first else "")
        lines = []
        for name, run in runs.items():
            record = run.latest.record
            loss = "diverged" if run.stop == "diverged" else f"{record.train:.3g}"
            lines.append([name, loss, f"{record.updates:,}", f"{record.seconds:.3f}"])
        self._standings.fill_rows(["Rival", "Loss", "Updates", "Seconds"], lines)

    def _picture(self) -> Picture | None:
        runs, clock, log = self._race.runs, self._clock.value(), self._log.isChecked()
        traces = rival_traces(list(runs.values()), list(runs), clock)

        def draw(figure: Figure, theme: Theme) -> None:
            LossPlot(figure, theme).show(traces, log, clock=clock)

        return (draw, LOSS_SIZE) if traces else None
