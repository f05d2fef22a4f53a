"""The side panel: the data, and those settings that apply and are not in the top bar."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from engine.data.dataset import Dataset
from engine.data.sources import kind_of
from engine.options import Group
from heni_gui.models import edits
from heni_gui.models.bundle import Models
from heni_gui.views.data.data_card import DataCard
from heni_gui.views.data.pens import Pens
from heni_gui.views.data.truth_table import TruthTable
from heni_gui.views.widgets.basics import (
    STRETCH,
    Item,
    box,
    button,
    column,
    label,
    put_after,
    row,
    scrolling,
    styled,
)
from heni_gui.views.widgets.option_form import OptionForm

WIDTH = 272
MORE = (Group.LEARNING, Group.OVERFITTING, Group.STOPPING, Group.ENDS)


class Sidebar(QFrame):
    def __init__(
        self, models: Models, choose_data: Callable[[], object], show_columns: Callable[[], object]
    ) -> None:
        super().__init__()
        styled(self, "card").setFixedWidth(WIDTH)
        self._models, space = models, models.space
        tip = "See how the table is read, and choose the target and the inputs."
        self._columns = button("Columns…", "columns_button", tip, show_columns)
        tip = "New points, or a new split of the rows."
        self._regenerate = button("", "regenerate", tip, lambda: edits.regenerate(space))
        self._buttons = box(row(self._columns, self._regenerate, spacing=5))
        tip = "The optimizer, penalties, stopping rules and more."
        self._toggle = button("More ▾", "more", tip, self._show_more, "quiet")
        self._toggle.setCheckable(True)
        self._more = box(column(spacing=8))  # filled when it is first opened
        self._more.hide()
        heading = row(label("Training", "heading"), STRETCH, self._toggle)
        parts: tuple[Item, ...] = (
            DataCard(models, choose_data),
            TruthTable(self, models),
            Pens(self, models),
            OptionForm(models, Group.DATA, self),
            self._buttons,
            column(heading, OptionForm(models, Group.TRAINING, self), spacing=2),
            self._more,
        )
        content = column(*parts, STRETCH, spacing=6)
        content.setContentsMargins(8, 7, 8, 4)
        self._area = scrolling(box(content))
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(self._area, margin=2))
        for signal in (space.setup_changed, space.run_changed):
            signal.connect(self._follow_data)
        models.tutor.started.connect(lambda: self._area.verticalScrollBar().setValue(0))
        self._follow_data()

    def _show_more(self) -> None:
        layout, models = self._more.layout(), self._models
        if layout is not None and not layout.count():
            for group in MORE:
                layout.addWidget(OptionForm(models, group, self, titled=True))
            tip = "Forget your changes, and use the settings that suit this data."
            layout.addWidget(
                button("Use the preset", "use_preset", tip, lambda: edits.use_preset(models.space))
            )
            put_after(self._toggle, self._more)
        self._more.setVisible(self._toggle.isChecked())
        self._toggle.setText("Less ▴" if self._toggle.isChecked() else "More ▾")

    def _follow_data(self) -> None:
        setup = self._models.space.setup
        is_generated = kind_of(setup.source) == "generated"
        has_columns = kind_of(setup.source) == "table" and not isinstance(setup.source, Dataset)
        run = self._models.space.run
        by_time = run is not None and run.problem.split == "time"
        can_redraw = is_generated or (setup.settings.sets_rows_aside and not by_time)
        self._regenerate.setText("Regenerate" if is_generated else "Split again")
        self._regenerate.setHidden(not can_redraw)
        self._columns.setHidden(not has_columns)
        self._buttons.setHidden(not (can_redraw or has_columns))
