"""A series' next values, to read or to save."""

from functools import partial

from PySide6.QtWidgets import QFrame

from engine.analysis.forecast import MOST_AHEAD, ahead
from engine.disk import write_atomically
from engine.files.exports.csv_text import CSV_ENCODING
from engine.files.exports.predictions import answer_text, forecast_csv
from heni_gui.models.bundle import Models
from heni_gui.views.widgets.basics import STRETCH, Count, button, column, describe, label, row
from heni_gui.views.widgets.dialogs import ask_where_to_save, has_answers
from heni_gui.views.widgets.grid import Grid

USUAL_STEPS = 12


class Ahead(QFrame):
    def __init__(self, models: Models) -> None:
        super().__init__()
        self._models = models
        tip = "Each forecast builds on those before it, so later ones are less sure."
        self._steps = describe(Count(1, MOST_AHEAD, USUAL_STEPS), "steps_ahead", "Steps ahead", tip)
        self._steps.valueChanged.connect(self.refresh)
        self._grid = Grid("ahead", "Forecast", tip, fits=True)
        self._job = models.new_job()
        self._job.finished.connect(lambda lines: self._grid.fill_rows(lines[0], lines[1:]))
        self._job.refused.connect(lambda _: self._grid.fill_rows([], []))
        save = button("Save as CSV…", "save_ahead", "Save the forecast.", self._save)
        top = row(label("Steps past the end", "muted"), self._steps, STRETCH, save)
        self.setLayout(column(top, (self._grid, 1), spacing=2))

    def refresh(self) -> None:
        space, steps = self._models.space, self._steps.value()
        run = space.run
        self.setVisible(run is not None and run.problem.data.is_series)
        if run is None or self.isHidden() or (timing := run.problem.data.timing) is None:
            return
        model, data = run.model(space.moment), run.problem.data

        def forecast(_report: object) -> list[list[str]]:
            times, values = ahead(model, data, steps)
            lines = zip(map(timing.text, times), map(answer_text, values.tolist()), strict=True)
            return [[timing.name or "Row", data.targets[0].title], *map(list, lines)]

        self._job.follow(forecast)

    def _save(self) -> None:
        run, steps = self._models.space.run_so_far(), self._steps.value()
        if run is None or not has_answers(self, self._models.space):
            return
        if path := ask_where_to_save(self, "Save Forecast", "forecast", {"csv": "CSV"}):
            text = partial(forecast_csv, run.model(), run.problem.data, steps)
            self._models.write(path, lambda: write_atomically(path, text().encode(CSV_ENCODING)))
