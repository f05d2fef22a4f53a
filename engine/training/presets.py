"""The settings that suit each data set: those in presets.toml and, for a table, its size."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from engine.data.sources import Source, kind_of, table_of
from engine.data.tables.roles import outline
from engine.settings import layered


@cache
def presets() -> dict[str, dict[str, Any]]:
    return tomllib.loads((files("heni_assets") / "presets.toml").read_text("utf-8"))


def preset_for(source: Source, changes: Mapping[str, Any]) -> dict[str, Any]:
    """`changes` matter only where they say how a table is read."""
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
    return preset | {"lags": found.lags}
