"""A picture's way as tiles, bars and words, which the window and matplotlib both just draw."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from engine.analysis.journey import Journey
from engine.arrays import Array
from engine.plots.journey_layout import CAPTION, GAP, Box, Column, JourneyLayout
from engine.plots.palette import NEGATIVE, POSITIVE, Theme, diverging, levels, mix, rgb, shorten

LINE = 17  # of a class's bar, at least
LETTER = 6.4
FULL_AT = 0.65  # of a layer's largest cell, or most maps would be faint
FAINT_DECISION = 0.5  # log-odds: less than this is not stretched to full colour


class Words(NamedTuple):
    x: float
    y: float  # of their middle
    text: str
    align: Literal["left", "center", "right"] = "center"
    is_strong: bool = False


@dataclass
class Sheet:
    tiles: list[tuple[Box, Array]] = field(default_factory=list)  # with packed pixels
    bars: list[tuple[Box, str]] = field(default_factory=list)  # with a colour
    words: list[Words] = field(default_factory=list)


def packed(picture: Array) -> Array:
    """(height, width, colours) in bytes, as one opaque RGBA number for each pixel."""
    pixels = np.full((*picture.shape[:2], 4), 255, np.uint8)
    pixels[..., :3] = picture[..., :3] if picture.shape[2] >= 3 else picture[..., :1]
    return pixels.view(np.uint32)[..., 0]


def signed_colours(values: Array, theme: Theme, reach: float | Array | None = None) -> Array:
    """Blue for positive and orange for negative, in full at `reach` or else at the largest."""
    reach = np.abs(values).max() if reach is None else reach
    shares = values / np.maximum(reach, 1e-30)
    return diverging(theme.field, 1.0).take(levels(shares).astype(np.intp))


def weight_pictures(weights: Array, theme: Theme) -> list[Array]:
    """For (neurons, height, width, colours), each on its own scale."""
    sizes = np.abs(weights).reshape(len(weights), -1)
    # One that has faded stays faint, or its noise would look like a pattern.
    reach = np.maximum(sizes.max(axis=1), 0.25 * sizes.max())[:, None, None]
    if weights.shape[3] == 1:
        return list(signed_colours(weights[..., 0], theme, reach))
    shares = np.nan_to_num(weights / np.maximum(reach[..., None], 1e-30))
    return [packed((127.5 + 127 * own).astype(np.uint8)) for own in shares]


def first_weights(journey: Journey, most: int) -> Array:
    """(neurons, height, width, colours), of a network without convolutions."""
    return journey.network.weights[0].T[:most].reshape(-1, *journey.pixels.shape)


def decided_picture(pixels: Array, decided: Array, theme: Theme) -> Array:
    """The picture in faint grey, under blue where it spoke for the answer and orange against."""
    grey = pixels.mean(axis=2, keepdims=True) / 255
    shade = np.abs(grey - np.median(grey))
    faint = rgb(theme.field) + 0.5 * shade / max(shade.max(), 0.2) * (
        rgb(theme.text) - rgb(theme.field)
    )
    shares = (decided / max(np.abs(decided).max(), FAINT_DECISION))[..., None]
    colours = np.where(shares > 0, rgb(POSITIVE), rgb(NEGATIVE))
    return packed((faint + 0.85 * np.abs(shares) * (colours - faint)).astype(np.uint8))


def sheet_for(
    layout: JourneyLayout, journey: Journey, decided: Array | None, theme: Theme
) -> Sheet:
    sheet = Sheet()
    for column, tiles in zip(layout.columns, layout.tiles, strict=True):
        box = column.box
        if column.kind == "answer":
            _add_answer(sheet, box, journey, layout.zoom, theme)
            continue
        if column.kind == "neurons":
            sheet.tiles.append(_mosaic(tiles, journey.neurons[column.number], theme))
        else:
            pictures = _pictures(column, len(tiles), journey, decided, theme)
            sheet.tiles += zip(tiles, pictures, strict=False)
        caption = f"{column.size:,} neuron{'s' * (column.size > 1)}"
        if column.kind in ("convolution", "pooling"):
            _, height, width = journey.stages[column.number].maps.shape
            caption = f"{column.size} × {width}×{height}"
        elif column.kind == "weights":
            caption = f"The weights of {caption}"
        elif column.kind == "picture":
            caption = "decided by" * (decided is not None)
        if len(tiles) < column.size:
            caption = (
                f"{len(tiles)} of {caption}"
                if column.kind != "weights"
                else f"{caption}: {len(tiles)} shown"
            )
        bottom = tiles[-1].y + tiles[-1].height if column.kind == "picture" else box.y + box.height
        sheet.words.append(Words(box.middle, bottom + 0.6 * CAPTION * layout.zoom, caption))
        if column.kind == "convolution" and column.number == 1:
            kernels = weight_pictures(journey.kernels(1).transpose(0, 2, 3, 1), theme)
            sheet.tiles += zip(map(layout.kernel_beside, tiles), kernels, strict=False)
        if column.kind == "weights" and journey.neurons:
            _add_activity(sheet, tiles, journey.neurons[0], theme)
        arrow = box.x + box.width + GAP * layout.zoom / 2
        sheet.words.append(Words(arrow, box.y + box.height / 2, "›"))
    return sheet


def _pictures(
    column: Column, count: int, journey: Journey, decided: Array | None, theme: Theme
) -> list[Array]:
    if column.kind == "picture":
        overlay = [] if decided is None else [decided_picture(journey.pixels, decided, theme)]
        return [packed(journey.pixels), *overlay]
    if column.kind == "weights":
        return weight_pictures(first_weights(journey, count), theme)
    maps = journey.stages[column.number].maps[:count]
    return list(signed_colours(maps, theme, FULL_AT * np.abs(maps).max()))


def _mosaic(tiles: list[Box], a: Array, theme: Theme) -> tuple[Box, Array]:
    """A square for each neuron, all in one picture, which is quicker to draw."""
    box, owners = _owners(tuple(tiles))
    colours = np.append(signed_colours(a[: len(tiles)], theme), packed(rgb(theme.card)[None, None]))
    return box, colours[owners]


@lru_cache(16)
def _owners(tiles: tuple[Box, ...]) -> tuple[Box, Array]:
    """Their outline, and which of them each of its pixels is in; -1 between them."""
    corners, side = np.array(tiles, int)[:, 1::-1], int(tiles[0].width)
    owners = np.full(np.ptp(corners, axis=0) + side, -1)
    for place, (top, left) in enumerate(corners - corners[0]):
        owners[top : top + side, left : left + side] = place
    return Box(tiles[0].x, tiles[0].y, owners.shape[1], owners.shape[0]), owners


def _add_activity(sheet: Sheet, tiles: list[Box], a: Array, theme: Theme) -> None:
    """Under each neuron's weights, how strongly this picture excites it."""
    shares = a[: len(tiles)] / max(np.abs(a).max(), 1e-30)
    for tile, share in zip(tiles, shares.tolist(), strict=True):
        bar = Box(tile.x, tile.y + tile.height - 3, tile.width * abs(share), 3)
        sheet.bars.append((bar, theme.text if share > 0 else NEGATIVE))


def _add_answer(sheet: Sheet, box: Box, journey: Journey, zoom: float, theme: Theme) -> None:
    names, shares = journey.shares()
    room = box.height + CAPTION * zoom
    if not names:
        sheet.words.append(
            Words(box.middle, box.y + room / 2, shorten(journey.answer, 14), is_strong=True)
        )
        return
    shown = np.sort(np.argsort(-shares, kind="stable")[: max(1, int(room // (LINE * zoom * 0.85)))])
    pitch = min(1.6 * LINE * zoom, room / len(shown))
    letters = min(max(map(len, names)), int(0.55 * box.width / (LETTER * zoom)))
    left = box.x + (letters + 0.8) * LETTER * zoom
    width, top = box.x + box.width - left, box.y + (room - pitch * len(shown)) / 2
    for line, place in enumerate(shown.tolist()):
        share, y = min(max(float(shares[place]), 0.0), 1.0), top + (line + 0.5) * pitch
        is_answer = names[place] == journey.answer
        track = Box(left, y - 0.36 * pitch, width, 0.72 * pitch)
        colour = mix(theme.field, POSITIVE, 0.6 if is_answer else 0.35)
        sheet.bars += [(track, theme.field), (track._replace(width=width * share), colour)]
        sheet.words.append(Words(left - 4, y, shorten(names[place], letters), "right", is_answer))
        if share >= 0.005:
            sheet.words.append(Words(left + 4, y, f"{share:.0%}", "left", is_answer))
