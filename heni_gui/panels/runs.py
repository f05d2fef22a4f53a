"""The kept runs: compare, rename, pin, delete, or bring one back."""

from collections.abc import Callable
from functools import partial
from weakref import WeakKeyDictionary

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from engine.experiments.standings import standings
from engine.plots.comparisons import draw_runs
from engine.plots.loss import loss_names
from engine.plots.palette import line_colour
from engine.training.names import differences, run_names
from engine.training.run import Run
from heni_gui.models.bundle import Models
from heni_gui.models.scores import RunScores
from heni_gui.views.plots.static_plot import StaticPlot
from heni_gui.views.widgets.basics import (
    STRETCH,
    box,
    button,
    choice,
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
        tip = "Tick runs to compare them. The one on show is bold. Double-click one to name it."
        self._table = table = describe(QTableWidget(0, 3), "runs", "Runs", tip)
        tidy(table)
        table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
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
        tip = "The held-out loss says how a run does on rows that it has not learnt from."
        self._part = choice("runs_part", "Loss drawn", tip, self.outdate, 10)
        self._plot = StaticPlot(models, "comparison", "The ticked runs' losses and boundaries")
        self._drawn: object = None
        self._scores = RunScores(self.space)
        buttons = row(self._bring, self._pin, self._delete, STRETCH, self._part, self._log)
        self.setLayout(row((box(column(table, buttons)), 1), (self._plot, 1), spacing=10))
        self.follow(self.space.kept.changed, self._scores.changed, models.appearance.changed)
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
        kept = self.space.kept
        runs = [run for run in self.space.runs if kept.is_worth_keeping(run)]
        names = dict(zip(runs, run_names(runs), strict=True))
        alike = [run for run in runs if run.problem.data.name == runs[-1].problem.data.name]
        compared = [run for run in runs if self._ticked.get(run, run in alike[-COMPARED_AT_FIRST:])]
        compared = compared[-MOST_COMPARED:]
        self._list(runs[::-1], names, compared)
        self._part.offer(loss_names(compared), None if self._part.count() > 1 else "held_out")
        self._part.setVisible(self._part.count() > 1)
        if not compared:
            self._plot.say(
                "Tick runs to compare them."
                if runs
                else "Each run that you train is kept here, to compare."
            )
            self._drawn = None
            return
        titles, part = [names[run] for run in compared], self._part.value()
        wanted = [run.latest for run in compared], titles, part, self._log.isChecked()
        if wanted != self._drawn:
            self._drawn, copies = wanted, [run.up_to(run.latest) for run in compared]
            self._plot.show_drawing(
                partial(draw_runs, runs=copies, names=titles, log=wanted[-1], part=part)
            )

    def _list(self, runs: list[Run], names: dict[Run, str], compared: list[Run]) -> None:
        table, selected, theme = self._table, self._selected(), self.models.appearance.theme
        self._runs = runs
        headings, lines = standings(runs, self._scores.of(runs))
        headings, apart = [*headings, "Epochs"], differences(runs)
        has_names = any(run.name for run in runs)
        tidy(table, self.models.appearance.zoom)
        with QSignalBlocker(table):
            table.setRowCount(len(runs))
            table.setColumnCount(1 + has_names + len(headings))
            table.setHorizontalHeaderLabels([*["Name"] * has_names, "What differs", *headings])
            for line, run in enumerate(runs):
                is_shown, is_pinned = run is self.space.run, self.space.kept.is_pinned(run)
                name = QTableWidgetItem(names[run])
                name.setData(Qt.ItemDataRole.UserRole, names[run])
                name.setCheckState(
                    Qt.CheckState.Checked if run in compared else Qt.CheckState.Unchecked
                )
                state = ", ".join(
                    [str(run.architecture), *["on show"] * is_shown, *["pinned"] * is_pinned]
                )
                name.setToolTip(tooltip(f"{apart[line]}\n{state}"))
                colour = line_colour(compared.index(run)) if run in compared else theme.border
                name.setIcon(icon("pin" if is_pinned else "minus", colour))
                font = name.font()
                font.setBold(is_shown)
                name.setFont(font)
                table.setItem(line, 0, name)
                texts = [*[apart[line]] * has_names, *lines[line], f"{run.latest.epoch:,}"]
                for index, text in enumerate(texts, 1):
                    item = QTableWidgetItem(text)
                    item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
                    table.setItem(line, index, item)
            table.setCurrentCell(runs.index(selected) if selected in runs else 0, 0)
        for index in range(table.columnCount()):
            mode = QHeaderView.ResizeMode
            table.horizontalHeader().setSectionResizeMode(
                index, mode.Stretch if index <= has_names else mode.ResizeToContents
            )
        self._show_buttons()
