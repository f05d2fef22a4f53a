"""The preview of a table: its rows as read, and each column's role and kind."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QPlainTextEdit,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from engine.data.sources import Source, table_of
from engine.data.tables.roles import Understanding, understand
from engine.data.tables.table import Table
from engine.phrases import listed
from engine.settings import COLUMN_LISTS, OPTIONS, TASKS
from heni_gui.models import edits
from heni_gui.models.bundle import Models
from heni_gui.models.tables import ENCODING_LABELS
from heni_gui.views.widgets.basics import (
    STRETCH,
    box,
    button,
    choice,
    column,
    describe,
    label,
    row,
    tooltip,
    with_menu,
)
from heni_gui.views.widgets.grid import Grid, tidy

NAME, ROLE, KIND, WHY = range(4)
ROLES = {"input": "input", "target": "target", "ignored": "left out"}
PLAIN = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
TICKABLE = PLAIN | Qt.ItemFlag.ItemIsUserCheckable
TICK, STATES = Qt.ItemDataRole.CheckStateRole, (Qt.CheckState.Unchecked, Qt.CheckState.Checked)
OPPOSITES = {"use": "ignore", "ignore": "use", "categorical": "numeric", "numeric": "categorical"}


class TableDialog(QDialog):
    def __init__(self, parent: QWidget, models: Models, source: Source) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._models, self._source = models, source
        table = table_of(source)
        assert table is not None
        self._table: Table = table
        self._options: dict[str, Any] = {
            "target": None,
            "task": "auto",
            **dict.fromkeys(COLUMN_LISTS, ()),
        }
        if source is models.space.setup.source:
            self._options = {
                name: getattr(models.space.setup.settings, name) for name in self._options
            }
            self._options |= {
                n: tuple(table.column(c).name for c in self._options[n]) for n in COLUMN_LISTS
            }
        self.setWindowTitle(table.name)

        self._target = choice("target", "Target", OPTIONS["target"].help, self._choose, 16)
        self._task = choice("task", "Task", OPTIONS["task"].help, self._choose, 18)
        self._sheet = choice("sheet", "Sheet", OPTIONS["sheet"].help, self._read_again, 10)
        self._sheet.offer({name: name for name in table.sheets}, table.sheet)
        sheet = box(row(label("Sheet", "muted"), self._sheet))
        self._encoding = choice(
            "encoding", "Encoding", OPTIONS["encoding"].help, self._read_again, 16
        )
        self._encoding.offer({table.encoding: table.encoding} | ENCODING_LABELS, table.encoding)
        encoding = box(row(label("Encoding", "muted"), self._encoding))
        for part, applies in ((sheet, len(table.sheets) > 1), (encoding, table.encoding)):
            if not (applies and table.path):
                part.hide()
        tip = "Predict more than one column at once."
        self._also = button("and ▾", "more_targets", tip)
        self._also_menu = with_menu(self._also)
        self._also_menu.aboutToShow.connect(self._list_more_targets)
        tip = "Untick a column to leave it out. Tick its kind to read it as categories."
        self._columns = describe(QTableWidget(len(table.names), 4), "columns", "Columns", tip)
        tidy(self._columns, models.appearance.zoom)
        self._columns.setHorizontalHeaderLabels(
            ["Column", "Role", "Kind (tick for category)", "Why"]
        )
        self._columns.horizontalHeader().setStretchLastSection(True)
        for index, width in ((NAME, 190), (ROLE, 90), (KIND, 165)):
            self._columns.setColumnWidth(index, round(width * models.appearance.zoom))
        self._columns.itemChanged.connect(self._ticked)
        preview = Grid("preview", "Rows", "The rows as they were read.")
        preview.fill(
            table.names, len(table), table.cell, lambda index: str(table.row_numbers[index])
        )
        self._notes = describe(
            QPlainTextEdit(readOnly=True), "notes", "Notes", "What was guessed, and why."
        )
        self._notes.setFixedHeight(round(84 * models.appearance.zoom))
        self._notes.setTabChangesFocus(True)
        self._problem = label(role="warning", name="problem", wrap=True)
        tip = "Read the mixed columns as numbers. Their words then count as missing."
        self._as_numbers = button("Read as numbers", "as_numbers", tip, self._read_as_numbers)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self._use = buttons.addButton("Use this table", QDialogButtonBox.ButtonRole.AcceptRole)
        describe(
            self._use, "use_table", "Use this table", "Train on the table as it is shown here."
        ).setDefault(True)
        buttons.accepted.connect(self._accept)
        buttons.rejected.connect(self.reject)

        size = label(f"{len(table):,} rows, {len(table.names):,} columns", "muted")
        top = row(
            label("Predict", "heading"),
            self._target,
            self._also,
            label("as", "muted"),
            self._task,
            sheet,
            encoding,
            STRETCH,
            size,
            spacing=8,
        )
        cards = [(box(column(part, margin=6), "card"), 1) for part in (self._columns, preview)]
        foot = row((self._problem, 1), self._as_numbers, buttons)
        self.setLayout(column(top, *cards, self._notes, foot, spacing=8, margin=12))
        self.resize(min(900, parent.width() - 40), min(640, parent.height() - 40))
        self._show()
        self._use.setFocus()

    def _choose(self) -> None:
        targets = (self._target.value(), *self._reading.targets[1:])
        self._options |= {"target": targets, "task": self._task.value()}
        self._show()

    def _list_more_targets(self) -> None:
        self._also_menu.clear()
        for name in self._table.names:
            if name != self._reading.targets[0]:
                action = self._also_menu.addAction(name.replace("&", "&&"))
                action.setCheckable(True)
                action.setChecked(name in self._reading.targets)
                action.triggered.connect(lambda _=False, name=name: self._toggle_target(name))

    def _toggle_target(self, name: str) -> None:
        targets = self._reading.targets
        others = tuple(other for other in targets if other != name)
        self._options["target"] = others if name in targets else (*targets, name)
        self._show()

    def _read_again(self) -> None:
        table, sheet, encoding = self._table, self._sheet.value() or "", self._encoding.value()
        if table.path and (sheet, encoding) != (table.sheet, table.encoding):
            self._models.tables.open(table.path, sheet or None, encoding or None)
            self.reject()

    def _put_in(self, option: str, name: str) -> None:
        for each in (option, OPPOSITES[option]):
            self._options[each] = tuple(other for other in self._options[each] if other != name)
        self._options[option] += (name,)

    def _ticked(self, item: QTableWidgetItem) -> None:
        on, off = ("use", "ignore") if item.column() == ROLE else ("categorical", "numeric")
        self._options["target"] = self._reading.targets  # so that a new guess cannot move it
        self._put_in(
            on if item.checkState() == Qt.CheckState.Checked else off, self._table.names[item.row()]
        )
        self._show()

    def _read_as_numbers(self) -> None:
        for own in self._reading.columns:
            if own.undecided:
                self._put_in("numeric", own.name)
        self._show()

    def _set_cell(self, line: int, index: int, text: str, ticked: bool | None = None) -> None:
        item = self._columns.item(line, index)
        if item is None:
            item = QTableWidgetItem()
            self._columns.setItem(line, index, item)
        item.setText(text)
        item.setFlags(PLAIN if ticked is None else TICKABLE)
        item.setData(TICK, None if ticked is None else STATES[ticked])
        if index in (NAME, WHY):
            item.setToolTip(tooltip(text))

    def _show(self) -> None:
        before = getattr(self, "_reading", None)
        self._reading: Understanding = understand(self._table, self._options)
        reading = self._reading
        self._target.offer({name: name for name in self._table.names}, reading.targets[0])
        more = len(reading.targets) - 1
        self._also.setText(f"and {more} more ▾" if more else "and ▾")
        guessed = f" ({reading.task})" if self._options["task"] == "auto" else ""
        self._task.offer({"auto": f"Automatic{guessed}", **TASKS}, self._options["task"])
        with QSignalBlocker(self._columns):
            for line, own in enumerate(reading.columns):
                if before is None or before.columns[line] != own:
                    self._set_cell(line, NAME, own.name)
                    self._set_cell(
                        line,
                        ROLE,
                        ROLES[own.role],
                        None if own.role == "target" else own.role == "input",
                    )
                    self._set_cell(line, KIND, own.kind, own.kind == "category")
                    self._set_cell(line, WHY, own.reason)
        counts = [f"{name} ({count:,})" for name, count in (reading.classes or {}).items()]
        classes = [f"Classes: {listed(counts, 12)}."] if counts else []
        self._notes.setPlainText("\n".join([*classes, *reading.notes]))
        self._problem.setText(reading.problem)
        self._as_numbers.setVisible(any(own.undecided for own in reading.columns))
        self._use.setEnabled(not reading.problem)

    def _accept(self) -> None:
        space, options = self._models.space, self._options | {"target": self._reading.targets}
        if self._source is space.setup.source:
            space.change("change the columns", None, **options)
        else:
            edits.choose_data(
                space,
                self._source,
                **options,
                sheet=self._table.sheet or None,
                encoding=self._table.encoding or None,
            )
        self.accept()
