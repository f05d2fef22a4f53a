"""The one rule of the diagnosis that reads the test curve."""

import numpy as np

from engine.training.diagnosis import fixes
from engine.training.diagnosis.evidence import MOST_ROWS, Evidence
from engine.training.diagnosis.finding import Finding, brief, found
from engine.training.metrics import measure, solves

TRAIN_FALL = 0.95  # times the training loss when the test loss was lowest
TEST_RISE = 1.3  # times the lowest test loss
TEST_RISE_OF_START = 0.1  # a rise from next to nothing is one or two rows' doing
TEST_GAP = 1.5  # times the training loss
CURVE_STRETCHES = 50


def overfitting(seen: Evidence) -> Finding | None:
    run, part = seen.run, seen.run.problem.held_out
    if part == "train":
        return None
    # Medians of stretches, so that neither a lucky epoch nor a spike counts.
    count = min(CURVE_STRETCHES, max(1, len(run.curve) // 3))
    records = np.column_stack([run.curve[name] for name in ("epoch", "train", part)])
    epochs, train, test = np.transpose([np.median(s, 0) for s in np.array_split(records, count)])
    best, latest = test.argmin(), getattr(run.latest.record, part)
    now = min(test[-1], latest)
    needed = max(TEST_RISE * test[best], test[best] + TEST_RISE_OF_START * seen.guess_loss)
    learnt = train[-1] < min(TRAIN_FALL * train[best], seen.guess_loss)
    if not (learnt and now > max(needed, TEST_GAP * train[-1])):
        return None
    if solves(run.problem, measure(run.problem, seen.network, part, MOST_ROWS).lead(run.problem)):
        return None
    text = (
        f"Overfitting: since epoch {epochs[best]:,.0f} the {part} loss has risen from "
        f"{brief(test[best])} to {brief(latest)}, while the training loss fell to "
        f"{brief(train[-1])}."
    )
    return found("overfitting", text, fixes.restrained(seen))
