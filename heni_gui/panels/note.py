"""A note that is saved in the file and printed in the report."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QPlainTextEdit

from heni_gui.models.bundle import Models
from heni_gui.views.widgets.basics import describe, row
from heni_gui.views.widgets.panel import Panel


class NotePanel(Panel):
    def __init__(self, models: Models) -> None:
        super().__init__(models)
        tip = (
            "An exercise, an answer or a reminder. It is saved in the file and shown in the report."
        )
        self._text = describe(
            QPlainTextEdit(placeholderText=tip, tabChangesFocus=True), "note", "Note", tip
        )
        self.refresh()
        self._text.textChanged.connect(lambda: models.document.set_note(self._text.toPlainText()))
        self.setLayout(row(self._text))
        models.document.replaced.connect(self.refresh)

    def refresh(self) -> None:
        if self._text.toPlainText() != self.models.document.note:
            with QSignalBlocker(self._text):
                self._text.setPlainText(self.models.document.note)
