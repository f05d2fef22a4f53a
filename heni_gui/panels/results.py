"""How good the network is, where it goes wrong, and which inputs matter."""

from functools import partial

from PySide6.QtGui import QHideEvent

from engine.analysis.results import Results, results
from engine.data.dataset import Dataset
from engine.plots.results import draw_results, results_in_words
from heni_gui.models.bundle import Models
from heni_gui.views.plots.static_plot import StaticPlot
from heni_gui.views.widgets.basics import Line, button, choice, column, row
from heni_gui.views.widgets.grid import Grid
from heni_gui.views.widgets.panel import UNTRAINED, Panel

INPUTS_LISTED = 12  # beside a wrong row, as far as there is room: those that matter most first


def _share(value: float | None) -> str:
    return "–" if value is None else f"{value:.0%}"


class ResultsPanel(Panel):
    def __init__(self, models: Models) -> None:
        super().__init__(models, delay=100)
        self._summary = Line(name="results_summary")
        self._plot = StaticPlot(
            models, "results", "The answers against the truth, and the inputs that matter"
        )
        self._listing = choice(
            "results_list", "List", "What the table lists.", self._show_table, 12
        )
        self._table = Grid(
            "results_table", "Results", "Each class, the worst rows, or the inputs.", fits=True
        )
        self._note = Line("small", "importance_note")
        self._found: tuple[Results, Dataset] | None = None
        self._job = models.new_job()
        self._job.finished.connect(self._show)
        tip = "Save these results, with the plots and the settings, as one page."
        ask = partial(models.document.export_asked.emit, "report")
        top = row((self._summary, 1), button("Save a report…", "save_report", tip, ask))
        left, right = (
            column((self._plot, 1), self._note, spacing=0),
            column(self._listing, (self._table, 1), spacing=2),
        )
        self.setLayout(column(top, (row((left, 3), (right, 2), spacing=10), 1)))
        self.follow_at_rest()
        self.follow(self.space.names_changed)

    def refresh(self) -> None:
        run = self.space.run
        if run is None or self.space.running:
            self._job.discard()
            self._found = None
            self._show_table()
            self._summary.say("")
            self._note.say("")
            self._plot.say(
                "The results are worked out when training rests." if run else "There is no run."
            )
            return
        problem, network = run.problem, run.network(self.space.moment)
        self._job.start(lambda report: (results(problem, network, report), problem.data))

    def _show(self, shown: tuple[Results, Dataset]) -> None:
        self._found, found = shown, shown[0]
        self._summary.say(
            "Not trained yet. " * self.space.shows_random_weights + results_in_words(found)
        )
        self._note.say(UNTRAINED if self.space.shows_random_weights else found.importance_note)
        self._plot.show_drawing(partial(draw_results, found=found))
        lists = {"mistakes": "Rows most wrong", "inputs": "Inputs that matter"}
        self._listing.offer(({"classes": "Each class"} if found.confusion else {}) | lists)
        self._show_table()

    def _show_table(self) -> None:
        if self._found is None:
            self._table.fill_rows([], [])
            return
        (found, data), listing = self._found, self._listing.value()
        self._table.spare_columns = 0
        if listing == "classes" and found.confusion:
            lines = [
                [c.label, _share(c.precision), _share(c.recall), f"{c.count:,}"]
                for c in found.confusion.classes
            ]
            self._table.fill_rows(["Class", "Precision", "Recall", "Rows"], lines)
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
