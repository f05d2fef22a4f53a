"""The side panel: the data, and the settings that are not in the top bar."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from engine.data.sources import kind_of
from engine.options import Group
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
from heni_gui.views.widgets.option_form import OptionForm

WIDTH = 282
MORE = (Group.LEARNING, Group.OVERFITTING, Group.STOPPING, Group.ENDS)


class Sidebar(QFrame):
    def __init__(self, models: Models) -> None:
        super().__init__()
        styled(self, "card")
        self._space = space = models.space
        self._appearance = models.appearance
        self.picker = DataPicker(models)
        self._of_data = OptionForm(models, Group.DATA)
        tip = "New points, or a new split into training and test rows."
        self._regenerate = button("", "regenerate", tip, lambda: edits.regenerate(space))
        self._of_data.rows.addRow("", self._regenerate)
        own = [TruthTable(self, models), Pens(self, models)]
        training = column(label("Training", "heading"), OptionForm(models, Group.TRAINING))
        tip = "The optimizer, penalties, stopping rules and more."
        self._toggle = button("▸ More", "more", tip, self._show_more, "quiet")
        self._toggle.setCheckable(True)
        more = column(spacing=6)
        for group in MORE:
            more.addWidget(label(group.value, "heading"))
            more.addWidget(OptionForm(models, group))
            more.addSpacing(6)
        tip = "Forget your changes, and use the settings that suit this data."
        more.addWidget(button("Use the preset", "use_preset", tip, lambda: edits.use_preset(space)))
        self._more = box(more)
        self._more.hide()
        parts: tuple[Item, ...] = (
            self.picker,
            *own,
            self._of_data,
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

    def _show_more(self) -> None:
        self._more.setVisible(self._toggle.isChecked())
        self._toggle.setText("▾ More" if self._toggle.isChecked() else "▸ More")

    def _restyle(self) -> None:
        zoom = self._appearance.zoom
        self.setFixedWidth(round((WIDTH - 60) * zoom) + 60)

    def _follow_data(self) -> None:
        setup = self._space.setup
        kind = kind_of(setup.source)
        self._of_data.setHidden(kind == "gate" and not setup.settings.test_share)
        self._of_data.rows.setRowVisible(
            self._regenerate, kind == "generated" or bool(setup.settings.test_share)
        )
        self._regenerate.setText("Regenerate" if kind == "generated" else "Split again")
