"""Says what is wrong with a run, gives the evidence, and offers a fix.

A cause is looked for only when the network fits its training rows clearly worse than the data
allows. The rules are asked in order, causes before their symptoms, and the first to answer wins.
"""

from collections.abc import Callable

import numpy as np

from engine.blas import Threads
from engine.training.diagnosis import fixes
from engine.training.diagnosis.causes import (
    CAUSES,
    FEWEST_UPDATES,
    Rule,
    diverged,
    in_trouble,
    killed,
    too_few_epochs,
    unscaled,
)
from engine.training.diagnosis.evidence import Evidence
from engine.training.diagnosis.finding import Finding, found
from engine.training.diagnosis.fixes import Fix
from engine.training.diagnosis.overfitting import overfitting
from engine.training.diagnosis.score_rules import (
    below_linear,
    memorising,
    missed_rare_class,
    no_better_than_constant,
    skewed_target,
)
from engine.training.diagnosis.trials import Trials
from engine.training.run import Run

# These kinds are true as they stand, and are said even where no fix helps.
FACTS = (
    "missed_rare_class",
    "memorising",
    "no_better_than_constant",
    "below_linear",
    "overfitting",
)


def diagnose(run: Run, tick: Callable[[None], object] = bool) -> list[Finding]:
    """What is wrong with `run.result`, most important first. Nothing, for a healthy run.

    `tick` is called now and then, and may raise to cancel.
    """
    if run.result is not run.latest:
        run = run.up_to(run.result)
        run.stop = "patience"
    if run.latest.updates < FEWEST_UPDATES and run.stop not in ("diverged", "epochs"):
        return []
    with np.errstate(all="ignore"), Threads():
        seen = Evidence(run)
        trials = Trials(seen, tick)
        if run.stop == "diverged":
            findings = filter(None, (unscaled(seen), diverged(seen)))
            return [_with_a_fix(own, seen, trials) or own for own in findings]
        for finding in filter(None, (rule(seen) for rule in _rules_for(seen))):
            if sound := _with_a_fix(finding, seen, trials):
                return [sound]
        return []


def _rules_for(seen: Evidence) -> list[Rule]:
    if seen.run.latest.updates < FEWEST_UPDATES:
        return [too_few_epochs]
    problem, rules = seen.run.problem, [*(CAUSES if in_trouble(seen) else ()), killed]
    if not (problem.data.is_sample and seen.has_ended):
        return [*rules, overfitting]
    judged: list[Rule] = [memorising, no_better_than_constant, below_linear] * (
        problem.held_out != "train"
    )
    return [*rules, too_few_epochs, missed_rare_class, overfitting, *judged, skewed_target]


def _with_a_fix(finding: Finding, seen: Evidence, trials: Trials) -> Finding | None:
    """With the first fix that is not known to fail. If all do, a supposed cause was none."""
    helps = trials.helps(Fix(finding.fix_label, finding.fix))
    if finding.kind == "skewed_target":
        return finding if helps or (helps is None and seen.negative_answers) else None
    if helps is not False:
        return finding
    if finding.kind != "too_few_epochs":
        others = [fixes.the_preset(seen), *[fixes.straight(seen)] * (finding.kind == "memorising")]
        for fix in others:
            if (helps := trials.helps(fix)) or (helps is None and fix is others[0]):
                return found(finding.kind, finding.message, fix)
    return found(finding.kind, finding.message, fixes.NO_FIX) if finding.kind in FACTS else None
