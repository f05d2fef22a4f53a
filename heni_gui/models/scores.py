"""Scores that take time to measure: of the runs being compared, and of one run over time."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from engine.analysis.score_history import ScoreHistory, known_scores, scores_at
from engine.arrays import Array
from engine.training.metrics import Scores
from engine.training.run import Run
from heni_gui.models.scene import Scene
from heni_gui.models.workspace import Workspace
from heni_gui.threads.jobs import Job, Report


class RunScores(QObject):
    changed = Signal()

    def __init__(self, space: Workspace) -> None:
        super().__init__(space)
        self._space = space
        self._latest: WeakKeyDictionary[Run, Scores] = WeakKeyDictionary()
        self.job = Job(self)
        self.job.finished.connect(self._keep)

    def of(self, runs: Sequence[Run]) -> list[Scores | None]:
        """As last measured. Where that is out of date, `changed` follows."""
        stale = [
            (run, run.result)
            for run in runs
            if self._latest.get(run, self) is not known_scores(run)
        ]
        in_use = self._space.run and self._space.run.problem

        def measure(report: Report) -> dict[Run, Scores]:
            found = {}
            for run, moment in stale:
                report(None)
                found[run] = scores_at(run, moment)
                if run.problem is not in_use:
                    run.problem.release()
            return found

        if stale:
            self.job.follow(measure)
        return [self._latest.get(run) for run in runs]

    def _keep(self, found: dict[Run, Scores]) -> None:
        self._latest.update(found)
        self.changed.emit()


class ScoreCurve(QObject):
    """Works only while it is `watched`."""

    changed = Signal()

    def __init__(self, space: Workspace, scene: Scene) -> None:
        super().__init__(space)
        self._space, self._history = space, ScoreHistory()
        self.watched = False
        self.points: Array | None = None
        self.job = Job(self)
        self.job.finished.connect(self._show)
        space.run_changed.connect(self._forget)
        scene.figures_changed.connect(self._measure)

    def watch(self, watched: bool) -> None:
        self.watched = watched
        self._forget()
        self._measure()

    def _forget(self) -> None:
        self.job.discard()
        self._show(None)

    def _measure(self) -> None:
        run, at_rest = self._space.run, not self._space.running
        if self.watched and run:
            copy = run.up_to(run.latest)
            self.job.follow(lambda report: self._history.of(copy, at_rest, report))

    def _show(self, points: Array | None) -> None:
        self.points = points
        if self.watched:
            self.changed.emit()
