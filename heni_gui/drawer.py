"""The drawer: a row of tabs, and at most one open panel."""

from functools import partial
from importlib import import_module
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedWidget, QWidget

from heni_gui.models.bundle import Models
from heni_gui.views.widgets.basics import STRETCH, button, column, row, scrolling, styled
from heni_gui.views.widgets.panel import Panel

# Each name is a module in heni_gui.panels, with a class such as RunsPanel.
PANELS = {
    "runs": "Compare the runs that you have trained, and bring one back.",
    "race": "Race gradient modes, activations, optimizers or rates.",
    "seeds": "Train from a hundred starts, and see how many learn it.",
    "sweep": "Try several values of one or two options.",
    "landscape": "The loss around the path that training took.",
    "backprop": "One update in numbers, step by step.",
    "layers": "Gradients, spreads and idle neurons in each layer.",
    "results": "The confusion matrix, the worst rows, and the inputs that matter.",
    "predict": "Try the network on a new row or a whole table.",
    "functions": "The activations and their derivatives.",
    "note": "A note that is saved with your work.",
}


class Drawer(QFrame):
    opened = Signal(bool)
    changed = Signal()

    def __init__(self, models: Models) -> None:
        super().__init__()
        styled(self, "card")
        self._models = models
        self.panels: dict[str, Panel] = {}
        self._pages: dict[str, QWidget] = {}
        self.current: str | None = None
        self._tabs = {
            name: button(name.title(), f"tab_{name}", tip, partial(self.toggle, name), "tab")
            for name, tip in PANELS.items()
        }
        for tab in self._tabs.values():
            tab.setCheckable(True)
            tab.setMinimumWidth(30)
        self._stack = QStackedWidget()
        self._stack.setContentsMargins(5, 2, 5, 4)
        self.setLayout(
            column(
                row(*self._tabs.values(), STRETCH, spacing=2), (self._stack, 1), spacing=2, margin=4
            )
        )
        models.tutor.panel_wanted.connect(self.open)
        models.document.replaced.connect(self._show_any_note)
        self.open(None)

    def toggle(self, name: str) -> None:
        self.open(None if name == self.current else name)

    def open(self, name: str | None) -> None:
        if name and name not in self.panels:
            module = import_module(f"heni_gui.panels.{name}")
            self.panels[name] = getattr(module, f"{name.title()}Panel")(self._models)
            self._pages[name] = scrolling(
                self.panels[name]
            )  # in a small window, nothing is cut off
            self._stack.addWidget(self._pages[name])
            self._put_after_tabs(self.panels[name])
        was_open, self.current = self.current is not None, name
        for own, tab in self._tabs.items():
            tab.setChecked(own == name)
        if name:
            self._stack.setCurrentWidget(self._pages[name])
        self._stack.setVisible(name is not None)
        policy = QSizePolicy.Policy
        self.setSizePolicy(policy.Preferred, policy.Preferred if name else policy.Fixed)
        if was_open != (name is not None):
            self.opened.emit(name is not None)
        self.changed.emit()

    def _put_after_tabs(self, panel: Panel) -> None:
        """In the tab order, where a panel that is made late would come last."""
        chain: list[QWidget] = [[*self._tabs.values()][-1]]
        widget = panel.nextInFocusChain()
        while widget and widget is not panel:
            if (
                panel.isAncestorOf(widget)
                and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
                and not widget.focusProxy()
            ):
                chain.append(widget)
            widget = widget.nextInFocusChain()
        for pair in pairwise(chain):
            QWidget.setTabOrder(*pair)

    def _show_any_note(self) -> None:
        if self._models.document.note.strip():
            self.open("note")
