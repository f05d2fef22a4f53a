"""The loss landscape around the run's path, or around the paths of a race."""

from functools import partial

from PySide6.QtGui import QHideEvent

from engine.analysis.landscape import Landscape, survey
from engine.plots.comparisons import draw_landscape
from heni_gui.models.bundle import Models
from heni_gui.threads.jobs import Report
from heni_gui.views.plots.static_plot import StaticPlot
from heni_gui.views.widgets.basics import STRETCH, box, choice, column, label, row
from heni_gui.views.widgets.panel import Panel, Starter

ABOUT = (
    "The network has {count:,} parameters, and this is one flat slice through them: the plane that "
    "the path mostly lies in. The loss is measured on {rows:,} training rows."
)


class LandscapePanel(Panel):
    def __init__(self, models: Models) -> None:
        super().__init__(models, delay=100)
        self._subject = choice(
            "landscape_of", "Landscape of", "Whose path to draw.", self.outdate, 10
        )
        self._plot = StaticPlot(models, "landscape", "The loss landscape")
        self._about = label(role="muted", name="landscape_about", wrap=True)
        self._job = models.new_job()
        self._job.finished.connect(self._show)
        self._job.refused.connect(self._plot.say)
        self._starter = Starter(
            self._job,
            "Draw",
            "landscape",
            "Draw the landscape as the run stands now.",
            self._survey,
        )
        self._job.reported.connect(self._starter.show_share)
        side = box(
            column(self._subject, row(self._starter, STRETCH), self._about, STRETCH, spacing=8)
        )
        self.setLayout(row((side, 1), (self._plot, 3), spacing=10))
        self._race_seen: object = None
        self.follow(models.race.job.busy_changed)
        self.follow_at_rest()

    def refresh(self) -> None:
        race = self.models.race
        raced = bool(race.runs) and not race.job.busy and race.option != "activation"
        subjects = {"run": "This run"} | ({"race": "The last race"} if raced else {})
        is_news = raced and race.runs is not self._race_seen
        self._subject.offer(subjects, "race" if is_news else None)
        self._race_seen = race.runs if raced else self._race_seen
        if self.space.running and self._subject.value() == "run":
            self._job.discard()
            self._plot.say("The landscape is drawn when training rests.")
        else:
            self._survey()

    def _survey(self) -> None:
        runs = {"path": self.space.run_so_far()}
        if self._subject.value() == "race":
            runs = {name: run.up_to(run.latest) for name, run in self.models.race.runs.items()}
        paths = [run for run in runs.values() if run]
        if not paths:
            self._plot.say("There is no run to draw.")
            return

        def work(report: Report) -> tuple[Landscape, list[str], int]:
            return survey(paths, report), list(runs), paths[0].architecture.parameter_count

        self._job.start(work)

    def _show(self, result: tuple[Landscape, list[str], int]) -> None:
        land, names, count = result
        self._about.setText(ABOUT.format(count=count, rows=land.rows))
        self._plot.show_drawing(partial(draw_landscape, land=land, names=names))

    def hideEvent(self, event: QHideEvent) -> None:
        if self._job.busy:
            self._job.discard()
            self.outdate()
