"""Pictures as a Python program gives them: arrays of any fitting shape, paths, or Pillow's."""

from math import prod
from os import PathLike
from os.path import lexists
from typing import Any

import numpy as np

from engine.data.numerals import is_number


def are_files(given: Any) -> bool:
    """Paths, or Pillow's pictures."""
    first = given[0] if isinstance(given, list | tuple) and given else given
    is_path = isinstance(first, str) and not is_number(first) and (first is given or lexists(first))
    return is_path or isinstance(first, PathLike) or hasattr(first, "getexif")


def flattened(X: Any, shape: tuple[int, ...]) -> Any:
    if are_files(X):
        raise ValueError("Only a trained network's `predict` reads picture files: give pixels.")
    try:
        given = np.shape(X)
    except ValueError:
        raise ValueError("The pictures in X are not all of one size.") from None
    for own in (shape, shape[:2], (*shape[:2], 1)):
        if prod(own) == prod(shape) and given[-len(own) :] == own and len(given) <= len(own) + 1:
            return np.reshape(X, (*given[: -len(own)], prod(shape)))
    if len(given) > 2 or given[-1:] != (prod(shape),):
        shown = shape if shape[2:] != (1,) else shape[:2]
        raise ValueError(f"The network takes pictures of {shown}, but X has the shape {given}.")
    return X
