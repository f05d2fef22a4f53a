"""How long the window has spent on training, racing and sweeping."""

from collections.abc import Sequence
from time import monotonic

from PySide6.QtCore import QObject

from heni_gui.models.workspace import Workspace
from heni_gui.threads.jobs import Job


class Effort(QObject):
    """By the clock on the wall, since that is what it would cost the user to do again."""

    def __init__(self, space: Workspace, jobs: Sequence[Job]) -> None:
        super().__init__(space)
        self._space, self._jobs = space, jobs
        self._earlier = 0.0
        self._since: float | None = None
        for signal in (space.running_changed, *(job.busy_changed for job in jobs)):
            signal.connect(self._follow)

    @property
    def seconds(self) -> float:
        return self._earlier + (0 if self._since is None else monotonic() - self._since)

    def _follow(self) -> None:
        at_work = self._space.running or any(job.busy for job in self._jobs)
        self._earlier, self._since = self.seconds, monotonic() if at_work else None
