"""The side panel: the data, and the settings that are not in the top bar."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFormLayout, QFrame, QLabel

from engine.data.sources import kind_of
from engine.settings import GENERATOR_OPTIONS, OPTIONS
from heni_gui.models import edits
from heni_gui.models.bundle import Models
from heni_gui.views.data.data_picker import DataPicker
from heni_gui.views.data.pens import Pens
from heni_gui.views.data.truth_table import TruthTable
from heni_gui.views.widgets.basics import (
    STRETCH,
    Item,
    box,
    button,
    column,
    label,
    row,
    scrolling,
    styled,
)
from heni_gui.views.widgets.controls import control_for

WIDTH = 282
LABEL_WIDTH = 84
OF_DATA = (*GENERATOR_OPTIONS, "test_share")
MORE = {
    "Learning": ("optimizer", "init", "init_scale", "train_biases"),
    "Against overfitting": ("l1", "l2", "dropout"),
    "Stopping early": ("target_loss", "patience"),
    "Inputs and outputs": ("task", "output", "loss", "scale", "data_seed", "precision"),
}


class Sidebar(QFrame):
    def __init__(self, models: Models) -> None:
        super().__init__()
        styled(self, "card")
        self._space = space = models.space
        self._appearance = models.appearance
        self.picker = DataPicker(models)
        self._of_data = self._form(OF_DATA)
        tip = "New points, or a new split into training and test rows."
        self._regenerate = button("", "regenerate", tip, lambda: edits.regenerate(space))
        self._of_data.addRow("", self._regenerate)
        self._data_box = box(self._of_data)
        own = [TruthTable(self, models), Pens(self, models)]
        training = column(label("Training", "heading"), self._form(("epochs", "seed")))
        tip = "The optimizer, penalties, stopping rules and more."
        self._toggle = button("▸ More", "more", tip, self._show_more, "quiet")
        self._toggle.setCheckable(True)
        more = column(spacing=6)
        for heading, names in MORE.items():
            more.addWidget(label(heading, "heading"))
            more.addLayout(self._form(names))
            more.addSpacing(6)
        tip = "Forget your changes, and use the settings that suit this data."
        more.addWidget(button("Use the preset", "use_preset", tip, lambda: edits.use_preset(space)))
        self._more = box(more)
        self._more.hide()
        parts: tuple[Item, ...] = (
            self.picker,
            *own,
            self._data_box,
            training,
            row(self._toggle, STRETCH),
            self._more,
        )
        content = column(*parts, STRETCH, spacing=12)
        content.setContentsMargins(10, 8, 8, 8)
        self._area = scrolling(box(content))
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(self._area, margin=2))
        space.setup_changed.connect(self._follow_data)
        models.appearance.changed.connect(self._restyle)
        models.tutor.started.connect(lambda: self._area.verticalScrollBar().setValue(0))
        self._follow_data()
        self._restyle()

    def _form(self, names: Sequence[str]) -> QFormLayout:
        form = QFormLayout(verticalSpacing=5, horizontalSpacing=8)
        form.setContentsMargins(0, 0, 0, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        for name in names:
            form.addRow(
                label(OPTIONS[name].label, "muted", "option_label"), control_for(self._space, name)
            )
        return form

    def _show_more(self) -> None:
        self._more.setVisible(self._toggle.isChecked())
        self._toggle.setText("▾ More" if self._toggle.isChecked() else "▸ More")

    def _restyle(self) -> None:
        zoom = self._appearance.zoom
        self.setFixedWidth(round((WIDTH - 60) * zoom) + 60)
        for caption in self.findChildren(QLabel, "option_label"):
            caption.setFixedSize(QSize(LABEL_WIDTH, 25) * zoom)

    def _follow_data(self) -> None:
        setup = self._space.setup
        kind = kind_of(setup.source)
        self._data_box.setHidden(kind == "gate" and not setup.settings.test_share)
        for index, name in enumerate(OF_DATA):
            self._of_data.setRowVisible(index, kind == "generated" or name not in GENERATOR_OPTIONS)
        self._of_data.setRowVisible(
            len(OF_DATA), kind == "generated" or bool(setup.settings.test_share)
        )
        self._regenerate.setText("Regenerate" if kind == "generated" else "Split again")
