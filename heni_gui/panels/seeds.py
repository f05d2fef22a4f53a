"""The present settings from many starts: how many solve it, or how their scores spread."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from engine.analysis.plane import Plane
from engine.arrays import Array
from engine.experiments.sweep import Outcome
from engine.plots.colouring import Colouring
from engine.plots.comparisons import draw_band, draw_spread
from engine.plots.palette import Theme
from engine.training.metrics import lead_name, recall_name, score_text, solved_in_words
from engine.training.names import subject_of
from heni_gui.models.bundle import Models
from heni_gui.threads.jobs import Report
from heni_gui.views.network.graph_painter import as_image
from heni_gui.views.plots.static_plot import StaticPlot
from heni_gui.views.widgets.basics import Count, Line, column, describe, row, tooltip
from heni_gui.views.widgets.panel import Panel, Starter

SIDE = 34
MOST_SEEDS = 1000
MOST_PICTURES = 200


def verdict(outcome: Outcome) -> str:
    problem, (low, high) = outcome.trial.problem, outcome.interval
    words = (
        f"Solved {outcome.solved.sum()} of {outcome.runs} (95% interval {low:.0%} to {high:.0%})"
    )
    if not outcome.can_be_solved:
        lowest, median, highest = (
            score_text(problem, own) for own in np.percentile(outcome.scores, [0, 50, 100])
        )
        words = f"Median {lead_name(problem)} {median}, from {lowest} to {highest}"
        if recall := recall_name(problem):
            words += f"; {recall} {score_text(problem, outcome.summary()['rare_recall'])}"
    words += f", {outcome.diverged.sum()} diverged" * bool(outcome.diverged.any())
    words += f", stopped at epoch {outcome.epochs[-1]:,}" * outcome.cut_short
    return f"{words} · {subject_of(outcome.trial.setup, outcome.trial.problem)}"


def _boundaries(
    outcome: Outcome, theme: Theme, side: int, report: Report
) -> tuple[Outcome, list[Array]]:
    problem = outcome.trial.problem
    plane = Plane(problem.data, problem, side=24)
    colouring, pictures = Colouring(plane, theme), []
    for index in range(min(MOST_PICTURES, len(outcome.parameters))):
        report(None)
        pictures.append(
            colouring.answer(plane.look(outcome.network(index)).outputs, False, side, side)
        )
    return outcome, pictures


class SeedsPanel(Panel):
    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self._sweep = sweep = models.seeds
        self._count = describe(
            Count(2, MOST_SEEDS, 100), "seed_count", "Seeds", "How many starts to try."
        )
        tip = "Train the present settings from this many different starts."
        self._starter = Starter(
            sweep.job, "Train seeds", "seeds", tip, lambda: sweep.start({}, self._count.value())
        )
        self._verdict, self._meaning = Line("heading", "verdict"), Line("small", "solved_means")
        self._band = StaticPlot(models, "seeds", "The median loss and its band")
        tip = "Each start's final answer. A cross marks those that failed. Click one to open it."
        self._gallery = gallery = describe(QListWidget(), "gallery", "Final boundaries", tip)
        gallery.setViewMode(QListWidget.ViewMode.IconMode)
        gallery.setMovement(QListWidget.Movement.Static)
        gallery.setResizeMode(QListWidget.ResizeMode.Adjust)
        gallery.itemClicked.connect(self._open)
        gallery.itemActivated.connect(self._open)
        self._shown: Outcome | None = None
        self._painting = models.new_job()
        self._painting.finished.connect(self._show_gallery)
        controls = row(self._count, self._starter, (self._verdict, 1), spacing=8)
        self._spread = StaticPlot(models, "spread", "Each seed's score. Click one to open it.")
        self._spread.clicked.connect(self._open_nearest)
        right = column(self._meaning, (gallery, 1), (self._spread, 1), spacing=2)
        self.setLayout(column(controls, (row((self._band, 2), (right, 3), spacing=10), 1)))
        sweep.progressed.connect(lambda: self._starter.show_share(sweep.share_done))
        self.follow(sweep.changed, models.appearance.changed)

    def refresh(self) -> None:
        outcome = next(iter(self._sweep.outcomes), None)
        self._verdict.say(verdict(outcome) if outcome else "")
        has_spread = outcome is not None and not outcome.can_be_solved
        self._spread.setVisible(has_spread)
        self._gallery.setHidden(has_spread)
        if outcome is None:
            self._painting.discard()
            self._gallery.clear()
            self._meaning.say("")
            self._band.say(
                "Training…"
                if self._sweep.job.busy
                else "One run proves little. See how many starts learn it."
            )
            return
        self._band.show_drawing(partial(draw_band, outcome=outcome))
        if has_spread:
            self._meaning.say(
                "They differ only by luck, so the best is no better. Click one to open it."
            )
            self._spread.show_drawing(partial(draw_spread, outcome=outcome))
            return
        self._meaning.say(
            f"Solved means that {solved_in_words(outcome.trial.problem)}. Click one to open it."
        )
        side = round(SIDE * self.devicePixelRatio())
        self._painting.start(partial(_boundaries, outcome, self.models.appearance.theme, side))

    def _show_gallery(self, painted: tuple[Outcome, list[Array]]) -> None:
        self._shown, pictures = outcome, _ = painted
        self._gallery.clear()
        self._gallery.setIconSize(QSize(SIDE, SIDE))
        self._gallery.setSpacing(0)
        for index, pixels in enumerate(pictures):
            picture = QPixmap.fromImage(as_image(np.ascontiguousarray(pixels)).copy())
            picture.setDevicePixelRatio(len(pixels) / SIDE)
            if not outcome.solved[index]:
                with QPainter(picture) as painter:
                    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                    painter.setPen(QPen(QColor(self.models.appearance.theme.text), 1.6))
                    painter.drawLine(SIDE - 10, 3, SIDE - 3, 10)
                    painter.drawLine(SIDE - 10, 10, SIDE - 3, 3)
            state = (
                "diverged"
                if outcome.diverged[index]
                else "solved"
                if outcome.solved[index]
                else "not solved"
            )
            score = outcome.scores[index]
            words = f"Seed {outcome.trial.seeds[index]}: {state}"
            words += "" if np.isnan(score) else f", {lead_name(outcome.trial.problem)} {score:.3g}"
            item = QListWidgetItem(QIcon(picture), "", self._gallery)
            item.setToolTip(tooltip(words))
            item.setSizeHint(QSize(SIDE + 5, SIDE + 6))
            item.setData(Qt.ItemDataRole.AccessibleTextRole, words)

    def _open(self, item: QListWidgetItem) -> None:
        if self._shown:
            self._sweep.open(self._shown, self._gallery.row(item))

    def _open_nearest(self, _score: float, seed: float) -> None:
        for outcome in self._sweep.outcomes:
            member = round(seed) - outcome.trial.seeds[0]
            self._sweep.open(outcome, min(max(member, 0), outcome.runs - 1))
