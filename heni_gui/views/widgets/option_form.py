"""A group of options as a form, made from their entries alone."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFormLayout, QFrame, QWidget

from engine.options import Group
from engine.settings import OPTIONS, options_in
from heni_gui.models.bundle import Models
from heni_gui.views.widgets.basics import label
from heni_gui.views.widgets.controls import control_for

LABEL_SIZE = QSize(92, 24)


class OptionForm(QFrame):
    """Shows only the options that apply, and hides itself when none does."""

    def __init__(self, models: Models, group: Group, parent: QWidget, titled: bool = False) -> None:
        super().__init__(parent)
        self._space = models.space
        self._form = QFormLayout(self, verticalSpacing=4, horizontalSpacing=8)
        self._form.setContentsMargins(2, 0, 0, 0)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._form.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        if titled:
            self._form.addRow(label(group.value, "heading"))
        self._controls = {name: control_for(self._space, name) for name in options_in(group)}
        for name, control in self._controls.items():
            caption = label(OPTIONS[name].label, "muted")
            caption.setMinimumSize(LABEL_SIZE)
            self._form.addRow(caption, control)
        for signal in (self._space.setup_changed, self._space.run_changed):
            signal.connect(self._show_what_applies)
        self._show_what_applies()

    def _show_what_applies(self) -> None:
        shown = {name: self._space.offers(name) for name in self._controls}
        for name, control in self._controls.items():
            self._form.setRowVisible(control, shown[name])
        self.setHidden(not any(shown.values()))
