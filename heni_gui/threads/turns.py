"""Slow steps on the GUI thread take turns, so that clicks are served between any two."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

TURN_MILLISECONDS = 2


class Turn(QTimer):
    """`start` asks for the step to be done soon, and not straight after another."""

    _resting = False

    def __init__(self, parent: QObject, step: Callable[[], object]) -> None:
        super().__init__(parent, singleShot=True, interval=TURN_MILLISECONDS)
        self._step = step
        self.timeout.connect(self._take)

    def _take(self) -> None:
        if Turn._resting:
            self.start()
        else:
            self._step()
            Turn._resting = True
            QTimer.singleShot(1, Turn._end_rest)  # comes after all that fell due meanwhile

    @staticmethod
    def _end_rest() -> None:
        Turn._resting = False
