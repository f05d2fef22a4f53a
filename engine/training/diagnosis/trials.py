"""On real data a cause is easily mistaken. So where training is quick, a fix is tried first."""

from collections.abc import Callable
from dataclasses import replace
from math import ceil
from operator import lt

from engine.training.diagnosis.evidence import Evidence
from engine.training.diagnosis.fixes import Fix
from engine.training.diagnosis.standing import Standing
from engine.training.problem import learn_codings
from engine.training.run import Run

BUDGET = 40_000  # small updates in all: a second or two
UPDATE_COST = 50_000  # multiplications that take as long as a small update
LESS_ERROR, MUCH_LESS_ERROR = 0.93, 0.85
SLIGHT, MARKED = 0.01, 0.05  # changes of the score


class Trials:
    def __init__(self, seen: Evidence, tick: Callable[[None], object]) -> None:
        self._seen, self._tick, self._left = seen, tick, float(BUDGET)
        self._tried: dict[str, bool | None] = {}

    def helps(self, fix: Fix) -> bool | None:
        """On the held-out rows. None where it cannot be tried."""
        if not fix.changes:
            return False
        if (key := repr(fix.changes)) not in self._tried:
            after = self._try(fix)
            self._tried[key] = self._is_better(after, fix) if after else None
        return self._tried[key]

    def _try(self, fix: Fix) -> Standing | None:
        run, problem = self._seen.run, self._seen.run.problem
        if not (problem.data.is_sample and run.stop):
            return None
        try:
            setup = run.setup.adopting(run.settings).but(**fix.changes)
            settings, rows = setup.settings, problem.rows["train"]
            batch_rows = settings.batch_rows(len(rows))
            each = 1 + problem.architecture(settings).cost * batch_rows / UPDATE_COST
            work = (settings.epochs or BUDGET) * (ceil(len(rows) / batch_rows) + 1) * each
            if work > self._left or (settings.patience and not len(problem.rows["validation"])):
                return None
            self._left -= work
            if not setup.same_data(run.setup):
                y = problem.data.y.copy()
                y[problem.rows["test"]] = y[rows[0]]  # so that no check of them has a say
                data = replace(problem.data, y=y)
                inputs, target = learn_codings(data, problem.target, rows, settings, problem.output)
                problem = replace(problem, inputs=inputs, target=target, _encoded={})
            trial = Run.begin(setup, problem).train(lambda _: self._tick(None))
        except ValueError:
            return self._seen.standing
        return Standing(problem, trial.network())

    def _is_better(self, after: Standing, fix: Fix) -> bool:
        before = self._seen.standing
        if fix.changes.get("class_weight") == "balanced":  # which always costs some error
            recalls = (own.measures.rare_recall or 0.0 for own in (before, after))
            finds_more = self._seen.run.problem.target.has_two_classes and lt(*recalls)
            return finds_more or after.score > before.score + SLIGHT
        if "log_target" in fix.changes:  # it is for the common small amounts, not the few large
            # An end to impossible answers is worth what a few held-out rows decide by chance.
            is_cure = self._seen.negative_answers
            needed, loss = (1 / LESS_ERROR, MARKED) if is_cure else (MUCH_LESS_ERROR, 0)
            is_closer = after.mean_error < needed * before.mean_error
            return is_closer and after.score > before.score - loss
        needed = 1 if after.score > before.score + MARKED else LESS_ERROR
        return after.error < needed * before.error and after.score >= before.score
