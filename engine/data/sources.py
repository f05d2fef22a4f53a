"""Everything that can be trained on, and the way from each to a Dataset."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files
from os.path import lexists
from pathlib import Path, PurePath
from typing import Any

from engine.data.dataset import Dataset
from engine.data.pictures.listing import holds_pictures
from engine.data.pictures.sets import SHIPPED, shipped
from engine.data.synthetic import GATES, PATTERNS, generate, truth_table
from engine.data.tables.reading import read_pasted, read_table
from engine.data.tables.roles import to_dataset
from engine.data.tables.table import Table

Source = str | Table | Dataset  # a built-in name, a table, or rows drawn, typed or passed in
SAMPLES = {"iris": "Iris", "penguins": "Penguins", "digits": "Digits"}
BUILT_IN = {name: entry.label for name, entry in (GATES | PATTERNS).items()} | SAMPLES | SHIPPED


def kind_of(source: Source) -> str:
    """The origin of the Dataset that this source makes."""
    if isinstance(source, Dataset):
        return source.origin
    if isinstance(source, Table) or source in SAMPLES:
        return "table"
    return "pictures" if source in SHIPPED else "gate" if source in GATES else "generated"


def title_of(source: Source) -> str:
    return BUILT_IN[source] if isinstance(source, str) else source.name


def find_source(
    name: str, options: Mapping[str, Any], progress: Callable[[float], object] = bool
) -> Source:
    """The built-in data set of this name, or else the table or the pictures at this path."""
    if name in BUILT_IN:
        return name
    if not lexists(name) and name == PurePath(name).stem:
        raise ValueError(
            f"There is no data set or file “{name}”. Choose from: {', '.join(BUILT_IN)}."
        )
    if holds_pictures(Path(name)):
        from engine.data.pictures.reading import read_pictures

        return read_pictures(Path(name), options.get("picture_size"), options.get("grey"), progress)
    return read_table(name, options.get("sheet"), encoding=options.get("encoding"))


def path_of(source: Source) -> Path | None:
    return source.path if isinstance(source, Table) else None


def table_of(source: Source) -> Table | None:
    if isinstance(source, str) and source in SAMPLES:
        return _sample(source)
    return source if isinstance(source, Table) else None


@cache
def _sample(name: str) -> Table:
    text = (files("heni_assets") / "samples" / f"{name}.csv").read_text("utf-8")
    return replace(read_pasted(text), name=name)


@lru_cache(1)
def _resized(data: Dataset, size: int | None, grey: bool | None) -> Dataset:
    from engine.data.pictures.reading import resized

    return resized(data, size, grey)


def make_dataset(source: Source, options: Mapping[str, Any]) -> Dataset:
    if isinstance(source, str) and source in SHIPPED:
        source = shipped(source)
    if isinstance(source, Dataset):
        size, grey = options.get("picture_size"), options.get("grey")
        return (
            _resized(source, size, grey)
            if source.origin == "pictures" and (size or grey)
            else source
        )
    if isinstance(source, Table):
        return to_dataset(source, options)
    if source in SAMPLES:
        return to_dataset(_sample(source), options)
    if source in GATES:
        return truth_table(source)
    return generate(source, options["points"], options["noise"], options["data_seed"])
