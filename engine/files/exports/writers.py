"""An exporter is a table from each kind of layer to the function that writes it."""

from collections.abc import Mapping
from typing import TypeVar

from engine.net.layers.layer import Layer

Writer = TypeVar("Writer")


def writer_for(layer: Layer, writers: Mapping[type[Layer], Writer], export: str) -> Writer:
    if type(layer) not in writers:
        raise ValueError(f"A {type(layer).__name__} layer cannot be exported as {export}.")
    return writers[type(layer)]
