"""Which rows are trained on, which are watched, and which are kept for the test."""

import numpy as np

from engine.arrays import Array
from engine.data.dataset import Dataset
from engine.data.split import split
from engine.settings import Settings

PARTS = {"train": "training", "test": "test", "validation": "validation"}
PATIENCE_SHARE = 0.15  # of the training rows, where early stopping has no validation share
Parts = dict[str, Array]


def random_parts(data: Dataset, groups: Array, settings: Settings) -> Parts:
    random, originals = np.random.default_rng([settings.data_seed, 1]), data.originals
    train, test = split(np.arange(len(data)), groups, settings.test_share, random, originals)
    share = settings.validation_share * len(data) / len(train) or _patience_share(settings)
    train, validation = split(train, groups, share, random, originals)
    return {"train": train, "test": test, "validation": validation}


def _patience_share(settings: Settings) -> float:
    return PATIENCE_SHARE if settings.patience else 0


def check_sizes(data: Dataset, parts: Parts, settings: Settings) -> None:
    """A table that is too small just gets fewer parts."""
    for part in ("test", "validation") if data.origin != "table" else ():
        if (share := getattr(settings, f"{part}_share")) and not len(parts[part]):
            raise ValueError(
                f"{len(data)} points are too few to set {share:.0%} aside for "
                f"{part.replace('test', 'testing')}. Add points, or set the {part} share to 0."
            )
    if settings.patience and len(parts["validation"]) < 2:
        raise ValueError(
            f"{len(data) - len(parts['test'])} training points are too few to hold some out for "
            "early stopping. Add points, or switch patience off."
        )
