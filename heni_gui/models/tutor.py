"""The lesson under way: it sets the window up, and notices when each goal is reached."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from engine.course.lesson import Lesson, Step
from engine.net.network import Network
from engine.training.metrics import solved
from heni_gui.models.advice import Advice
from heni_gui.models.backprop import Backprop
from heni_gui.models.race import Race
from heni_gui.models.scene import Scene
from heni_gui.models.sweeps import Sweep
from heni_gui.models.workspace import Provenance, Workspace

SEEDS = 100


class Tutor(QObject):
    started = Signal()
    changed = Signal()
    panel_wanted = Signal(object)

    def __init__(
        self,
        space: Workspace,
        scene: Scene,
        advice: Advice,
        backprop: Backprop,
        race: Race,
        seeds: Sweep,
    ) -> None:
        super().__init__(space)
        self._space, self._scene, self._advice = space, scene, advice
        self._backprop, self._race, self._seeds = backprop, race, seeds
        self.lesson: Lesson | None = None
        self.guess: int | None = None  # the student's prediction, counted from 1
        self.steps_done = 0
        self._earlier: list[object] = []  # results from before this step, which do not count
        for signal in (
            scene.figures_changed,
            advice.changed,
            backprop.changed,
            race.changed,
            seeds.changed,
        ):
            signal.connect(self._check)

    @property
    def step(self) -> Step | None:
        if self.lesson and self.guess and self.steps_done < len(self.lesson.steps):
            return self.lesson.steps[self.steps_done]
        return None

    def start(self, lesson: Lesson) -> None:
        self.lesson, self.guess, self.steps_done = lesson, None, 0
        self._space.pause()
        lent = Provenance(frozenset(lesson.settings))
        self._space.edit("start a lesson", lesson.setup, restart=True, provenance=lent)
        self.panel_wanted.emit(None)
        self.started.emit()
        self.changed.emit()

    def end(self) -> None:
        self.lesson = None
        self.changed.emit()

    def predict(self, choice: int) -> None:
        self.guess = choice
        self._begin_step()

    def show_me(self) -> None:
        space, shown = self._space, self.step and self.step.show_me
        if not shown:
            return
        astray = self.lesson is not None and space.setup.source != self.lesson.data
        if shown.settings or shown.then == "train" or astray:
            setup = self.lesson.setup if self.lesson and astray else space.setup
            lent = setup.changes.keys() if astray else space.provenance.lent
            provenance = Provenance(frozenset({*lent, *shown.settings}))
            space.pause()
            space.edit("show me", setup.but(**shown.settings), restart=True, provenance=provenance)
        if shown.weights and space.run:
            numbers = np.array(
                [number for layer in shown.weights for row in layer for number in row]
            )
            if len(numbers) != space.run.architecture.parameter_count:
                space.noticed.emit(
                    f"The lesson's weights do not fit a {space.run.architecture} network."
                )
                return
            space.edit(
                "show me", replace(space.setup, start=Network(space.run.architecture, numbers))
            )
        if self.step and self.step.panel:
            self.panel_wanted.emit(self.step.panel)
        actions = {
            "train": space.train,
            "race": lambda: self._race.start(shown.race),
            "seeds": lambda: self._seeds.start({}, SEEDS),
            "last_stage": lambda: self._backprop.go_to(len(self._backprop.stages)),
            "apply": self._backprop.apply,
        }
        if shown.then in actions:
            actions[shown.then]()

    def _begin_step(self) -> None:
        self._earlier = [self._race.runs, *self._seeds.outcomes]
        if self.step and self.step.panel:
            self.panel_wanted.emit(self.step.panel)
        if self.step and self.step.row:
            self._backprop.pick(self.step.row - 1)
        self.changed.emit()
        self._check()

    def _check(self) -> None:
        if self.step and self.step.goal.reached(self._facts()):
            self.steps_done += 1
            self._begin_step()

    def _facts(self) -> dict[str, Any]:
        space = self._space
        race = self._race
        figures = self._scene.figures
        frame = self._scene.frame
        run, moment, settings = space.run, space.moment, space.setup.settings
        if not (run and moment and figures and frame and frame.run is run and self.lesson):
            return {}
        if not isinstance(space.setup.source, str) or space.setup.source != self.lesson.data:
            return {}
        fresh = [
            own for own in self._seeds.outcomes if own not in self._earlier and not own.cut_short
        ]
        raced = race.finished and race.runs is not self._earlier[0]
        # A rate changed after the last epoch has not been tried, so it does not count as finished.
        tried = not settings.changes_from(moment.settings).keys() - {"epochs", "threshold"}
        return {
            **dict(settings),
            **figures.scores.by_name(),
            "epoch": moment.epoch,
            "updates": moment.updates,
            "finished": run.stop is not None and tried and not space.running and not space.rewound,
            "solved": bool(solved(run.problem, figures.scores)),
            "by_hand": space.setup.start is not None,
            "layers": len(settings.hidden),
            "finding": self._advice.findings[0].kind if self._advice.findings else "",
            "raced": race.option if raced else "",
            "seeds": fresh[-1].runs if fresh and fresh[-1].trial.setup.settings == settings else 0,
            "stage": self._backprop.stage.kind if self._backprop.update else "",
        }
