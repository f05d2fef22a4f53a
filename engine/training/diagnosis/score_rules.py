"""The rules that read a finished run's scores on real data, where it may have learnt well and
still be no good."""

import numpy as np

from engine.data.task import Task
from engine.phrases import counted, quoted
from engine.training.diagnosis import fixes
from engine.training.diagnosis.evidence import Evidence
from engine.training.diagnosis.finding import Finding, found
from engine.training.diagnosis.standing import Standing
from engine.training.intervals import intervals
from engine.training.metrics import lead_name, score_text
from engine.training.parts import PARTS

MISSED_RECALL, MISSED_GAP = 0.7, 0.2  # below the first, and this far below the accuracy
GAP, WIDE_GAP = 0.2, 0.5  # from the training score down to the held-out one
NO_GAIN = 0.01  # over the constant
BELOW_LINE = 0.03
NEGATIVE_SHARE, SKEW = 0.01, 0.75


def _scored(seen: Evidence) -> str:
    problem = seen.run.problem
    score = score_text(problem, seen.standing.score)
    return f"{PARTS[problem.held_out]} {lead_name(problem)} is {score}"


def missed_rare_class(seen: Evidence) -> Finding | None:
    problem, own = seen.run.problem, seen.standing.measures
    if problem.rare_class is None or own.rare_recall is None or own.score is None:
        return None
    if own.rare_recall >= min(MISSED_RECALL, own.score - MISSED_GAP) and own.rare_recall:
        return None
    rows = int(
        (problem.target.strata(problem.data.y[seen.standing.rows]) == problem.rare_class).sum()
    )
    name = quoted(problem.target.class_names[problem.rare_class])
    hits = round(own.rare_recall * rows)
    row = f"{PARTS[problem.held_out]} row"
    text = (
        f"The rare class {name} is missed in {rows - hits:,} of its {counted(rows, row)}, "
        f"which an accuracy of {own.score:.1%} hides."
    )
    is_weighed = seen.settings.class_weight != "none"
    return found("missed_rare_class", text, fixes.NO_FIX if is_weighed else fixes.BALANCED)


def memorising(seen: Evidence) -> Finding | None:
    problem, standing = seen.run.problem, seen.standing
    trained = Standing(problem, seen.network, "train").score
    if trained < GAP + max(0, standing.score, standing.score_of(standing.constant)):
        return None
    interval = intervals(problem, standing.outputs, standing.rows).lead(problem)
    if trained - standing.score < WIDE_GAP and (
        interval is None or trained < interval[1] + GAP / 2
    ):
        return None
    text = f"the training {lead_name(problem)} is {score_text(problem, trained)}"
    cause = "Memorising, or later rows differ" if problem.split == "time" else "Memorising"
    return found(
        "memorising", f"{cause}: {text}, but the {_scored(seen)}.", fixes.smaller_weights(seen)
    )


def no_better_than_constant(seen: Evidence) -> Finding | None:
    problem, standing = seen.run.problem, seen.standing
    constant = standing.score_of(standing.constant)
    if standing.measures.score is None or standing.score > constant + NO_GAIN:
        return None
    text = (
        f"No better than always giving the same answer: the {_scored(seen)}, and that scores "
        f"{score_text(problem, constant)}."
    )
    return found("no_better_than_constant", text, fixes.NO_FIX)


def below_linear(seen: Evidence) -> Finding | None:
    problem, standing = seen.run.problem, seen.standing
    if not standing.is_clearly_behind(standing.line, BELOW_LINE):
        return None
    line = score_text(problem, standing.score_of(standing.line))
    text = f"A linear fit does better: it scores {line}, where this network's {_scored(seen)}."
    return found(
        "below_linear", text, fixes.straight(seen) if seen.settings.hidden else fixes.NO_FIX
    )


def skewed_target(seen: Evidence) -> Finding | None:
    problem = seen.run.problem
    if (
        problem.target.task is not Task.AMOUNTS
        or seen.settings.log_target
        or problem.output != "linear"
    ):
        return None
    parts = [Standing(problem, seen.network, "train"), seen.standing]
    y, given = (np.vstack([getattr(own, name) for own in parts]) for name in ("truth", "given"))
    skew = np.mean(((y - y.mean(axis=0)) / y.std(axis=0)) ** 3, axis=0).min()
    negative = float((given < 0).mean())
    if y.min() < 0 or not skew > SKEW or negative < NEGATIVE_SHARE:
        return None
    text = f"The target is skewed and never negative, but {negative:.0%} of the answers are."
    return found("skewed_target", text, fixes.LOGARITHM)
