"""Pictures that tests make for themselves."""

import numpy as np
from PIL import Image, ImageDraw

KINDS = ("cross", "ring", "slash")


def shape(kind, random, size=(40, 40), ink="black", paper="white"):
    """About in the middle, and of about one size."""
    picture = Image.new("RGB", size, paper)
    draw, side = ImageDraw.Draw(picture), min(size)
    x, y = np.array(size) / 2 + random.normal(0, side / 40, 2)
    across, down = side * random.uniform(0.24, 0.34, 2)
    width = max(2, round(side * random.uniform(0.06, 0.1)))
    if kind == "ring":
        draw.ellipse([x - across, y - down, x + across, y + down], outline=ink, width=width)
    else:
        draw.line([x - across, y + down, x + across, y - down], ink, width)
    if kind == "cross":
        draw.line([x - across, y - down, x + across, y + down], ink, width)
    return picture


def photo(kind, random, size=(48, 36)):
    """Without a plain ground: a pale or a dark blur, with a tint."""
    dots = random.uniform(0, 130, (6, 8, 3)) + 120 * (kind == "day")
    return Image.fromarray(dots.astype(np.uint8)).resize(size, Image.Resampling.BILINEAR)


def folder_of(path, count=14, kinds=KINDS, make=shape, seed=0):
    random = np.random.default_rng(seed)
    for kind in kinds:
        (path / kind).mkdir(parents=True)
        for number in range(count):
            make(kind, random).save(path / kind / f"{number}.png")
    return path


def bars(rows=60, shape=(10, 9), seed=0):
    """Arrays with an upright or a level bar, and which of the two it is."""
    random = np.random.default_rng(seed)
    x, y = random.random((rows, *shape)) / 4, np.arange(rows) % 2
    for picture, is_upright, at in zip(x, y, random.integers(2, 7, rows), strict=True):
        (picture.swapaxes(0, 1) if is_upright else picture)[at] += 1
    return x, y
