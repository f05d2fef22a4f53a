"""How good the network is, where it goes wrong, and which inputs matter."""

from functools import partial

from PySide6.QtGui import QHideEvent

from engine.analysis.results import Results, results
from engine.plots.results import draw_results, views_of
from heni_gui.models.bundle import Models
from heni_gui.views.data.final_scores import FinalScores
from heni_gui.views.plots.static_plot import StaticPlot
from heni_gui.views.widgets.basics import Line, button, choice, column, label, row
from heni_gui.views.widgets.grid import Grid
from heni_gui.views.widgets.panel import UNTRAINED, Panel
from heni_gui.views.widgets.threshold import Threshold

INPUTS_LISTED = 12  # beside a wrong row, as far as there is room: those that matter most first


class ResultsPanel(Panel):
    def __init__(self, models: Models) -> None:
        super().__init__(models, delay=60)
        self._summary = label(name="results_summary", wrap=True)
        self._final = FinalScores(models)
        self._plot = StaticPlot(
            models, "results", "The answers against the truth, and the inputs that matter"
        )
        self._plot.clicked.connect(self._show_cell)
        self._view = choice("results_view", "Plot", "What the second plot shows.", self._draw, 14)
        self._listing = choice(
            "results_list", "List", "What the table lists.", self._show_table, 12
        )
        self._table = Grid(
            "results_table", "Results", "Each class, the worst rows, or the inputs.", fits=True
        )
        self._note = Line("small", "importance_note")
        self._found: Results | None = None
        self._moment: object = None  # that they are of
        self._job = models.new_job()
        self._job.finished.connect(self._show)
        tip = "Save these results, with the test score, the plots and the settings, as one page."
        ask = partial(models.document.export_asked.emit, "report")
        buttons = row(
            *self._final.buttons, button("Save a report…", "save_report", tip, ask), spacing=4
        )
        choices = row((Threshold(self.space), 3), (self._note, 2), self._view, spacing=12)
        left = column((self._plot, 1), choices, spacing=2)
        right = column(buttons, (self._table, 1), self._listing, spacing=2)
        body = row((left, 13), (right, 7), spacing=10)
        self.setLayout(column(self._summary, (body, 1), self._final, spacing=2))
        self.follow_at_rest()
        self.space.names_changed.connect(self._forget)

    def _forget(self) -> None:
        self._moment = None
        self.outdate()

    def refresh(self) -> None:
        run, moment = self.space.run, self.space.moment
        self._final.refresh()
        if run is None or self.space.running:
            self._job.discard()
            self._found = None
            self._show_table()
            self._summary.setText("")
            self._note.say("")
            self._plot.say(
                "The results are worked out when training rests." if run else "There is no run."
            )
            return
        problem, network = run.problem, run.network(moment)
        earlier = self._found if moment is self._moment else None  # only the threshold has moved
        self._job.start(lambda report: (results(problem, network, report, earlier), moment))

    def _show(self, shown: tuple[Results, object]) -> None:
        self._found, self._moment = found, _ = shown
        self._summary.setText("Not trained yet. " * self.space.shows_random_weights + str(found))
        self._note.say(UNTRAINED if self.space.shows_random_weights else found.importance_note)
        self._note.setVisible(bool(self._note.text()))
        self._view.offer(views_of(found)).setVisible(self._view.count() > 1)
        lists = {"mistakes": "Rows most wrong", "inputs": "Inputs that matter"}
        has_pictures = bool(found.assessment.problem.data.picture)
        if has_pictures:  # the main plot has the worst ones
            lists = {} if found.confusion else {"mistakes": "Pictures most wrong"}
            self._note.say(
                self._note.text() or "Click a cell to see its pictures." * bool(found.confusion)
            )
            self._note.setVisible(bool(self._note.text()))
        self._listing.offer(({"classes": "Each class"} if found.confusion else {}) | lists)
        self._listing.setVisible(self._listing.count() > 1)
        self._draw()
        self._show_table()

    def _show_cell(self, said: float, actual: float) -> None:
        problem = self._found.assessment.problem if self._found else None
        if problem and problem.data.picture and len(problem.target.classes) == 1:
            self.models.spotlight.show_only((round(actual), round(said)))

    def _draw(self) -> None:
        if self._found:
            self._plot.show_drawing(
                partial(draw_results, found=self._found, view=self._view.value())
            )

    def _show_table(self) -> None:
        if self._found is None:
            self._table.fill_rows([], [])
            return
        found, listing = self._found, self._listing.value()
        data, self._table.spare_columns = found.assessment.problem.data, 0
        if listing == "classes" and found.confusion:
            headings, *lines = found.confusion.table()
            self._table.fill_rows(headings, lines)
        elif listing == "inputs":
            lines = [[own.name, f"{own.drop:z.3f} ± {own.spread:.3f}"] for own in found.importances]
            self._table.fill_rows(["Input", "Score lost"], lines)
        else:
            inputs = [own.column for own in found.importances[:INPUTS_LISTED]]
            lines = [
                [str(data.row_number(own.row)), own.actual, own.predicted]
                + [data.inputs[at].show(data.x[own.row, at]) for at in inputs]
                for own in found.mistakes
            ]
            names = [data.inputs[at].title for at in inputs]
            self._table.spare_columns = len(inputs)
            self._table.fill_rows(["Row", "Actual", "Predicted", *names], lines)

    def hideEvent(self, event: QHideEvent) -> None:
        if self._job.busy:
            self._job.discard()
            self.outdate()
