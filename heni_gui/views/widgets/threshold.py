"""The slider for the threshold between two classes."""

from PySide6.QtWidgets import QFrame

from engine.phrases import quoted
from engine.plots.palette import shorten
from engine.settings import OPTIONS
from heni_gui.models.workspace import Workspace
from heni_gui.views.widgets.basics import Slider, describe, label, row

STEPS = 100


class Threshold(QFrame):
    def __init__(self, space: Workspace) -> None:
        super().__init__()
        self._space, option = space, OPTIONS["threshold"]
        self._slider = describe(Slider(STEPS - 1, 1), "threshold", option.label, option.help)
        self._slider.valueChanged.connect(self._move)
        self._words = label(role="muted", name="threshold_words")
        self.setLayout(row(self._words, (self._slider, 1)))
        for signal in (space.setup_changed, space.run_changed):
            signal.connect(self._show)
        self._show()

    def _move(self, steps: int) -> None:
        self._space.change("move the threshold", self._slider.gesture, threshold=steps / STEPS)

    def _show(self) -> None:
        run, threshold = self._space.run, self._space.setup.settings.threshold
        target = run.problem.target if run else None
        for part in (self._words, self._slider):
            part.setVisible(bool(target and target.has_two_classes))
        if target and target.has_two_classes:
            digits = 2 if round(threshold, 2) == threshold else 4
            later = quoted(shorten(target.class_names[1], 12))
            self._words.setText(f"Threshold for {later}: {threshold:.{digits}f}")
            self._slider.show_value(round(threshold * STEPS))
