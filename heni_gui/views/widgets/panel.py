"""What the drawer's panels share."""

from collections.abc import Callable

from PySide6.QtCore import QTimer, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QProgressBar

from heni_gui.models.bundle import Models
from heni_gui.threads.jobs import Job
from heni_gui.views.widgets.basics import button, row

UNTRAINED = "The network is not trained yet, so this comes from random weights."


class Panel(QFrame):
    """Subclasses write `refresh`. It is called after any signal that they `follow`, but only
    while they are in view, so a closed panel costs nothing."""

    def __init__(self, models: Models, delay: int = 0) -> None:
        """Changes within `delay` milliseconds share one refresh."""
        super().__init__()
        self.models, self.space = models, models.space
        self._stale = True
        self._soon = QTimer(self, singleShot=True, interval=delay)
        self._soon.timeout.connect(self._refresh_if_stale)

    @property
    def fresh(self) -> bool:
        return not self._stale

    def follow(self, *signals: SignalInstance) -> None:
        for signal in signals:
            signal.connect(self.outdate)

    def follow_at_rest(self) -> None:
        """Follow the moment being shown, but not frame by frame in training."""
        self.follow(self.space.run_changed, self.space.running_changed)
        self.space.moment_changed.connect(self._outdate_at_rest)

    def outdate(self) -> None:
        self._stale = True
        if self.isVisible() and not self._soon.isActive():
            self._soon.start()

    def refresh(self) -> None:
        raise NotImplementedError

    def heightForWidth(self, width: int) -> int:
        """With wrapped text in it, Qt would scroll a panel rather than let its tables shrink."""
        layout = self.layout()
        return layout.minimumHeightForWidth(width) if layout else -1

    def showEvent(self, event: QShowEvent) -> None:
        self._soon.start()

    def _outdate_at_rest(self) -> None:
        if not self.space.running:
            self.outdate()

    def _refresh_if_stale(self) -> None:
        if self._stale and self.isVisible():
            self._stale = False
            self.refresh()


class Starter(QFrame):
    """A button that starts long work and then cancels it, with a progress bar."""

    def __init__(
        self, job: Job, text: str, name: str, tip: str, start: Callable[[], object]
    ) -> None:
        super().__init__()
        self._job = job
        self._start = button(text, f"start_{name}", tip, start, "primary")
        self._cancel = button(
            "Cancel", f"cancel_{name}", "Stop, and keep what has finished.", job.cancel
        )
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(80)
        self.setLayout(row(self._start, self._cancel, self._bar))
        job.busy_changed.connect(self._show_state)
        self._show_state()

    def show_share(self, share: float) -> None:
        self._bar.setValue(round(100 * share))

    def _show_state(self) -> None:
        busy, focused = self._job.busy, self._start.hasFocus() or self._cancel.hasFocus()
        shown, hidden = (self._cancel, self._start) if busy else (self._start, self._cancel)
        shown.show()
        if focused:
            shown.setFocus()
        hidden.hide()
        self._bar.setVisible(busy)
        self._bar.reset()
