"""Short tasks that must all be carried out, such as exports: one after another, off this thread."""

from collections import deque
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal

from heni_gui.threads.jobs import Job

Waiting = tuple[Callable[[], Any], str, Callable[[Any], object] | None]


class JobQueue(QObject):
    noticed = Signal(object)  # what was done, or why it was refused

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: deque[Waiting] = deque()
        self._current: Waiting | None = None
        self.job = Job(self)
        self.job.finished.connect(self._done)
        self.job.refused.connect(self.noticed)
        self.job.busy_changed.connect(self._go_on)

    def run(
        self, task: Callable[[], Any], done: str = "", then: Callable[[Any], object] | None = None
    ) -> None:
        """Afterwards, hand the result to `then` and tell the user `done`."""
        self._waiting.append((task, done, then))
        self._go_on()

    @property
    def idle(self) -> bool:
        return not self._waiting and not self.job.busy

    def _go_on(self) -> None:
        if self._waiting and not self.job.busy:
            self._current = self._waiting.popleft()
            task = self._current[0]
            self.job.follow(lambda _report: task())

    def _done(self, result: object) -> None:
        assert self._current is not None
        (_, done, then), self._current = self._current, None
        if then:
            then(result)
        if done:
            self.noticed.emit(done)
