"""Table cells that look like fields, and cells that hold a bar."""

from PySide6.QtCore import QAbstractItemModel, QEvent, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QComboBox,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from heni_gui.models.appearance import Appearance
from heni_gui.views.widgets.grid import Index

CHOICES = Qt.ItemDataRole.UserRole  # of a cell that is chosen from a list, and not typed
ALERT = Qt.ItemDataRole.UserRole + 1  # true where the value needs a second look
Align = Qt.AlignmentFlag


class Fields(QStyledItemDelegate):
    """One click, or a key, edits the cell."""

    def __init__(self, table: QTableView, appearance: Appearance, *columns: int) -> None:
        super().__init__(table)
        self._appearance = appearance
        for column in columns:
            table.setItemDelegateForColumn(column, self)
        triggers = QTableView.EditTrigger
        table.setEditTriggers(triggers.AnyKeyPressed | triggers.EditKeyPressed)
        table.clicked.connect(
            lambda index: table.edit(index, triggers.AllEditTriggers, QEvent(QEvent.Type.None_))
        )

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(90, option.fontMetrics.height() + 11)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if not index.flags() & Qt.ItemFlag.ItemIsEditable:
            return
        theme, height = self._appearance.theme, self.sizeHint(option, index).height()
        field = QRectF(option.rect.x(), option.rect.y(), option.rect.width(), height)
        field.adjust(2.5, 1.5, -2.5, -1.5)
        focused = option.state & QStyle.StateFlag.State_HasFocus
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(theme.accent if focused else theme.border))
        painter.setBrush(QColor(theme.field))
        painter.drawRoundedRect(field, 5, 5)
        field.adjust(6, 0, -6, 0)
        painter.setPen(QColor(theme.warning if index.data(ALERT) else theme.muted))
        mark = "⚠" if index.data(ALERT) else "▾" if index.data(CHOICES) else ""
        painter.drawText(field, Align.AlignRight | Align.AlignVCenter, mark)
        text = option.fontMetrics.elidedText(
            index.data() or "", Qt.TextElideMode.ElideRight, int(field.width()) - 14
        )
        painter.setPen(QColor(theme.text))
        painter.drawText(field, Align.AlignVCenter | Qt.TextFlag.TextSingleLine, text)
        painter.restore()

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        if not index.data(CHOICES):
            typed = QLineEdit(parent)
            typed.textEdited.connect(self._typed)
            return typed
        chooser = QComboBox(parent)
        chooser.addItems(index.data(CHOICES))
        chooser.activated.connect(self._chosen)
        QTimer.singleShot(0, chooser, chooser.showPopup)
        return chooser

    def _typed(self) -> None:
        self.commitData.emit(self.sender())

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if not isinstance(editor, QLineEdit) or editor.text() != index.data():  # keeps the cursor
            super().setEditorData(editor, index)

    def _chosen(self) -> None:
        chooser = self.sender()
        self.commitData.emit(chooser)
        self.closeEditor.emit(chooser)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if not isinstance(editor, QComboBox) or editor.currentText() != index.data():
            super().setModelData(editor, model, index)


class Bars(QStyledItemDelegate):
    """Draws a cell's number as a bar, which is full at 1."""

    def __init__(self, table: QTableView, appearance: Appearance, column: int) -> None:
        super().__init__(table)
        self._appearance = appearance
        table.setItemDelegateForColumn(column, self)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, track = self._appearance.theme, QRectF(option.rect).adjusted(4, 6, -8, -6)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for colour, share in ((theme.border, 1), (theme.accent, float(index.data()))):
            track.setWidth(track.width() * min(max(share, 0), 1))
            painter.setBrush(QColor(colour))
            painter.drawRoundedRect(track, 3, 3)
        painter.restore()
