"""The settings that suit each data set: from presets.toml and a table's size and noise."""

import tomllib
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib.resources import files
from math import ceil, inf
from typing import Any

import numpy as np

from engine.arrays import spaced
from engine.data.sources import Source, kind_of, table_of
from engine.data.tables.roles import CASTING_OPTIONS, outline, to_dataset
from engine.data.tables.table import Table
from engine.settings import Settings, layered, make_settings
from engine.training.problem import prepare
from engine.training.simple_fits import error_of, reachable_error

LARGE = 1500  # rows
FEWEST_FOR_TWO, FEWEST_FOR_THREE = 8, 40  # rows, for so many parts
SIZES = {
    "large_table": (LARGE, inf),
    "small_table": (0, FEWEST_FOR_THREE),
    "tiny_table": (0, FEWEST_FOR_TWO),
}
PENALTIES = {"l1": 0.35, "l2": 2.5}  # times the training rows
SERIES_PENALTIES = {"l1": 0.8, "l2": 2.0}  # most past values are of no use, and L1 drops them
FEWEST_PENALISED = 25  # with fewer rows they grow no more, or nothing would be learnt
CLEAN = 0.2  # of the error of the average answer: the noise at which the penalties are whole
EASING = {"l1": 0.3, "l2": 1}  # powers of the noisiness; even clean data has inputs to drop
NOISINESS = (0.03, 0.1, 0.3)
MOST_ROWS, MOST_CELLS = 397, 150_000  # for measuring it
SPLIT_OPTIONS = ("validation_share", "test_share", "split", "data_seed")
UPDATES = 1500  # at least
EPOCHS_STEP = 50


@cache
def presets() -> dict[str, dict[str, Any]]:
    return tomllib.loads((files("heni_assets") / "presets.toml").read_text("utf-8"))


def preset_for(source: Source, changes: Mapping[str, Any]) -> dict[str, Any]:
    """`changes` matter only where they say how a table is read and split."""
    own = presets().get(source, {}) if isinstance(source, str) else {}
    preset, table = presets().get(kind_of(source), {}) | own, table_of(source)
    if table is None:
        return preset
    try:
        found = outline(table, dict(layered(preset, changes)))
    except ValueError:  # a wrong column is named when the data is made
        return preset
    if found.is_truth_table:
        return preset | presets()["truth_table"]
    for name, (fewest, most) in SIZES.items():
        preset |= presets()[name] if fewest <= found.rows < most else {}
    usual = layered(preset, {})
    rows = max(1, round(found.rows * (1 - usual.validation_share - usual.test_share) - found.lags))
    epochs = max(usual.epochs or 0, UPDATES / ceil(rows / usual.batch_rows(rows)))
    preset |= {"lags": found.lags, "epochs": EPOCHS_STEP * ceil(epochs / EPOCHS_STEP)}
    noisiness = _noisiness(table, layered(preset, changes))
    for name, strength in (SERIES_PENALTIES if found.lags else PENALTIES).items():
        penalty = strength * noisiness ** EASING[name] / max(rows, FEWEST_PENALISED)
        preset[name] = float(f"{penalty:.2g}")
    return preset | own


def _noisiness(table: Table, settings: Settings) -> float:
    """1, or less where simple methods all but explain the training rows.

    The penalties are there against noise. On clean data they would only bend the answer.
    """
    if len(table) >= LARGE or len(table) * len(table.columns) > MOST_CELLS or settings.lags:
        return 1.0
    chosen = {name: getattr(settings, name) for name in (*CASTING_OPTIONS, *SPLIT_OPTIONS)}
    if (key := ("noisiness", *chosen.values())) not in table.memo:
        table.memo[key] = 1.0
        with suppress(ValueError), np.errstate(all="ignore"):
            problem = prepare(to_dataset(table, chosen | {"lags": 0}), make_settings(chosen))
            x, y = (spaced(own, MOST_ROWS) for own in problem.encoded("train", np.dtype(float)))
            error, usual = reachable_error(x, y), error_of(y.mean(axis=0), y)
            table.memo[key] = next((own for own in NOISINESS if error < own * CLEAN * usual), 1.0)
    return float(table.memo[key])
