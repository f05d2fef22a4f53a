"""What the diagnosis hands out."""

from dataclasses import dataclass
from typing import Any

from engine.training.diagnosis.fixes import Fix

KINDS = (
    "diverged",
    "rate_too_high",
    "rate_too_low",
    "dead_neurons",
    "saturated",
    "vanishing_gradient",
    "symmetric_start",
    "needs_hidden_layer",
    "stuck",
    "overfitting",
    "unscaled_inputs",
    "too_few_epochs",
    "missed_rare_class",
    "memorising",
    "no_better_than_constant",
    "below_linear",
    "skewed_target",
)


@dataclass(frozen=True)
class Finding:
    kind: str
    message: str
    fix_label: str
    fix: dict[str, Any]  # changes to the settings, for a run that starts again; none if none helps


def found(kind: str, message: str, fix: Fix) -> Finding:
    return Finding(kind, message, fix.label, dict(fix.changes))


def brief(value: float) -> str:
    return f"{value:,.0f}" if 100 <= abs(value) < 1e7 else f"{value:.3g}"
