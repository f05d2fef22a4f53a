"""Cross-validation's folds. The test rows are in none of them."""

from collections.abc import Iterator

import numpy as np

from engine.arrays import Array, spaced
from engine.data.copies import originals
from engine.data.dataset import PICTURES, Dataset
from engine.data.split import deal, split
from engine.phrases import counted, quoted
from engine.settings import Settings
from engine.training.parts import PATIENCE_SHARE, times_of
from engine.training.problem import Problem, learn_codings

USUAL_FOLDS, MOST_FOLDS = 5, 100
MOST_ROWS, FEWEST_ROWS, MOST_CELLS = 12_000, 1_000, 2_000_000
Fold = tuple[Array, Array]  # the rows to learn from, and those to answer


def make_folds(
    problem: Problem, settings: Settings, count: int | None
) -> tuple[list[Fold], list[str]]:
    """With notes. Without a `count`, a class that is too small for the folds gets only a note."""
    if count is not None and (not isinstance(count, int) or not 2 <= count <= MOST_FOLDS):
        raise ValueError(f"folds must be a whole number from 2 to {MOST_FOLDS}, not {count}.")
    rows, notes = np.union1d(problem.rows["train"], problem.rows["validation"]), []
    most = int(np.clip(MOST_CELLS // problem.inputs.width, FEWEST_ROWS, MOST_ROWS))
    if len(rows) > most:
        notes.append(f"To be quick, {most:,} of the {len(rows):,} rows are used.")
        rows = spaced(rows, most)
    folds, classes = count or USUAL_FOLDS, problem.target.groups(problem.data.y[rows])
    if classes is not None:
        present, sizes = np.unique(classes, return_counts=True)
        if sizes.min() < folds:
            name = quoted(problem.target.class_names[present[sizes.argmin()]])
            cause = f"The class {name} has only {counted(sizes.min(), 'row')} outside the test rows"
            if count:
                raise ValueError(f"{cause}, too few for {folds} folds. Use fewer folds.")
            notes.append(f"{cause}, so some of the {folds} folds lack it.")
    if problem.split == "time":
        made = list(_later_and_later(rows, times_of(problem.data)[rows].astype(float), folds))
    else:
        random = np.random.default_rng([settings.data_seed, 3])
        strata = problem.target.strata(problem.data.y[rows])
        hands = deal(np.arange(len(rows)), strata, folds, random, _copies(problem.data, rows))
        made = [(np.delete(rows, hand), rows[hand]) for hand in hands]
    if any(len(learnt) < 2 or not len(asked) for learnt, asked in made):
        raise ValueError(
            f"{counted(len(rows), 'row')} outside the test rows are too few for {folds} folds."
        )
    return made, notes


def _copies(data: Dataset, rows: Array) -> Array | None:
    """For each of these rows, the place of the first among them that it is a copy of."""
    if data.origin not in PICTURES or data.originals is None:
        return originals(data.x[rows])
    _, firsts, kinds = np.unique(data.originals[rows], True, True)
    return np.asarray(firsts[kinds])


def _later_and_later(rows: Array, times: Array, count: int) -> Iterator[Fold]:
    """The later half is answered a stretch at a time, each from all that came before it."""
    distinct = np.unique(times)
    for stretch in np.array_split(distinct[len(distinct) // 2 :], count):
        yield rows[times < stretch.min(initial=np.inf)], rows[np.isin(times, stretch)]


def fold_problem(problem: Problem, settings: Settings, fold: Fold) -> Problem:
    """Its test rows are the fold's own. Nothing is learnt from them, not even the scaling."""
    (train, asked), data = fold, problem.data
    validation = train[:0]
    if settings.patience and problem.split == "time":
        by_time = train[np.argsort(times_of(data)[train], kind="stable")]
        kept = round((1 - PATIENCE_SHARE) * len(train))
        train, validation = np.sort(by_time[:kept]), np.sort(by_time[kept:])
    elif settings.patience:
        random = np.random.default_rng([settings.data_seed, 4])
        strata = problem.target.strata(data.y[train])
        parts = split(np.arange(len(train)), strata, PATIENCE_SHARE, random, _copies(data, train))
        train, validation = (train[own] for own in parts)
    inputs, target = learn_codings(data, problem.target, train, settings, problem.output)
    rows = {"train": train, "test": asked, "validation": validation}
    return Problem(data, inputs, target, problem.output, problem.loss, rows, True, problem.split)
