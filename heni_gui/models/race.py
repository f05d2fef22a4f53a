"""A race: several runs trained side by side, off the GUI thread."""

from dataclasses import dataclass
from functools import partial
from math import ceil
from time import perf_counter, sleep

from PySide6.QtCore import QObject, Signal

from engine.experiments.race import rivals
from engine.training.checkpoint import Progress
from engine.training.run import Run
from engine.training.trainer import Trainer
from heni_gui.models.workspace import Workspace
from heni_gui.threads.jobs import Job, Report

LAPS = 60  # a race has at least this many frames, so that it can be watched
LAP_SECONDS = 0.03
DRAWING_SECONDS = 0.008  # left to the window after each lap, so that its time is nobody's


@dataclass(frozen=True)
class _Start:
    runs: dict[str, Run]


class Race(QObject):
    changed = Signal()

    def __init__(self, space: Workspace) -> None:
        super().__init__(space)
        self._space = space
        self.option = ""
        self.runs: dict[str, Run] = {}
        self.finished = False
        self.job = Job(self)
        self.job.reported.connect(self._absorb)
        self.job.finished.connect(lambda _: setattr(self, "finished", True))
        self.job.refused.connect(space.noticed)
        self.job.busy_changed.connect(self._keep_runs)

    @property
    def share_done(self) -> float:
        going = [run for run in self.runs.values() if run.stop is None]
        shares = [run.latest.epoch / (run.settings.epochs or 1) for run in going]
        return min(shares, default=float(bool(self.runs)))

    def start(self, option: str) -> None:
        space = self._space
        if space.run is None or self.job.busy:
            return
        setup, problem = space.setup, space.run.problem
        space.pause()
        self.option, self.runs, self.finished = option, {}, False

        def work(report: Report) -> None:
            setups = rivals(setup, option, len(problem.rows["train"]))
            runs = {name: Run.begin(own, problem) for name, own in setups.items()}
            trainers = {name: Trainer(problem, run.latest) for name, run in runs.items()}
            report(_Start(runs))
            _race(trainers, setup.settings.epochs or 0, report)

        self.job.start(work)

    def clear(self) -> None:
        self.job.discard()
        self.option, self.runs, self.finished = "", {}, False
        self.changed.emit()

    def _absorb(self, news: _Start | dict[str, Progress]) -> None:
        if isinstance(news, _Start):
            self.runs = news.runs
        else:
            for name, progress in news.items():
                self.runs[name].absorb(progress)
        self.changed.emit()

    def _keep_runs(self) -> None:
        if not self.job.busy:
            for run in self.runs.values():
                self._space.kept.keep(run)
        self.changed.emit()


def _race(trainers: dict[str, Trainer], epochs: int, report: Report) -> None:
    """Lap by lap: all rivals reach the same epoch before any goes on."""
    shown = perf_counter()

    def show(trainer: Trainer) -> None:
        nonlocal shown
        began = perf_counter()
        report({name: own.report() for name, own in trainers.items()})
        sleep(max(DRAWING_SECONDS, shown + LAP_SECONDS - began))
        shown = perf_counter()
        trainer.leave_out(shown - began)

    def show_when_due(trainer: Trainer) -> bool:
        if perf_counter() > shown + 2 * LAP_SECONDS:
            show(trainer)
        return False

    for lap in range(1, min(LAPS, epochs) + 1):
        goal = ceil(epochs * lap / min(LAPS, epochs))
        going = [trainer for trainer in trainers.values() if trainer.stop is None]
        for trainer in going:
            stop = trainer.train(goal, interrupt=partial(show_when_due, trainer))
            trainer.stop = None if stop == "epochs" and goal < epochs else stop
        if going:
            show(going[0])
