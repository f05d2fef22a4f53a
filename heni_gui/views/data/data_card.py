"""The data in use, as one card. Clicking it opens the gallery."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolButton

from engine.analysis.split_words import split_name
from engine.data.sources import kind_of, title_of
from engine.phrases import counted
from heni_gui.models.bundle import Models
from heni_gui.views.data.thumbnails import SIDE, thumbnail
from heni_gui.views.widgets.basics import Line, column, describe, label, row

HEIGHT = 50


class DataCard(QToolButton):
    def __init__(self, models: Models, choose: Callable[[], object]) -> None:
        super().__init__()
        describe(self, "data_card", "Data", "Choose other data, or open your own table (Ctrl+D).")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: choose())
        self._models, self._picture, self._drawn = models, QLabel(), object()
        self._title, self._size = Line("heading", "data_title"), Line("small", "data_size")
        heading = row((self._title, 1), label("Change ▾", "link"))
        self.setLayout(
            row(self._picture, (column(heading, self._size, spacing=0), 1), spacing=9, margin=7)
        )
        for part in self.findChildren(QLabel):
            part.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        space = models.space
        for signal in (space.setup_changed, space.run_changed, models.appearance.changed):
            signal.connect(self._show)
        self._show()

    def _show(self) -> None:
        space, appearance = self._models.space, self._models.appearance
        source, data = space.setup.source, space.data
        self._title.say(title_of(source))
        self.setAccessibleName(f"Data: {title_of(source)}")
        sizes = []
        if data is not None:
            sizes = [counted(data.rows_read, "picture" if data.picture else "row")]
            if space.run and data.is_sample:
                sizes.append(split_name(space.run.problem))
            elif not data.picture:
                sizes.append(counted(len(data.inputs), "input"))
        self._size.say(" · ".join(sizes))
        name = source if isinstance(source, str) else kind_of(source)
        if (name, appearance.theme) != self._drawn:
            self._drawn = name, appearance.theme
            picture = thumbnail(name, appearance.theme, 2 * appearance.zoom)
            self._picture.setPixmap(picture.pixmap(QSize(SIDE, SIDE) * appearance.zoom))
            self.setFixedHeight(round(HEIGHT * appearance.zoom))
