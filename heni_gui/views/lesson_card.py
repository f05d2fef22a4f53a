"""The lesson, above the graph: its question, the step to try, and at last why."""

from functools import partial

from PySide6.QtWidgets import QFrame

from heni_gui.models.bundle import Models
from heni_gui.views.widgets.basics import STRETCH, Line, box, button, column, label, row, styled

MOST_CHOICES = 4


class LessonCard(QFrame):
    def __init__(self, models: Models) -> None:
        super().__init__()
        styled(self, "banner").hide()
        self._tutor = tutor = models.tutor
        self._title = Line("heading", "lesson_title")
        self._words = label(name="lesson_words", wrap=True)
        self._choices = [
            button(
                "?",
                f"choice_{number}",
                "Make this your prediction.",
                partial(tutor.predict, number),
            )
            for number in range(1, MOST_CHOICES + 1)
        ]
        self._answers = box(row(*self._choices, STRETCH))
        self._show_me = button(
            "Show me", "show_me", "Let Heni do this step.", tutor.show_me, "quiet"
        )
        close = button("✕", "end_lesson", "Leave the lesson.", tutor.end, "quiet")
        layout = column(
            row((self._title, 1), self._show_me, close), self._words, self._answers, spacing=3
        )
        layout.setContentsMargins(12, 4, 6, 8)
        self.setLayout(layout)
        tutor.changed.connect(self._show)

    def _show(self) -> None:
        tutor = self._tutor
        lesson, step = tutor.lesson, tutor.step
        self.setVisible(lesson is not None)
        if lesson is None:
            return
        if tutor.guess is None:
            phase, words = "predict first", lesson.question
        elif step:
            phase, words = f"step {tutor.steps_done + 1} of {len(lesson.steps)}", step.text
        else:
            right = tutor.guess == lesson.answer
            phase = (
                "you predicted it" if right else f"the answer: {lesson.choices[lesson.answer - 1]}"
            )
            words = lesson.explanation
        self._title.say(f"{lesson.title} · {phase}")
        self._words.setText(" ".join(words.split()))
        if self._answers.isAncestorOf(self.window().focusWidget() or self):
            self.window().setFocus()  # and not on to Show me, which Space would then press
        self._answers.setVisible(tutor.guess is None)
        self._show_me.setVisible(bool(step and step.show_me))
        for index, made in enumerate(self._choices):
            made.setVisible(index < len(lesson.choices))
            if index < len(lesson.choices):
                made.setText(lesson.choices[index].replace("&", "&&"))
                made.setAccessibleName(lesson.choices[index])
        if tutor.guess is None:
            self._words.setFocus()  # Tab then leads to the choices
