"""The drawer: five tabs, which hold the panels. At most one panel is open."""

from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedWidget, QWidget

from heni_gui.models.bundle import Models
from heni_gui.views.widgets.basics import STRETCH, button, column, put_after, row, scrolling, styled
from heni_gui.views.widgets.icons import icon
from heni_gui.views.widgets.panel import Panel

# Each name is a module in heni_gui.panels, with a class such as RunsPanel; then its label and tip.
PANELS = {
    "data": ("Data", "The rows, and each column's histogram and gaps."),
    "results": ("Scores", "The confusion matrix, the worst rows, and the inputs that matter."),
    "predict": ("Predict", "Try the network on a new row or a whole table."),
    "backprop": ("Backprop", "One update in numbers, step by step."),
    "filter": ("Filter", "One cell of a map in numbers, and a kernel that you can type."),
    "layers": ("Layers", "Gradients, spreads and idle neurons in each layer."),
    "landscape": ("Landscape", "The loss around the path that training took."),
    "functions": ("Functions", "The activations and their derivatives."),
    "runs": ("Runs", "Compare the runs that you have trained, and bring one back."),
    "race": ("Race", "Race gradient modes, activations, optimizers or rates."),
    "seeds": ("Seeds", "Train from a hundred starts, and see how much is luck."),
    "sweep": ("Sweep", "Try several values of one or two options."),
    "simple": ("Simple models", "See whether the network beats a line, neighbours or a forest."),
    "note": ("Note", "A note that is saved with your work."),
}
TABS = {
    "data": ("data",),
    "results": ("results", "predict"),
    "inside": ("backprop", "filter", "layers", "landscape", "functions"),
    "compare": ("runs", "race", "seeds", "sweep", "simple"),
    "note": ("note",),
}
FOR_PICTURES = ("filter",)
TAB_OF = {name: tab for tab, names in TABS.items() for name in names}


def _tip_of(tab: str) -> str:
    names = TABS[tab]
    names = tuple(own for own in names if own not in FOR_PICTURES)
    return ", ".join(PANELS[name][0] for name in names) + "." if names[1:] else PANELS[tab][1]


class Drawer(QFrame):
    changed = Signal()

    def __init__(self, models: Models) -> None:
        super().__init__()
        styled(self, "card")
        self._models = models
        self.panels: dict[str, Panel] = {}
        self._pages: dict[str, QWidget] = {}
        self.current: str | None = None
        self.fills_window = False
        self._last = {tab: names[0] for tab, names in TABS.items()}
        self._tabs = {
            tab: button(
                tab.title(), f"tab_{tab}", _tip_of(tab), partial(self.toggle_tab, tab), "tab"
            )
            for tab in TABS
        }
        self._choices = {
            name: button(text, f"panel_{name}", tip, partial(self.open, name), "subtab")
            for name, (text, tip) in PANELS.items()
            if len(TABS[TAB_OF[name]]) > 1
        }
        tip = "Give this panel the whole window, or give it back (F4). Training goes on."
        self._fill = button("", "fill_window", tip, self.toggle_filling, "quiet")
        self._close = button(
            "", "close_panel", "Close this panel.", partial(self.open, None), "quiet"
        )
        for own in (*self._tabs.values(), *self._choices.values()):
            own.setCheckable(True)
        self._stack = QStackedWidget()
        self._stack.setContentsMargins(6, 3, 6, 4)
        bar = row(
            *self._tabs.values(),
            STRETCH,
            *self._choices.values(),
            STRETCH,
            self._fill,
            self._close,
            spacing=2,
        )
        self.setLayout(column(bar, (self._stack, 1), spacing=2, margin=4))
        # Restyling takes time for each widget in the window, so closed panels wait outside it.
        self._outside = QWidget()
        self.destroyed.connect(self._outside.deleteLater)
        models.appearance.changed.connect(self._show)
        models.tutor.panel_wanted.connect(self.open)
        models.document.replaced.connect(self._show_any_note)
        models.spotlight.cell_chosen.connect(partial(self.open, "filter"))
        models.spotlight.own_wanted.connect(self._try_picture)
        models.space.run_changed.connect(self._follow_data)
        self._show()

    def toggle_tab(self, tab: str) -> None:
        self.open(None if self.current in TABS[tab] else self._last[tab])

    def toggle_filling(self) -> None:
        self.fills_window = self.current is not None and not self.fills_window
        self._show()

    def open(self, name: str | None) -> None:
        if name and name not in self.panels:
            module = import_module(f"heni_gui.panels.{name}")
            self.panels[name] = getattr(module, f"{name.title()}Panel")(self._models)
            self._pages[name] = scrolling(
                self.panels[name]
            )  # in a small window, nothing is cut off
        if name and self._stack.indexOf(self._pages[name]) < 0:
            self._stack.addWidget(self._pages[name])
            put_after(self._close, self.panels[name])
        if name:
            self._last[TAB_OF[name]] = name
            self._stack.setCurrentWidget(self._pages[name])
        self.current, self.fills_window = name, self.fills_window and name is not None
        self._show()

    def _show(self) -> None:
        name, colour = self.current, self._models.appearance.theme.muted
        has_pictures = self._had_pictures = self._models.space.shows_pictures
        in_tab = TABS[TAB_OF[name]] if name else ()
        for tab, made in self._tabs.items():
            made.setChecked(TABS[tab] == in_tab)
        for own, made in self._choices.items():
            made.setChecked(own == name)
            made.setVisible(
                own in in_tab and (own not in FOR_PICTURES or own == name or has_pictures)
            )
        if name:
            self._fill.setIcon(icon("shrink" if self.fills_window else "grow", colour))
            self._close.setIcon(icon("close", colour))
        for part in (self._stack, self._fill, self._close):
            part.setVisible(name is not None)
        policy = QSizePolicy.Policy
        self.setSizePolicy(policy.Preferred, policy.Preferred if name else policy.Fixed)
        self.changed.emit()

    def _follow_data(self) -> None:
        space = self._models.space
        if space.data is not None and space.data.origin == "sketched" and not len(space.data):
            self.open("data")  # where they are drawn
        if space.shows_pictures != self._had_pictures:
            self._last = {
                tab: TABS[tab][0] if own in FOR_PICTURES else own for tab, own in self._last.items()
            }
            self.open("backprop" if self.current in FOR_PICTURES else self.current)

    def _try_picture(self, path: Path) -> None:
        self.open("predict")
        self.panels["predict"].trial.try_file(path)  # type: ignore[attr-defined]

    def take_closed_panels_out(self) -> None:
        for name, page in self._pages.items():
            if name != self.current and self._stack.indexOf(page) >= 0:
                self._stack.removeWidget(page)
                page.setParent(self._outside)

    def _show_any_note(self) -> None:
        if self._models.document.note.strip():
            self.open("note")
