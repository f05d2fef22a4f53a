"""The scores that have to be asked for: on the test rows, or on another table."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from engine.analysis.assessment import assess
from engine.analysis.looks import looks_in_words
from engine.analysis.rescoring import assess_file
from engine.analysis.split_words import split_remarks
from engine.data.dataset import PICTURES
from engine.data.tables.reading import TABLE_SUFFIXES
from heni_gui.models.bundle import Models
from heni_gui.views.widgets.basics import button, styled
from heni_gui.views.widgets.dialogs import ask_for_folder, ask_what_to_open, has_answers


class FinalScores(QLabel):
    """The words. Whoever shows them also places the `buttons`."""

    def __init__(self, models: Models) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        styled(self, "heading").setObjectName("final_scores")
        self._models = models
        tip = "Score it on the test rows, once you have finished choosing. Each look is counted."
        self._test = button("Test score", "ask_test_score", tip, models.document.ask_for_test_score)
        tip = "Score it on other data that has the answers."
        self._other = button("Other table…", "score_table", tip, self._score_table)
        self.buttons = self._test, self._other
        self._job = models.new_job()
        self._job.finished.connect(self._say)
        self._job.refused.connect(models.space.noticed)
        models.document.test_asked.connect(self.refresh)

    def refresh(self) -> None:
        space, document = self._models.space, self._models.document
        run, look = space.run, None if space.running else document.look
        is_ready = run is not None and not space.running and not space.shows_random_weights
        self._test.setVisible(bool(run and run.problem.sealed and len(run.problem.rows["test"])))
        self._test.setEnabled(is_ready and look not in document.looks)
        self._other.setVisible(bool(run and run.problem.data.is_sample))
        self._other.setText(
            "Other folder…" if run and run.problem.data.origin in PICTURES else "Other table…"
        )
        self._other.setEnabled(is_ready)
        self._job.discard()
        if run and look and look in document.looks:
            problem = run.problem
            network = run.network(space.moment)
            looks = looks_in_words(look, document.looks)
            self._job.start(
                lambda _: f"{assess(problem, network, 'test').scores_in_words()} {looks}"
            )
        else:
            has_too_few = run is not None and not run.problem.sealed
            self._say(
                " ".join(split_remarks(run.problem, run.settings)[:1])
                if run and has_too_few
                else ""
            )

    def _say(self, words: str) -> None:
        self.setText(words)
        self.setVisible(bool(words))

    def _score_table(self) -> None:
        run = self._models.space.run_so_far()
        if run is None or not has_answers(self, self._models.space):
            return
        if run.problem.data.origin in PICTURES:
            source = ask_for_folder(self.window(), "Score a Folder of Pictures")
        else:
            source = ask_what_to_open(self.window(), "Score a Table", "Tables", TABLE_SUFFIXES)
        if source:

            def score(_report: object) -> str:
                _, words, notes = assess_file(run, source)
                return " ".join([words, *notes])

            self._job.start(score)
