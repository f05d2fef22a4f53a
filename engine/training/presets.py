"""The settings that suit each data set: from presets.toml and a table's size and noise."""

import tomllib
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files
from math import ceil, inf
from typing import Any

import numpy as np

from engine.arrays import spaced
from engine.data.dataset import PICTURES, Dataset
from engine.data.pictures.ground import ink_of
from engine.data.sources import Source, kind_of, make_dataset, table_of
from engine.data.tables.roles import CASTING_OPTIONS, outline, to_dataset
from engine.data.tables.table import Table
from engine.settings import Settings, layered, make_settings, read_options
from engine.training.problem import prepare
from engine.training.simple_fits import error_of, follows_a_product, reachable_error

LARGE = 1500  # rows
FEWEST_FOR_TWO, FEWEST_FOR_THREE = 8, 40  # rows, for so many parts
SIZES = {
    "large_table": (LARGE, inf),
    "small_table": (0, FEWEST_FOR_THREE),
    "tiny_table": (0, FEWEST_FOR_TWO),
}
FEW_PICTURES = {name: SIZES[name] for name in ("small_table", "tiny_table")}
SIDES = {  # pixels
    "large_pictures": (49, inf),
    "small_pictures": (0, 24),
    "tiny_pictures": (0, 14),
    "dot_pictures": (0, 6),
}
PICTURE_UPDATES = (600, 20_000)  # the fewest and the most
INK_SHIFT, PHOTO_SHIFT = 1 / 14, 1 / 21  # of the side
PENALTIES = {"l1": 0.35, "l2": 2.5}  # times the training rows
SERIES_PENALTIES = {"l1": 0.8, "l2": 2.0}  # most past values are of no use, and L1 drops them
FEWEST_PENALISED = 25  # with fewer rows they grow no more, or nothing would be learnt
# The penalties are there against noise. Each row has the most noise that it is for, as a share of
# the average answer's error, and factors for L1 and L2. Even clean data has inputs to drop.
CLEAN = ((0.006, 0.35, 0.03), (0.02, 0.5, 0.1), (0.06, 0.7, 0.3))
FOR_AMOUNTS = (*CLEAN, (0.45, 1, 1), (0.62, 2, 1.5), (0.72, 4, 2.5), (inf, 8, 4))
FOR_CLASSES = (*CLEAN, (0.75, 1, 1), (inf, 3, 2.5))
MOST_ROWS, MOST_CELLS = 397, 200_000  # for measuring the noise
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
    if kind_of(source) in PICTURES:
        data = make_dataset(source, read_options(changes))
        return _for_pictures(data.shape, len(data), _is_of_photos(data)) | own
    if table is None:
        return preset
    try:
        found = outline(table, dict(layered(preset, changes)))
    except ValueError:  # a wrong column is named when the data is made
        return preset
    if found.is_truth_table:
        return preset | presets()["truth_table"]
    if found.picture:
        return _for_pictures((*found.picture, 1), found.rows, is_photo=False) | own
    preset |= _for_size(SIZES, found.rows)
    usual = layered(preset, {})
    rows = max(1, round(found.rows * (1 - usual.validation_share - usual.test_share) - found.lags))
    epochs = max(usual.epochs or 0, UPDATES / ceil(rows / usual.batch_rows(rows)))
    preset |= {"lags": found.lags, "epochs": EPOCHS_STEP * ceil(epochs / EPOCHS_STEP)}
    penalties = SERIES_PENALTIES if found.lags else PENALTIES
    factors = _noise_factors(table, layered(preset, changes))
    for (name, strength), factor in zip(penalties.items(), factors, strict=True):
        penalty = strength * min(factor / rows, min(factor, 1) / FEWEST_PENALISED)
        preset[name] = float(f"{penalty:.2g}")
    return preset | own


@lru_cache(1)
def _is_of_photos(data: Dataset) -> bool:
    if data.origin != "pictures" or ink_of(data, np.arange(len(data))):
        return False
    from engine.data.pictures.paper import lie_on_paper

    return not lie_on_paper(data.x.reshape(-1, *data.shape))


def _for_size(sizes: Mapping[str, tuple[float, float]], size: int) -> dict[str, Any]:
    fitting = (presets()[name] for name, (low, high) in sizes.items() if low <= size < high)
    return {name: value for own in fitting for name, value in own.items()}


def _for_pictures(shape: tuple[int, int, int], rows: int, is_photo: bool) -> dict[str, Any]:
    height, width, colours = shape
    preset = presets()["pictures"] | (presets()["colour_pictures"] if colours > 1 else {})
    preset |= _for_size(SIDES, min(height, width)) | _for_size(FEW_PICTURES, rows)
    batches = ceil(max(1, rows) * 0.7 / preset["batch_size"])
    fewest, most = (updates / batches for updates in PICTURE_UPDATES)
    return preset | {
        "epochs": 5 * ceil(min(max(preset["epochs"], fewest), most) / 5),
        "shift": round(min(height, width) * (PHOTO_SHIFT if is_photo else INK_SHIFT) - 0.1),
        "flip": is_photo and colours > 1,
    }


def _noise_factors(table: Table, settings: Settings) -> tuple[float, float]:
    """For L1 and L2, by how much of the training rows simple methods leave unexplained."""
    if len(table) * len(table.columns) > MOST_CELLS or settings.lags:
        return 1, 1
    chosen = {name: getattr(settings, name) for name in (*CASTING_OPTIONS, *SPLIT_OPTIONS)}
    if (key := ("noise", *chosen.values())) not in table.memo:
        table.memo[key] = 1, 1
        with suppress(ValueError), np.errstate(all="ignore"):
            problem = prepare(to_dataset(table, chosen | {"lags": 0}), make_settings(chosen))
            rows = spaced(problem.rows["train"], MOST_ROWS)
            x, y = problem.encode(rows, np.dtype(float))
            error, usual = reachable_error(x, y), error_of(y.mean(axis=0), y)
            levels = FOR_CLASSES if problem.target.classes else FOR_AMOUNTS
            l1, l2 = next((own[1:] for own in levels if error < own[0] * usual), (1, 1))
            table.memo[key] = (1, 1) if l1 > 1 and follows_a_product(x, y) else (l1, l2)
    factors: tuple[float, float] = table.memo[key]
    return factors
