"""One quiet line: what is in the way, what just happened, or what is wrong with the run."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar

from engine.settings import in_words
from heni_gui.models import edits
from heni_gui.models.bundle import Models
from heni_gui.views.widgets.basics import button, label, row, styled

NOTICE_MILLISECONDS = 3000  # and more for each letter
LETTER_MILLISECONDS = 90


class AdviceLine(QFrame):
    def __init__(self, models: Models) -> None:
        super().__init__()
        styled(self, "banner").hide()
        self._models, space = models, models.space
        self._notice = ""
        self._dismissed: object = None
        self._words = label(name="advice", wrap=True)
        self._words.setMinimumWidth(100)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setMaximumWidth(160)
        tip = "Start again with this change. Undo brings the present run back."
        self._fix = button("Fix", "fix", tip, self._apply_fix)
        self._cancel = button(
            "Cancel", "cancel_reading", "Stop reading.", models.tables.job.discard
        )
        self._dismiss = button("✕", "dismiss", "Hide this message.", self._hide_message, "quiet")
        self.setLayout(
            row((self._words, 1), self._bar, self._fix, self._cancel, self._dismiss, spacing=8)
        )
        self.layout().setContentsMargins(12, 6, 6, 6)  # type: ignore[union-attr]
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._drop_notice)
        space.noticed.connect(self._show_notice)
        space.run_changed.connect(self._drop_notice)
        models.tables.job.reported.connect(self._show_progress)
        for signal in (
            space.running_changed,
            models.advice.changed,
            models.tables.job.busy_changed,
        ):
            signal.connect(self._show)
        models.scene.figures_changed.connect(self._show)
        space.setup_changed.connect(self._show)

    def _show_notice(self, message: str) -> None:
        self._notice = message
        self._timer.start(NOTICE_MILLISECONDS + LETTER_MILLISECONDS * len(message))
        self._show()

    def _drop_notice(self) -> None:
        self._notice = ""
        self._timer.stop()
        self._show()

    def _hide_message(self) -> None:
        if not self._notice:
            self._dismissed = self._topic()
        self._drop_notice()

    def _topic(self) -> object:
        run, findings = self._models.space.run, self._models.advice.findings
        return id(run), findings[0].kind if findings else run and run.stop

    def _show_progress(self, share: float) -> None:
        self._bar.setValue(round(100 * share))

    def _apply_fix(self) -> None:
        if findings := self._models.advice.findings:
            edits.apply_fix(self._models.space, findings[0].fix_label.lower(), findings[0].fix)
        else:
            edits.use_preset(self._models.space)

    def _carried_over(self) -> str:
        """Until training starts, the changes that came along from the data chosen before."""
        space = self._models.space
        if (
            not (space.provenance.carried and space.run)
            or space.run.latest.updates
            or space.running
        ):
            return ""
        kept = ", ".join(in_words(*item) for item in space.setup.overrides().items())
        return kept and f"Your own settings were kept in place of this data's preset: {kept}."

    def _show(self) -> None:
        space = self._models.space
        findings = self._models.advice.findings
        reading = self._models.tables.job.busy
        stopped = (
            space.run.stop_in_words() if space.run and not (space.running or space.rewound) else ""
        )
        carried = self._carried_over()
        about_run = findings[0].message if findings else stopped or carried
        about_run = "" if self._topic() == self._dismissed else about_run
        urgent = "Reading the data…" if reading else self._notice or space.error
        words = urgent or about_run
        if words != self._words.text():
            self._words.setText(words)
        self._fix.setText(findings[0].fix_label if findings else "Use the preset")
        if not reading:
            self._bar.reset()
        self._bar.setVisible(reading)
        self._cancel.setVisible(reading)
        self._fix.setVisible(bool(findings[0].fix if findings else carried) and not urgent)
        self._dismiss.setVisible(not reading and words != space.error)
        self.setVisible(bool(words))
