"""Race the gradient modes, the activations, the optimizers or the learning rates."""

from math import inf

from matplotlib.figure import Figure

from engine.experiments.race import RACES
from engine.experiments.standings import standings
from engine.plots.figures import LOSS_SIZE
from engine.plots.loss import CLOCKS, LossPlot, Trace, loss_names, rival_traces
from engine.plots.palette import Theme
from engine.training.names import subject_of
from heni_gui.models.bundle import Models
from heni_gui.models.scores import RunScores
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
        tip = "The training loss shows who learns fastest, and the held-out loss who learns best."
        self._part = choice("race_part", "Loss drawn", tip, self.outdate, 10)
        self._scores = RunScores(self.space)
        self.canvas = describe(LiveCanvas(), "race", "The rivals' losses", "")
        self._subject = Line("muted", "race_subject")
        self._standings = Grid("standings", "Standings", "Where each rival stands.", fits=True)
        controls = row(
            self._option,
            self._starter,
            (self._subject, 1),
            self._part,
            label("against", "muted"),
            self._clock,
            self._log,
        )
        self.setLayout(
            column(controls, (row((self.canvas, 1), (self._standings, 1), spacing=10), 1))
        )
        offer_picture(self.canvas, models, "race", self._picture)
        self.follow(race.changed, self._scores.changed, models.appearance.changed)

    def _traces(self) -> tuple[list[Trace], str]:
        """And what they measure."""
        runs, run = self._race.runs, self.space.run
        names = loss_names([*runs.values()] or [*filter(None, [run])])
        part = self._part.offer(names, self._part.value() or "train").value()
        return rival_traces(list(runs.values()), list(runs), self._clock.value(), part), names[part]

    def refresh(self) -> None:
        plot = self.canvas.plot_in(self.models.appearance.theme, LossPlot)
        runs, clock, (traces, measure) = self._race.runs, self._clock.value(), self._traces()
        epochs = next((run.settings for run in runs.values()), self.space.setup.settings).epochs
        end = epochs if clock == "epoch" and epochs else inf
        self.canvas.refresh(plot.show(traces, self._log.isChecked(), end, clock, measure=measure))
        self._starter.show_share(self._race.share_done)
        first = next(iter(runs.values()), None)
        self._subject.say(subject_of(first.setup, first.problem) if first else "")
        rivals = list(runs.values())
        headings, lines = standings(rivals, self._scores.of(rivals))
        lines = [
            [name, *line, f"{run.latest.record.updates:,}", f"{run.latest.record.seconds:.2f}"]
            for (name, run), line in zip(runs.items(), lines, strict=True)
        ]
        self._standings.fill_rows(["Rival", *headings, "Updates", "Seconds"] * bool(runs), lines)

    def _picture(self) -> Picture | None:
        (traces, measure), clock, log = self._traces(), self._clock.value(), self._log.isChecked()

        def draw(figure: Figure, theme: Theme) -> None:
            LossPlot(figure, theme).show(traces, log, clock=clock, measure=measure)

        return (draw, LOSS_SIZE) if traces else None
