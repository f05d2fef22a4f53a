"""The small box in which one weight or bias is typed or dragged."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from engine.net.dense_part import Parameter
from engine.training.names import parameter_name
from heni_gui.models import edits
from heni_gui.models.workspace import Workspace
from heni_gui.views.widgets.basics import Line, Slider, column, describe, read_number, styled

SLIDER_REACH, SLIDER_STEP = 5, 0.05


class WeightEditor(QFrame):
    moved_on = Signal(int)  # by Tab, to the next parameter or the one before

    def __init__(self, parent: QWidget, space: Workspace) -> None:
        super().__init__(parent)
        styled(self, "popup").hide()
        self._space = space
        self._which: Parameter | None = None
        self._name = Line("small")
        tip = "Type a value. Enter closes, and Tab goes on to the next weight."
        self._value = describe(QLineEdit(), "weight_value", "Value", tip)
        self._value.installEventFilter(self)
        steps = round(SLIDER_REACH / SLIDER_STEP)
        self._slider = describe(Slider(steps, -steps), "weight_slider", "Value", "Drag the value.")
        self._slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._slider.valueChanged.connect(self._dragged)
        self.setLayout(column(self._name, self._value, self._slider, spacing=3, margin=7))
        space.moment_changed.connect(self._show_value)

    def edit(self, which: Parameter, typed: str = "") -> None:
        self._which = which
        self._value.setModified(False)
        self.show()
        self.raise_()
        self._show_value()
        self._value.setFocus()
        self._value.selectAll()
        if typed:
            self._value.insert(typed)

    def finish(self, keep: bool = True) -> None:
        if self._which is None:
            return
        if keep:
            self._commit()
        self._which = None
        if self._value.hasFocus() and (parent := self.parentWidget()):
            parent.setFocus()
        self.hide()

    def _commit(self) -> None:
        if self._which and self._value.isModified():
            self._value.setModified(False)
            try:
                edits.set_parameter(self._space, self._which, read_number(self._value.text()))
            except ValueError as error:
                self._space.noticed.emit(str(error))

    def _dragged(self, steps: int) -> None:
        if self._which:
            self._value.setModified(False)
            value = round(steps * SLIDER_STEP, 2)
            edits.set_parameter(self._space, self._which, value, self._slider.gesture)

    def _show_value(self) -> None:
        run, which = self._space.run, self._which
        if which is None or (run is None and not self._space.error):
            return
        if run is None or not run.network().dense.has(which):
            self.finish(keep=False)
            return
        value = run.network(self._space.moment).dense[which]
        self._name.say(parameter_name(run.problem, len(run.architecture.dense.sizes), which))
        self._slider.show_value(round(min(max(value, -SLIDER_REACH), SLIDER_REACH) / SLIDER_STEP))
        if not self._value.isModified():
            self._value.setText(f"{value:.9g}")
            self._value.selectAll()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut and not self.underMouse():
            self.finish()
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        key = event.key()
        if key in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            self._commit()
            self.moved_on.emit(1 if key == Qt.Key.Key_Tab else -1)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self.finish(keep=key != Qt.Key.Key_Escape)
        else:
            return False
        return True
