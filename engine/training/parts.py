"""Which rows are trained on, which are watched, and which are kept for the test."""

from typing import Literal

import numpy as np

from engine.arrays import Array
from engine.data.dataset import GIVEN_PARTS, PICTURES, Dataset
from engine.data.split import split
from engine.settings import Settings

PARTS = {"train": "training", "test": "test", "validation": "validation"}
PATIENCE_SHARE = 0.15  # of the training rows, where early stopping has no validation share
Parts = dict[str, Array]
Split = Literal["random", "time", "given"]


def choose_parts(data: Dataset, groups: Array, settings: Settings) -> tuple[Parts, Split]:
    """`groups` has each row's class."""
    if data.given_parts is not None and settings.test_share and settings.split == "auto":
        return _checked(
            data, _as_given(data, data.given_parts, groups, settings), settings
        ), "given"
    if settings.split == "time" or (settings.split == "auto" and data.timing):
        parts = _by_time(data, settings)
        if settings.split == "time" or np.isin(groups, groups[parts["train"]]).all():
            return _checked(data, parts, settings), "time"
    return _checked(data, _at_random(data, groups, settings), settings), "random"


def _at_random(data: Dataset, groups: Array, settings: Settings) -> Parts:
    random = np.random.default_rng([settings.data_seed, 1])
    originals = data.originals if settings.sets_rows_aside else None
    train, test = split(np.arange(len(data)), groups, settings.test_share, random, originals)
    share = settings.validation_share * len(data) / len(train) or _patience_share(settings)
    train, validation = split(train, groups, share, random, originals)
    return {"train": train, "test": test, "validation": validation}


def _as_given(data: Dataset, given: Array, groups: Array, settings: Settings) -> Parts:
    """A copy of a held-out picture is held out with it."""
    if data.originals is not None:
        ranks = np.array([0, 2, 1])[given]  # training, validation, test
        highest = np.zeros(len(data), int)
        np.maximum.at(highest, data.originals, ranks)
        given = np.array([0, 2, 1])[highest[data.originals]]
    parts = {part: np.flatnonzero(given == place) for place, part in enumerate(GIVEN_PARTS)}
    if not len(parts["train"]):
        raise ValueError(
            "Each training picture is among the test pictures too. Set split to random."
        )
    share = settings.validation_share or _patience_share(settings)
    if not (share and len(parts["validation"])):
        random = np.random.default_rng([settings.data_seed, 1])
        rows = np.union1d(parts["train"], parts["validation"])
        parts["train"], parts["validation"] = split(rows, groups, share, random, data.originals)
    return parts


def times_of(data: Dataset) -> Array:
    """Without dates, the rows' own order. A row without a date comes first."""
    return np.nan_to_num(data.timing.times, nan=-np.inf) if data.timing else np.arange(len(data))


def _by_time(data: Dataset, settings: Settings) -> Parts:
    """Shares are of the whole series, so that other lags are judged on the same rows."""
    times = times_of(data)
    total = data.rows_read
    tested = round(settings.test_share * total)
    watched = round(
        settings.validation_share * total or _patience_share(settings) * (total - tested)
    )
    if data.lags and len(data) - tested - watched < 2:
        raise ValueError(
            f"With {data.lags:,} lags, the {total - tested - watched:,} values before the held-out "
            "rows are too short a history to train on. Use fewer lags."
        )
    latest = np.append(np.inf, np.sort(times)[::-1])  # rows of one time stay together
    cuts = latest[np.minimum([tested + watched, tested], np.count_nonzero(times > times.min()))]
    places = np.searchsorted(cuts, times, "right")
    return {
        part: np.flatnonzero(places == place)
        for part, place in (("train", 0), ("test", 2), ("validation", 1))
    }


def _patience_share(settings: Settings) -> float:
    return PATIENCE_SHARE if settings.patience else 0


def _checked(data: Dataset, parts: Parts, settings: Settings) -> Parts:
    """A table that is too small just gets fewer parts."""
    for part in ("test", "validation") if data.origin not in ("table", *PICTURES) else ():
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
    return parts
