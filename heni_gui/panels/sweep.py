"""Vary one or two options over values, with several seeds each."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from engine.disk import write_atomically
from engine.experiments.suggestions import suggested_values
from engine.experiments.sweep import FIGURES, SPREAD, Outcome, caveat, summary_table, summary_text
from engine.files.exports.csv_text import CSV_ENCODING, csv_text
from engine.plots.comparisons import draw_sweep, sweep_grid
from engine.settings import OPTIONS, TABLE_OPTIONS
from engine.training.metrics import score_name, score_text
from engine.training.parts import PARTS
from heni_gui.models.bundle import Models
from heni_gui.views.plots.static_plot import StaticPlot
from heni_gui.views.widgets.basics import Count, Line, button, choice, column, describe, label, row
from heni_gui.views.widgets.dialogs import ask_where_to_save
from heni_gui.views.widgets.grid import Grid
from heni_gui.views.widgets.panel import Panel, Starter

MEASURES = {False: "Share solved", True: "Median score"}
HEADINGS = {
    "runs": "Runs",
    "solved": "Solved",
    "diverged": "Diverged",
    "lowest": "Lowest",
    "highest": "Highest",
    "balanced_accuracy": "Balanced\naccuracy",
    "rare_recall": "Rare\nrecall",
    **{f"{part}_loss": f"{name.title()}\nloss" for part, name in PARTS.items()},
    **{f"{part}_score": f"{name.title()}\n{{score}}" for part, name in PARTS.items()},
}


def _text(key: str, value: Any, outcome: Outcome) -> str:
    is_score = key in (*FIGURES, *SPREAD) and not key.endswith("_loss")
    return score_text(outcome.trial.problem, value) if is_score else summary_text(key, value)


class SweepPanel(Panel):
    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self._sweep = sweep = models.sweep
        self._varied = []
        for index in range(2):
            name = choice(
                f"vary_{index}",
                "Option to vary",
                "The option to vary.",
                partial(self._suggest, index),
                10,
            )
            values = describe(
                QLineEdit(),
                f"values_{index}",
                "Values",
                "The values to try, with commas between them.",
            )
            values.returnPressed.connect(self._start)
            self._varied.append((name, values))
        self._count = describe(
            Count(1, 1000, 20), "sweep_seeds", "Seeds", "Starts for each combination."
        )
        self._starter = Starter(
            sweep.job, "Sweep", "sweep", "Train every combination.", self._start
        )
        self._plot = StaticPlot(models, "sweep", "The sweep's chart. Click a cell to open it.")
        self._plot.clicked.connect(self._open_cell)
        self._table = Grid(
            "sweep_table",
            "The sweep's table",
            "Click a heading to sort. Double-click a row to open it.",
            fits=True,
        )
        self._table.setSelectionBehavior(Grid.SelectionBehavior.SelectRows)
        self._table.activated.connect(lambda index: self._open(self._listed[index.row()]))
        header = self._table.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self._show_table)
        self._listed: list[Outcome] = []
        self._measure = choice("sweep_measure", "Chart", "What the chart shows.", self.outdate, 10)
        self._measure.offer(MEASURES)
        self._save = button("Save CSV…", "save_sweep_table", "Save the table.", self._save_table)
        self._warning = Line("small", "flattery")

        (first, first_values), (second, second_values) = self._varied
        vary = (
            label("Vary", "muted"),
            first,
            (first_values, 1),
            label("and", "muted"),
            second,
            (second_values, 1),
        )
        controls = row(*vary, label("Seeds", "muted"), self._count, self._starter)
        foot = row(self._measure, (self._warning, 1), self._save)
        self.setLayout(
            column(
                controls, (row((self._plot, 1), (self._table, 1), spacing=10), 1), foot, spacing=4
            )
        )
        sweep.progressed.connect(lambda: self._starter.show_share(sweep.share_done))
        self.follow(sweep.changed)
        self.space.setup_changed.connect(self._offer_options)
        self.space.run_changed.connect(self._offer_options)
        self._offer_options()

    def _offer_options(self) -> None:
        """Those that apply, with values around the ones in use unless others were typed."""
        options = {
            name: own.label
            for name, own in OPTIONS.items()
            if name not in ("seed", *TABLE_OPTIONS) and self.space.offers(name)
        }
        for index, (name, values) in enumerate(self._varied):
            before = name.value()
            name.offer({"": "nothing else", **options} if index else options)
            if name.value() != before or not (values.isModified() or self._is_swept(index)):
                self._suggest(index)

    def _is_swept(self, index: int) -> bool:
        """Opening one of a sweep's runs changes the settings, but should not change the sweep."""
        trials = self._sweep.trials
        same_data = bool(trials) and trials[0].setup.source is self.space.setup.source
        return same_data and self._varied[index][0].value() in trials[0].values

    def _suggest(self, index: int) -> None:
        name, values = self._varied[index][0].value(), self._varied[index][1]
        values.setEnabled(bool(name))
        suggested = (
            suggested_values(name, self.space.setup.settings, self.space.data) if name else []
        )
        values.setText(", ".join(suggested))

    def _start(self) -> None:
        vary: dict[str, list[str]] = {}
        for name, values in self._varied:
            if name.value():
                vary.setdefault(name.value(), []).extend(
                    filter(None, map(str.strip, values.text().split(",")))
                )
        self._sweep.start(vary, self._count.value())

    def refresh(self) -> None:
        trials, outcomes = self._sweep.trials, self._sweep.outcomes
        self._save.setEnabled(bool(outcomes))
        self._warning.say(f"Scores are medians. {caveat(trials)}" if outcomes else "")
        can_be_solved = bool(outcomes) and outcomes[0].can_be_solved
        self._measure.setVisible(can_be_solved)
        by_score = self._measure.value() or not can_be_solved
        self._show_table()
        if outcomes:
            self._plot.show_drawing(
                partial(draw_sweep, trials=trials, outcomes=outcomes, by_score=by_score)
            )
        else:
            self._plot.say(
                "Training…"
                if self._sweep.job.busy
                else "Try each value from several starts, and compare."
            )

    def _show_table(self) -> None:
        outcomes, header = self._sweep.outcomes, self._table.horizontalHeader()
        keys, figures = summary_table(outcomes)
        summaries = dict(zip(outcomes, figures, strict=True))
        if outcomes and not outcomes[0].can_be_solved:  # room for the spread
            keys.remove("runs")
        self._listed = list(outcomes)
        if 0 <= header.sortIndicatorSection() < len(keys):
            key = keys[header.sortIndicatorSection()]

            def order(outcome: Outcome) -> tuple[str, Any]:
                value = outcome.trial.values.get(key, summaries[outcome][key])
                return type(value).__name__, value

            self._listed.sort(
                key=order, reverse=header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            )
        lines = [[_text(key, summaries[own][key], own) for key in keys] for own in self._listed]
        score = score_name(outcomes[0].trial.problem) if outcomes else ""
        headings = [HEADINGS.get(key) or OPTIONS[key].label.replace(" ", "\n", 1) for key in keys]
        self._table.fill_rows([heading.format(score=score) for heading in headings], lines)

    def _open_cell(self, x: float, y: float) -> None:
        grid = sweep_grid(self._sweep.trials) if self._sweep.outcomes else []
        wanted = [
            values[min(max(round(at), 0), len(values) - 1)]
            for values, at in zip(grid, (x, y), strict=False)
        ]
        for outcome in self._sweep.outcomes:
            if list(outcome.trial.values.values()) == wanted:
                self._open(outcome)

    def _open(self, outcome: Outcome) -> None:
        """Open its typical run: the seed with the median final loss."""
        self._sweep.open(outcome, int(np.argsort(outcome.losses[-1])[outcome.runs // 2]))

    def _save_table(self) -> None:
        _, summaries = summary_table(self._listed)
        if summaries and (path := ask_where_to_save(self, "Save Table", "sweep", {"csv": "CSV"})):
            text = csv_text(summaries[0], [summary.values() for summary in summaries])
            self.models.write(path, partial(write_atomically, path, text.encode(CSV_ENCODING)))
