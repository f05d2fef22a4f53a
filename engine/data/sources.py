"""Everything that can be trained on, and the way from each to a Dataset."""

from collections.abc import Mapping
from typing import Any

from engine.data.dataset import Dataset
from engine.data.synthetic import GATES, PATTERNS, generate, truth_table

Source = str | Dataset  # a built-in name, or rows that were drawn, typed or passed in
BUILT_IN = {name: entry.label for name, entry in (GATES | PATTERNS).items()}


def kind_of(source: Source) -> str:
    """The origin of the Dataset that this source makes."""
    if isinstance(source, Dataset):
        return source.origin
    return "gate" if source in GATES else "generated"


def title_of(source: Source) -> str:
    return BUILT_IN[source] if isinstance(source, str) else source.name


def find_source(name: str, options: Mapping[str, Any]) -> Source:
    """The built-in data set of this name."""
    if name not in BUILT_IN:
        raise ValueError(f"There is no data set “{name}”. Choose from: {', '.join(BUILT_IN)}.")
    return name


def make_dataset(source: Source, options: Mapping[str, Any]) -> Dataset:
    if isinstance(source, Dataset):
        return source
    if source in GATES:
        return truth_table(source)
    return generate(source, options["points"], options["noise"], options["data_seed"])
