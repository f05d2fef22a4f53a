"""The loss curve, live, with the scores above it and the timeline beneath."""

from dataclasses import replace
from functools import partial
from math import inf

import numpy as np
from matplotlib.figure import Figure
from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QGridLayout

from engine.data.task import Task
from engine.plots.figures import LOSS_SIZE, loss_drawing
from engine.plots.loss import LossPlot, Trace, own_traces, score_traces
from engine.plots.palette import Theme
from engine.training.metrics import Scores, lead_name, recall_name, score_text
from engine.training.parts import PARTS
from engine.training.problem import Problem
from engine.training.run import Run
from heni_gui.models.bundle import Models
from heni_gui.models.scene import Figures
from heni_gui.models.scores import ScoreCurve
from heni_gui.models.workspace import Workspace
from heni_gui.views.plots.canvas import LiveCanvas, left_held
from heni_gui.views.plots.pictures import Picture, offer_picture
from heni_gui.views.widgets.basics import (
    Line,
    Slider,
    button,
    column,
    describe,
    row,
    styled,
    switch,
)
from heni_gui.views.widgets.icons import icon

LONG_WORK = 10**7  # multiplications in a first epoch, whose time is not yet known
LONG_EPOCH = 0.4  # seconds
REPLAY_MILLISECONDS = 20
REPLAY_FRAMES = 250
VISIBLE_GROWTH = 0.005  # of the axis: a pixel or so


def scores_in_words(problem: Problem, scores: Scores) -> tuple[str, str, str]:
    """The losses, and a score's name and its figures."""
    part, train = problem.held_out, scores.parts["train"]
    losses, figures = f"{train.loss:#.3g}", score_text(problem, train.lead(problem))
    if part != "train":
        losses += f" · {part} {scores.parts[part].loss:#.3g}"
        figures += f" · {part} {score_text(problem, scores.parts[part].lead(problem))}"
    if train.score is None:
        return losses, "", ""
    if problem.target.task is not Task.AMOUNTS and problem.data.is_truth_table and part == "train":
        rows = len(problem.rows["train"])
        return losses, "Correct", f"{round(train.score * rows)} / {rows}"
    return losses, lead_name(problem).capitalize().split()[0], figures


def _recall_in_words(problem: Problem, scores: Scores) -> str:
    recall, name = scores.parts[problem.held_out].rare_recall, recall_name(problem)
    return name and f"{PARTS[problem.held_out].title()} {name}: {score_text(problem, recall)}"


class LossCanvas(LiveCanvas):
    plot: LossPlot

    def __init__(self, space: Workspace) -> None:
        super().__init__()
        self._space = space

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if left_held(event) and self._space.run:
            epoch, _ = self.data_at(self.plot.axes, event.position())
            self._space.show_moment(self._space.run.nearest(epoch))

    mouseMoveEvent = mousePressEvent


class LossView(QFrame):
    def __init__(self, models: Models) -> None:
        super().__init__()
        styled(self, "card")
        self._models, space = models, models.space
        self.canvas = describe(LossCanvas(space), "loss_curve", "Loss curve", "")
        self._loss = Line(name="loss_figures", short=("validation", "val."))
        self._score = Line(name="score", short=("validation", "val."))
        self._curve = ScoreCurve(space, models.scene)
        self._curve.changed.connect(self._show)
        self._of_loss = button(
            "Loss", "loss_name", "Draw the loss.", partial(self._watch_score, False), "toggle"
        )
        tip = "Draw this score over time, in place of the loss."
        self._measure = button(
            "Score", "score_name", tip, partial(self._watch_score, True), "toggle"
        )
        for toggle in (self._of_loss, self._measure):
            toggle.setCheckable(True)
        self._of_loss.setChecked(True)
        self._log = switch("Log", "log", "Show the loss on a logarithmic axis.", self._show)
        tip = "Drag to see the network as it was. Train goes on from there."
        self._timeline = describe(Slider(0), "timeline", "Timeline", tip)
        self._timeline.valueChanged.connect(self._scrub)
        self._replay = button("", "replay", "Play the run back.", self._toggle_replay, "tiny")
        self._clock = QTimer(self, interval=REPLAY_MILLISECONDS)
        self._clock.timeout.connect(self._replay_next)
        self._replayed = 0.0
        self._tail: list[tuple[Run, Figures]] = []

        heading = QGridLayout()
        heading.setHorizontalSpacing(8)
        heading.setVerticalSpacing(1)
        for widget, place in (
            (self._of_loss, (0, 0)),
            (self._loss, (0, 1)),
            (self._measure, (1, 0)),
            (self._score, (1, 1)),
        ):
            heading.addWidget(widget, *place)
        self._recall = Line("small", "rare_recall")
        heading.addWidget(self._recall, 2, 0, 1, 2)
        heading.setColumnStretch(1, 1)
        footer = row(self._replay, (self._timeline, 1), self._log, spacing=8)
        self.setLayout(column(heading, (self.canvas, 1), footer, spacing=2, margin=9))
        offer_picture(self.canvas, models, "loss", self._picture)
        self._next_epoch = 0.0  # at which the curve will have grown visibly
        space.moment_changed.connect(self._show_growth)
        for signal in (space.run_changed, space.setup_changed, space.running_changed):
            signal.connect(self._show)
        space.run_changed.connect(self._stop_replay)
        space.running_changed.connect(self._stop_replay)
        self._timeline.sliderPressed.connect(self._stop_replay)
        models.scene.figures_changed.connect(self._show_figures)
        models.scene.figures_changed.connect(self._lengthen_tail)
        models.appearance.changed.connect(self._restyle)
        self._restyle()
        self._show_figures()

    def _restyle(self) -> None:
        self._stop_replay()
        self._show()

    def _watch_score(self, watched: bool) -> None:
        self._of_loss.setChecked(not watched)
        self._measure.setChecked(watched)
        self._log.setVisible(not watched)
        self._curve.watch(watched)
        self._show()

    def _traces(self, run: Run) -> tuple[list[Trace], str]:
        """The curves, and the name of their score if they are no losses."""
        if not self._curve.watched:
            return self._with_tail(own_traces(run), run), ""
        points = self._curve.points
        traces = [] if points is None else score_traces(points, run.problem.held_out)
        return traces, lead_name(run.problem)

    def _with_tail(self, traces: list[Trace], run: Run) -> list[Trace]:
        """Within a long epoch, the curves go on through the losses last measured."""
        self._tail = [
            own for own in self._tail if own[0] is run and own[1].epoch > run.latest.epoch
        ]
        if not self._tail:
            return traces
        epochs, parts = [own.epoch for _, own in self._tail], ("train", run.problem.held_out)
        return [
            replace(
                trace,
                x=np.append(trace.x, epochs),
                y=np.append(trace.y, [own.scores.parts[part].loss for _, own in self._tail]),
            )
            for trace, part in zip(traces, parts, strict=False)
        ] + traces[2:]

    def _lengthen_tail(self) -> None:
        run, figures = self._models.space.run, self._models.scene.figures
        if not (run and figures and self._models.space.running and figures.epoch % 1):
            return
        record = run.latest.record
        work = run.architecture.cost * len(run.problem.rows["train"])
        is_long = record.seconds >= LONG_EPOCH * record.epoch if record.epoch else work > LONG_WORK
        if is_long and figures.epoch > record.epoch:
            self._tail.append((run, figures))
            self._show()

    def _show_growth(self) -> None:
        space = self._models.space
        if not (space.running and space.run) or space.run.latest.epoch >= self._next_epoch:
            self._show()

    def _show(self) -> None:
        space = self._models.space
        run, moment, settings = space.run, space.moment, space.setup.settings
        traces: list[Trace] = []
        changes, end, cursor, measure = [], settings.epochs or inf, None, ""
        if run and moment:
            (traces, measure), changes = self._traces(run), run.changes
            if settings.epochs:
                end = settings.epochs * max(1, -(-run.latest.epoch // settings.epochs))
            cursor = None if moment is run.latest else moment.epoch
        plot = self.canvas.plot_in(self._models.appearance.theme, LossPlot)
        log = self._log.isChecked() and not measure
        self.canvas.refresh(plot.show(traces, log, end, "epoch", changes, cursor, measure))
        step = VISIBLE_GROWTH * plot.axes.get_xlim()[1]
        self._next_epoch = run.latest.epoch + min(step, run.latest.epoch / 20) if run else 0
        if not space.running:
            self._show_timeline()

    def _show_timeline(self) -> None:
        """The slider counts epochs, and jumps to the nearest one that was kept."""
        space = self._models.space
        last = space.run.latest.epoch + bool(space.run.latest.row) if space.run else 0
        for control in (self._timeline, self._replay):
            control.setEnabled(last > 0)
        with QSignalBlocker(self._timeline):
            self._timeline.setMaximum(last)
            self._timeline.setPageStep(max(1, last // 10))
        earlier = space.run and space.moment is not space.run.latest
        self._timeline.show_value(space.moment.epoch if earlier and space.moment else last)

    def _show_figures(self) -> None:
        run, figures = self._models.space.run, self._models.scene.figures
        losses = measure = figure = recall = ""
        if run and figures:
            losses, measure, figure = scores_in_words(run.problem, figures.scores)
            recall = _recall_in_words(run.problem, figures.scores)
        self._loss.say(losses)
        self._recall.say(recall)
        self._recall.setVisible(bool(recall))
        self._measure.setText(measure or self._measure.text())
        self._score.say(figure)
        if not self._timeline.isSliderDown():
            self._show_timeline()

    def _scrub(self, epoch: int) -> None:
        space = self._models.space
        if space.run is None or space.moment is None:
            return
        timeline, moment = space.run.timeline, space.run.nearest(epoch)
        if moment is space.moment and not self._timeline.isSliderDown():  # a key: always move
            step = 1 if epoch > moment.epoch else -1 if epoch < moment.epoch else 0
            index = timeline.index(moment) + step if moment in timeline else -1
            moment = timeline[min(max(index, 0), len(timeline) - 1)]
        space.show_moment(moment)

    def _toggle_replay(self) -> None:
        space = self._models.space
        if self._clock.isActive():
            self._stop_replay()
            return
        space.pause()
        self._replayed = space.moment.epoch if space.rewound and space.moment else 0
        self._clock.start()
        self._replay.setIcon(icon("pause", self._models.appearance.theme.muted))

    def _replay_next(self) -> None:
        space = self._models.space
        if space.run:
            space.show_moment(space.run.nearest(self._replayed))
            self._replayed += max(0.2, space.run.latest.epoch / REPLAY_FRAMES)
        if not space.rewound:
            self._stop_replay()

    def _stop_replay(self) -> None:
        self._clock.stop()
        self._replay.setIcon(icon("train", self._models.appearance.theme.muted))

    def _picture(self) -> Picture | None:
        run = self._models.space.run
        if run is None:
            return None
        traces, measure = self._traces(run)

        def draw_score(figure: Figure, theme: Theme) -> None:
            LossPlot(figure, theme).show(traces, end=max(1, run.latest.epoch), measure=measure)

        of_loss = loss_drawing(run.up_to(run.latest), self._log.isChecked())
        return draw_score if measure else of_loss, LOSS_SIZE
