"""The rules that read a finished run's scores on real data, where it may have learnt well and
still be no good."""

import numpy as np

from engine.data.task import Task
from engine.phrases import counted, quoted
from engine.training.diagnosis import fixes
from engine.training.diagnosis.evidence import Evidence
from engine.training.diagnosis.finding import Finding, brief, found
from engine.training.diagnosis.standing import Standing
from engine.training.intervals import intervals
from engine.training.metrics import judge, lead_name, score_text
from engine.training.model import network_outputs
from engine.training.naive import naive_errors
from engine.training.parts import PARTS

MISSED_RECALL, MISSED_GAP = 0.7, 0.2  # below the first, and this far below the accuracy
FEWEST_JUDGED = 5  # held-out rows of the rare class; with fewer, its training rows count too
GAP, WIDE_GAP = 0.2, 0.5  # from the training score down to the held-out one
NO_GAIN = 0.01  # over the constant
BELOW_LINE = 0.03
SKEW = 0.75


def _scored(seen: Evidence) -> str:
    problem = seen.run.problem
    score = score_text(problem, seen.standing.score)
    return f"{PARTS[problem.held_out]} {lead_name(problem)} is {score}"


def missed_rare_class(seen: Evidence) -> Finding | None:
    problem, rare = seen.run.problem, seen.run.problem.rare_class
    if rare is None:
        return None
    parts = [problem.held_out]
    if (problem.target.strata(problem.data.y[seen.standing.rows]) == rare).sum() < FEWEST_JUDGED:
        parts = problem.open_parts
    rows = np.concatenate([problem.rows[part] for part in parts])
    x = np.vstack([problem.encoded(part, seen.network.dtype)[0] for part in parts])
    own = judge(problem, np.nan_to_num(network_outputs(seen.network, x)), rows)
    if own.rare_recall is None or own.score is None:
        return None
    if own.rare_recall >= min(MISSED_RECALL, own.score - MISSED_GAP) and own.rare_recall:
        return None
    count = int((problem.target.strata(problem.data.y[rows]) == rare).sum())
    where = counted(count, f"{' and '.join(PARTS[part] for part in parts)} row")
    text = (
        f"The rare class {quoted(problem.target.class_names[rare])} is missed in "
        f"{round((1 - own.rare_recall) * count):,} of its {where}, which an accuracy of "
        f"{own.score:.1%} hides."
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
    for name, error in naive_errors(problem, standing.rows).items():
        if error <= standing.mean_error:
            text = (
                f"No better than guessing {name}: that is off by {brief(error)} on the "
                f"{PARTS[problem.held_out]} rows, and the network by {brief(standing.mean_error)}."
            )
            return found("no_better_than_constant", text, fixes.NO_FIX)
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
    is_plain_amount = problem.target.task is Task.AMOUNTS and problem.output == "linear"
    if not is_plain_amount or seen.settings.log_target:
        return None
    y = problem.data.y[np.concatenate([problem.rows[part] for part in problem.open_parts])]
    skew = np.mean(((y - y.mean(axis=0)) / y.std(axis=0)) ** 3, axis=0).min()
    if y.min() < 0 or not skew > SKEW:
        return None
    text = "The target is skewed, and a network that learns its logarithm is off by clearly less."
    if share := seen.negative_answers:
        text = f"The target is skewed and never negative, but {share:.0%} of the answers are."
    return found("skewed_target", text, fixes.LOGARITHM)
