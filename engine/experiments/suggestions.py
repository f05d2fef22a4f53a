"""Values worth trying in a sweep: the one in use, and others around it."""

from typing import Any

from engine.data.dataset import Dataset
from engine.data.features import available
from engine.options import Number, Share, Switch, Whole
from engine.settings import KERNELS, OPTIONS, Settings, as_text

WIDTH_FACTORS = (0.25, 0.5, 1, 2)
NUMBER_FACTORS = (0.1, 0.3, 1, 3, 10)
COUNT_FACTORS = (0.3, 1, 3)
FEATURE_SETS = (
    ("x1", "x2"),
    ("x1", "x2", "x1x2"),
    ("x1^2", "x2^2"),
    ("x1",),
    ("x1", "x1^2"),
    ("x1", "sin_x1"),
)


def suggested_values(name: str, settings: Settings, data: Dataset | None = None) -> list[str]:
    """As text, in order, and all of them valid."""
    texts = dict.fromkeys(as_text(name, value) for value in _around(name, settings, data))
    return [text for text in texts if _is_valid(name, text, settings)]


def _is_valid(name: str, text: str, settings: Settings) -> bool:
    try:
        settings.but(**{name: text})
    except ValueError:
        return False
    return True


def _around(name: str, settings: Settings, data: Dataset | None) -> list[Any]:
    option, value = OPTIONS[name], getattr(settings, name)
    if name == "kernel":
        return list(KERNELS)
    if name == "shift":
        return sorted({0, 1, 2, value})
    if name in ("hidden", "conv"):
        if not value:
            return [(), (2,), (4,), (8,)]
        factors = WIDTH_FACTORS if min(value) >= 8 else (0.5, 0.75, 1, 2)
        return [tuple(max(1, round(size * factor)) for size in value) for factor in factors]
    if name == "features":
        possible = set(available(data.inputs)) if data is not None else set()
        return [value, *[own for own in FEATURE_SETS if possible >= set(own)][:3]]
    match option.control:
        case Switch():
            return [True, False]
        case Share(most=most):
            steps = (0, 0.2, 0.4) if value < 0.2 else (-0.15, 0, 0.25)
            return [round(min(max(most, value), value + step), 4) for step in steps]
        case Number(usual=usual) if not value:
            return [value, *[own for own in usual if own][1:6:2]]
        case Number():
            return [value if own == 1 else float(f"{value * own:.2g}") for own in NUMBER_FACTORS]
        case Whole() if name.endswith("seed"):
            return [value + step for step in range(4)]
        case Whole(step=step) if not value:  # a sweep cannot try epochs that never end
            return [*[value] * (name != "epochs"), step, 4 * step]
        case Whole():
            return [value if own == 1 else max(1, round(value * own)) for own in COUNT_FACTORS]
    return list(option.choices)
