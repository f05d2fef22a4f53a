"""A group of options as a form, made from their entries alone."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFormLayout, QFrame

from engine.data.sources import kind_of
from engine.options import Group
from engine.settings import OPTIONS, options_in
from heni_gui.models.bundle import Models
from heni_gui.views.widgets.basics import label
from heni_gui.views.widgets.controls import control_for

LABEL_SIZE = QSize(84, 25)


class OptionForm(QFrame):
    def __init__(self, models: Models, group: Group) -> None:
        super().__init__()
        self._models = models
        self.rows = form = QFormLayout(self, verticalSpacing=5, horizontalSpacing=8)
        form.setContentsMargins(0, 0, 0, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self._labels = {name: label(OPTIONS[name].label, "muted") for name in options_in(group)}
        for name, caption in self._labels.items():
            form.addRow(caption, control_for(models.space, name))
        models.space.setup_changed.connect(self._show_what_applies)
        models.appearance.changed.connect(self._restyle)
        self._show_what_applies()
        self._restyle()

    def _show_what_applies(self) -> None:
        kind = kind_of(self._models.space.setup.source)
        for index, name in enumerate(self._labels):
            self.rows.setRowVisible(index, kind in OPTIONS[name].data)

    def _restyle(self) -> None:
        for caption in self._labels.values():
            caption.setFixedSize(LABEL_SIZE * self._models.appearance.zoom)
