"""The preview of a table: its rows as read, and each column's role and kind."""

from collections.abc import Iterable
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
from engine.data.tables.clock import date_orders
from engine.data.tables.roles import Understanding, understand
from engine.data.tables.table import Table
from engine.phrases import tallied
from engine.settings import COLUMN_LISTS, OPTIONS, TASKS
from heni_gui.models import edits
from heni_gui.models.bundle import Models
from heni_gui.models.tables import ENCODING_LABELS
from heni_gui.views.data.pixel_preview import PixelPreview
from heni_gui.views.widgets.basics import (
    STRETCH,
    box,
    button,
    choice,
    column,
    describe,
    label,
    row,
)
from heni_gui.views.widgets.cell_styles import CHOICES, Fields
from heni_gui.views.widgets.grid import Grid, tidy

NAME, ROLE, KIND, WHY = range(4)
ROLES = {"input": "Input", "target": "Target", "ignored": "Left out"}
KINDS = {"number": "Number", "category": "Category", "date": "Date"}
LISTS = {"Input": "use", "Left out": "ignore", "Number": "numeric", "Category": "categorical"}
SHORT_NAME = 18  # letters that are sure to fit on one line
PLAIN = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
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
            "encoding", "Encoding", OPTIONS["encoding"].help, self._read_again, 26
        )
        self._encoding.offer({table.encoding: table.encoding} | ENCODING_LABELS, table.encoding)
        encoding = box(row(label("Encoding", "muted"), self._encoding))
        for part, applies in ((sheet, len(table.sheets) > 1), (encoding, table.encoding)):
            if not (applies and table.path):
                part.hide()
        self._also = label(role="muted")
        tip = "Choose each column's role and kind. Several columns can be targets."
        self._columns = describe(QTableWidget(len(table.names), 4), "columns", "Columns", tip)
        tidy(self._columns, models.appearance.zoom)
        Fields(self._columns, models.appearance, ROLE, KIND)
        self._columns.setWordWrap(True)
        self._columns.setVerticalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self._columns.verticalHeader().setDefaultSectionSize(round(26 * models.appearance.zoom))
        self._columns.setHorizontalHeaderLabels(["Column", "Role", "Kind", "Why"])
        self._columns.horizontalHeader().setStretchLastSection(True)
        for index, width in ((NAME, 190), (ROLE, 100), (KIND, 105)):
            self._columns.setColumnWidth(index, round(width * models.appearance.zoom))
        self._columns.itemChanged.connect(self._chosen)
        preview = Grid("preview", "Rows", "The rows as they were read.")
        preview.fill(
            table.names, len(table), table.cell, lambda index: str(table.row_numbers[index])
        )
        self._rows, self._pictures = preview, PixelPreview(models.appearance)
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
        )
        buttons.button(QDialogButtonBox.StandardButton.Cancel).setAutoDefault(False)
        buttons.accepted.connect(self._accept)
        buttons.rejected.connect(self.reject)

        size = label(f"{len(table):,} rows, {len(table.names):,} columns", "muted")
        top = row(
            label("Predict", "heading"),
            self._target,
            self._also,
            self._task,
            STRETCH,
            size,
            spacing=8,
        )
        cards = [
            (box(column(*parts, margin=6), "card"), share)
            for parts, share in (([self._columns], 2), ([preview, self._pictures], 1))
        ]
        foot = row(sheet, encoding, STRETCH, self._as_numbers, buttons, spacing=8)
        self.setLayout(column(top, *cards, self._notes, self._problem, foot, spacing=8, margin=12))
        self.resize(min(900, parent.width() - 40), min(640, parent.height() - 40))
        self._show()
        self._columns.horizontalHeader().sectionResized.connect(self._fit_lines)
        self._use.setDefault(True)
        self._use.setFocus()

    def _choose(self) -> None:
        targets = (self._target.value(), *self._reading.targets[1:])
        self._options |= {"target": targets, "task": self._task.value()}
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

    def _chosen(self, item: QTableWidgetItem) -> None:
        name, targets = self._table.names[item.row()], self._reading.targets
        if item.column() == ROLE:
            targets = tuple(other for other in targets if other != name)
        if item.text() == ROLES["target"]:
            targets += (name,)
            self._options["ignore"] = tuple(n for n in self._options["ignore"] if n != name)
        elif item.text() == KINDS["date"]:
            for option in ("numeric", "categorical"):
                self._options[option] = tuple(n for n in self._options[option] if n != name)
            self._put_in("use", name)
        elif targets:
            self._put_in(LISTS[item.text()], name)
        self._options["target"] = targets or self._reading.targets  # no new guess may move it
        self._show(item.row())
        if not targets:
            self._say("One column must be predicted. Choose another target first.")

    def _say(self, problem: str) -> None:
        self._problem.setText(problem)
        self._problem.setVisible(bool(problem))

    def _read_as_numbers(self) -> None:
        for own in self._reading.columns:
            if own.undecided:
                self._put_in("numeric", own.name)
        self._show()

    def _kinds_of(self, line: int) -> list[str]:
        is_dated = self._reading.columns[line].kind == "date" or date_orders(
            self._table.columns[line]
        )
        return [text for kind, text in KINDS.items() if kind != "date" or is_dated]

    def _set_cell(self, line: int, index: int, text: str, choices: Iterable[str] = ()) -> None:
        item = self._columns.item(line, index)
        if item is None:
            item = QTableWidgetItem()
            self._columns.setItem(line, index, item)
        item.setText(text)
        item.setFlags(PLAIN | Qt.ItemFlag.ItemIsEditable if choices else PLAIN)
        item.setData(CHOICES, list(choices))

    def _fit_lines(self) -> None:
        """Long names and reasons wrap, and their lines grow to hold them."""
        for line, own in enumerate(self._reading.columns):
            if own.reason or len(own.name) > SHORT_NAME:
                self._columns.resizeRowToContents(line)

    def _fold_pixels(self) -> None:
        """The first stands for all. Leaving it out makes columns of them again."""
        reading = self._reading
        with QSignalBlocker(self._columns):
            for line, own in enumerate(reading.columns):
                is_pixel, is_first = reading.is_pixel(own), (own.name,) == reading.inputs[:1]
                self._columns.setRowHidden(line, is_pixel and not is_first)
                why = f"it is the first of a picture's {len(reading.inputs):,} pixels"
                self._set_cell(line, WHY, why if is_pixel and is_first else own.reason)

    def _show(self, edited: int | None = None) -> None:
        before = getattr(self, "_reading", None)
        self._reading: Understanding = understand(self._table, self._options)
        reading = self._reading
        self._target.offer({name: name for name in self._table.names}, reading.targets[0])
        more = len(reading.targets) - 1
        self._also.setText(f"and {more} more, as" if more else "as")
        guessed = f" ({reading.task})" if self._options["task"] == "auto" else ""
        self._task.offer({"auto": f"Automatic{guessed}", **TASKS}, self._options["task"])
        with QSignalBlocker(self._columns):
            for line, own in enumerate(reading.columns):
                if before is None or before.columns[line] != own or line == edited:
                    self._set_cell(line, NAME, own.name)
                    self._set_cell(line, ROLE, ROLES[own.role], ROLES.values())
                    self._set_cell(line, KIND, KINDS[own.kind], self._kinds_of(line))
                    self._set_cell(line, WHY, own.reason)
        if reading.picture or (before and before.picture):
            self._fold_pixels()
        self._rows.setHidden(bool(reading.picture))
        self._pictures.show_table(self._table, reading)
        self._fit_lines()
        classes = [f"Classes: {tallied(reading.classes, 12)}."] if reading.classes else []
        self._notes.setPlainText("\n".join([*classes, *reading.notes]))
        self._say(reading.problem)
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
