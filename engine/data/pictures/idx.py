"""MNIST's own format: a file of pictures and one of labels, for training and for testing."""

import gzip
import re
from math import prod

import numpy as np

from engine.arrays import Array
from engine.data.pictures.listing import DAMAGE, IDX_NAME, Entry
from engine.data.pictures.sets import MOST_NUMBERS, check_size

BYTES = b"\0\0\x08"


def read_idx(entries: list[Entry], name: str) -> tuple[Array, Array, Array]:
    """The pictures, their labels, and whether each is a test picture."""
    pairs: dict[str, dict[str, Entry]] = {}
    for entry in entries:
        if match := IDX_NAME.fullmatch(entry.parts[-1]):
            pairs.setdefault(match[1].lower(), {}).setdefault(match[2].lower(), entry)
    tested = {start: bool(re.search("t10k|test", start)) for start in pairs}
    pictures, labels, is_test = list[Array](), [], []
    for start in sorted(pairs, key=lambda own: tested[own]):
        if len(pair := pairs[start]) < 2:
            ((kind, entry),) = pair.items()
            other = "labels" if kind == "images" else "images"
            raise ValueError(f"{entry.name} has no file of {other} beside it.")
        pictures.append(_array(pair["images"], 3))
        labels.append(_array(pair["labels"], 1))
        is_test.append(np.full(len(labels[-1]), tested[start]))
        if len(pictures[-1]) != len(labels[-1]) or pictures[-1].shape[1:] != pictures[0].shape[1:]:
            raise ValueError(f"{pair['images'].name} does not match the other IDX files.")
        check_size(name, sum(map(len, pictures)), pictures[0].shape[1:])
    return np.concatenate(pictures)[..., None], np.concatenate(labels), np.concatenate(is_test)


def _array(entry: Entry, axes: int) -> Array:
    damaged = ValueError(f"{entry.name} is damaged or cut off, or is no IDX file of bytes.")
    try:
        with entry.open() as packed:
            is_packed = packed.read(2) == b"\x1f\x8b"
            packed.seek(0)
            file = gzip.GzipFile(fileobj=packed) if is_packed else packed
            header = file.read(4 + 4 * axes)
            if len(header) < 4 + 4 * axes or header[:4] != BYTES + bytes([axes]):
                raise damaged
            shape = np.frombuffer(header, ">u4", offset=4).tolist()
            if prod(shape) > MOST_NUMBERS:
                raise ValueError(f"{entry.name} is past the limit of {MOST_NUMBERS:,} numbers.")
            content = file.read(prod(shape))
    except DAMAGE:
        raise damaged from None
    if not content or len(content) < prod(shape):
        raise damaged
    return np.frombuffer(content, np.uint8).reshape(shape)
