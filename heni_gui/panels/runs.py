"""The kept runs: compare, rename, pin, delete, or bring one back."""

from collections.abc import Callable
from functools import partial
from weakref import WeakKeyDictionary

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from engine.plots.comparisons import draw_runs
from engine.plots.palette import line_colour
from engine.training.names import run_names
from engine.training.run import Run
from heni_gui.models.bundle import Models
from heni_gui.views.plots.static_plot import StaticPlot
from heni_gui.views.widgets.basics import (
    STRETCH,
    box,
    button,
    column,
    describe,
    row,
    switch,
    tooltip,
)
from heni_gui.views.widgets.grid import tidy
from heni_gui.views.widgets.icons import icon
from heni_gui.views.widgets.panel import Panel

COMPARED_AT_FIRST = 4  # of the newest, on the same data
MOST_COMPARED = 8


class RunsPanel(Panel):
    def __init__(self, models: Models) -> None:
        super().__init__(models, delay=30)
        self._runs: list[Run] = []  # as listed, newest first
        self._ticked: WeakKeyDictionary[Run, bool] = WeakKeyDictionary()  # by the user
        tip = "Tick runs to compare them. Double-click a name to change it."
        self._table = table = describe(QTableWidget(0, 3), "runs", "Runs", tip)
        tidy(table)
        table.setHorizontalHeaderLabels(["Run", "Loss", ""])
        table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        table.itemChanged.connect(self._edited)
        table.itemSelectionChanged.connect(self._show_buttons)
        tip = "Go back to this run, with its settings and its timeline."
        self._bring = button(
            "Bring back", "bring_back", tip, lambda: self._act(self.space.bring_back)
        )
        tip = "A pinned run is never dropped to make room."
        self._pin = button(
            "Pin",
            "pin",
            tip,
            lambda: self._act(
                lambda run: self.space.kept.pin(run, not self.space.kept.is_pinned(run))
            ),
        )
        self._delete = button(
            "Delete",
            "delete_run",
            "Forget this run. Unpin it first.",
            lambda: self._act(self.space.kept.remove),
        )
        self._log = switch(
            "Log", "runs_log", "Show the loss on a logarithmic axis.", self.outdate, on=True
        )
        self._plot = StaticPlot(
            models, "comparison", "The ticked runs' training losses and boundaries"
        )
        listing = box(column(table, row(self._bring, self._pin, self._delete, STRETCH, self._log)))
        self.setLayout(row((listing, 3), (self._plot, 5), spacing=10))
        self.follow(self.space.kept.changed, models.appearance.changed)
        self.follow_at_rest()

    def _selected(self) -> Run | None:
        line = self._table.currentRow()
        return self._runs[line] if 0 <= line < len(self._runs) else None

    def _act(self, act: Callable[[Run], object]) -> None:
        if run := self._selected():
            act(run)

    def _edited(self, item: QTableWidgetItem) -> None:
        run = self._runs[item.row()]
        if item.text() != item.data(Qt.ItemDataRole.UserRole):
            self.space.kept.rename(run, item.text())
        else:
            self._ticked[run] = item.checkState() == Qt.CheckState.Checked
        self.outdate()

    def _show_buttons(self) -> None:
        run = self._selected()
        self._pin.setEnabled(run is not None)
        self._pin.setText("Unpin" if run and self.space.kept.is_pinned(run) else "Pin")
        kept = run is not None and run is not self.space.run
        self._bring.setEnabled(kept)
        self._delete.setEnabled(kept and not (run and self.space.kept.is_pinned(run)))

    def refresh(self) -> None:
        table, selected = self._table, self._selected()
        runs = [run for run in self.space.runs if self.space.kept.is_worth_keeping(run)]
        names = dict(zip(runs, run_names(runs), strict=True))
        alike = [run for run in runs if run.problem.data.name == runs[-1].problem.data.name]
        compared = [run for run in runs if self._ticked.get(run, run in alike[-COMPARED_AT_FIRST:])]
        compared = compared[-MOST_COMPARED:]
        self._runs = runs[::-1]
        tidy(table, self.models.appearance.zoom)
        with QSignalBlocker(table):
            table.setRowCount(len(runs))
            for line, run in enumerate(self._runs):
                name = QTableWidgetItem(names[run])
                name.setData(Qt.ItemDataRole.UserRole, names[run])
                name.setCheckState(
                    Qt.CheckState.Checked if run in compared else Qt.CheckState.Unchecked
                )
                name.setToolTip(
                    tooltip(f"{names[run]}\n{run.architecture}, {run.latest.epoch:,} epochs")
                )
                if run in compared:
                    name.setIcon(icon("minus", line_colour(compared.index(run))))
                table.setItem(line, 0, name)
                state = ", ".join(
                    ["shown"] * (run is self.space.run)
                    + ["pinned"] * self.space.kept.is_pinned(run)
                )
                loss = "diverged" if run.stop == "diverged" else f"{run.latest.record.train:.3g}"
                for index, text in enumerate((loss, state), 1):
                    item = QTableWidgetItem(text)
                    item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
                    table.setItem(line, index, item)
            table.setCurrentCell(self._runs.index(selected) if selected in self._runs else 0, 0)
        self._show_buttons()
        if not compared:
            self._plot.say(
                "Tick runs to compare them."
                if runs
                else "Each run that you train is kept here, to compare."
            )
            return
        copies, titles = (
            [run.up_to(run.latest) for run in compared],
            [names[run] for run in compared],
        )
        self._plot.show_drawing(
            partial(draw_runs, runs=copies, names=titles, log=self._log.isChecked())
        )
