"""Is the network worth it? Cross-validates it beside simple models."""

from functools import partial

from engine.experiments.comparison import NO_ROWS_TO_SPARE, Comparison, compare
from engine.plots.comparisons import draw_comparison
from engine.training.names import subject_of
from engine.training.setup import Setup
from heni_gui.models.bundle import Models
from heni_gui.views.plots.static_plot import StaticPlot
from heni_gui.views.widgets.basics import column, label, row
from heni_gui.views.widgets.grid import Grid
from heni_gui.views.widgets.panel import Panel, Starter

INVITATION = "Is the network worth it? Try it beside simpler models, on the same rows."


class SimplePanel(Panel):
    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self._job = models.new_job()
        tip = "Cross-validate the present settings beside four simple models. No test row is used."
        self._starter = Starter(self._job, "Compare", "simple", tip, self._start)
        self._verdict = label(role="heading", name="simple_verdict", wrap=True)
        self._plot = StaticPlot(models, "simple_models", "Each model's score, with its interval")
        self._table = Grid(
            "simple_table", "Models", "Each model's cross-validated score.", fits=True
        )
        self._method = label(role="small", name="simple_method", wrap=True)
        self._found: tuple[Setup, Comparison] | None = None
        top = row(self._starter, (self._verdict, 1), spacing=10)
        body = row((self._plot, 1), (self._table, 1), spacing=10)
        self.setLayout(column(top, (body, 1), self._method, spacing=4))
        self._job.reported.connect(self._starter.show_share)
        self._job.finished.connect(self._keep)
        self._job.refused.connect(self.space.noticed)
        models.document.replaced.connect(self._forget)
        self.follow(self._job.busy_changed, self.space.setup_changed, self.space.run_changed)

    def _start(self) -> None:
        setup, run = self.space.setup, self.space.run
        if run:
            self.space.pause()
            problem = run.problem
            self._job.start(lambda report: (setup, compare(setup, problem, None, report)))

    def _keep(self, found: tuple[Setup, Comparison]) -> None:
        self._found = found

    def _forget(self) -> None:
        self._job.discard()
        self._found = None
        self.outdate()

    def refresh(self) -> None:
        is_exact = bool(self.space.data and self.space.data.is_truth_table)
        self._starter.setEnabled(self._job.busy or not is_exact)
        if self._found is None or self._job.busy or is_exact:
            for words in (self._verdict, self._method):
                words.setText("")
            self._table.fill_rows([], [])
            self._plot.say(
                "Training…" if self._job.busy else NO_ROWS_TO_SPARE if is_exact else INVITATION
            )
            return
        (setup, found), present = self._found, self.space.setup
        is_present = setup.same_data(present) and setup.settings == present.settings
        self._verdict.setText("With earlier settings: " * (not is_present) + found.verdict)
        self._method.setText(
            " ".join([f"{subject_of(setup, found.problem)}.", found.method, *found.notes])
        )
        headings, *lines = found.table()
        self._table.fill_rows(["\n".join(own.rsplit(" ", 1)) for own in headings], lines)
        self._plot.show_drawing(partial(draw_comparison, comparison=found))
