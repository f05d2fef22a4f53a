"""Where the parts of a picture's way go, for the window and for exports. Needs no matplotlib."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Literal, NamedTuple

Kind = Literal["picture", "convolution", "pooling", "weights", "neurons", "answer"]
SHARES: dict[Kind, float] = {
    "picture": 1.05,
    "convolution": 1.3,
    "pooling": 0.75,
    "weights": 3.0,
    "neurons": 0.9,
    "answer": 1.45,
}
POOLED = 0.7  # of a map's side, at most
KERNEL_SHARE = 0.5  # beside a first map, of its side
MOST_TILES = {"convolution": 32, "weights": 64, "neurons": 256}
LARGEST_TILES = {"convolution": 64, "weights": 70, "neurons": 16}
LEAST_SHARE_WIDTH, GAP, BETWEEN, CAPTION = 62, 12, 3, 16


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def holds(self, x: float, y: float) -> bool:
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height

    @property
    def middle(self) -> float:
        return self.x + self.width / 2

    def part(self, shape: tuple[int, ...], top: int, left: int, side: int) -> "Box":
        """Where these cells lie, if it shows (height, width) of them."""
        down, across = self.height / shape[0], self.width / shape[1]
        return Box(self.x + left * across, self.y + top * down, side * across, side * down)


class Column(NamedTuple):
    kind: Kind
    number: int  # of its stage, or of its dense layer
    size: int  # maps or neurons
    box: Box


@dataclass(frozen=True)
class JourneyLayout:
    picture: tuple[int, int]
    filters: tuple[int, ...]
    is_pooled: bool
    hidden: tuple[int, ...]
    outputs: int
    room: Box
    zoom: float = 1.0

    def _kinds(self) -> Iterator[tuple[Kind, int, int]]:
        yield "picture", 0, 1
        for number, filters in enumerate(self.filters):
            stage = 1 + number * (1 + self.is_pooled)
            yield "convolution", stage, filters
            if self.is_pooled:
                yield "pooling", stage + 1, filters
        for layer, neurons in enumerate(self.hidden):
            yield "neurons" if layer or self.filters else "weights", layer, neurons
        if not self.filters and not self.hidden:
            yield "weights", 0, self.outputs
        yield "answer", len(self.hidden), self.outputs

    @cached_property
    def _shares(self) -> list[float]:
        return [
            SHARES[kind] * (1 + KERNEL_SHARE * (kind == "convolution" and number == 1))
            for kind, number, _ in self._kinds()
        ]

    @property
    def least_width(self) -> int:
        return round(sum(self._shares) * LEAST_SHARE_WIDTH * self.zoom)

    @cached_property
    def columns(self) -> list[Column]:
        gap, left, columns = GAP * self.zoom, self.room.x, []
        unit = (self.room.width - gap * (len(self._shares) - 1)) / sum(self._shares)
        for own, share in zip(self._kinds(), self._shares, strict=True):
            box = Box(left, self.room.y, unit * share, self.room.height - CAPTION * self.zoom)
            columns.append(Column(*own, box))
            left += box.width + gap
        return columns

    @cached_property
    def tiles(self) -> list[list[Box]]:
        """For each column. The picture's second is for the parts that decided."""
        tiles: list[list[Box]] = []
        for own in self.columns:
            tiles.append(
                self._pooled(own, tiles[-1]) if own.kind == "pooling" else self._tiles(own)
            )
        return tiles

    def _pooled(self, column: Column, maps: list[Box]) -> list[Box]:
        """Each is level with its map, so that the eye can follow it."""
        across, between = len({own.x for own in maps}), BETWEEN * self.zoom
        side = max(2, int(min(column.box.width / across - between, POOLED * maps[0].width)))
        high = round(side * maps[0].height / maps[0].width)
        left = column.box.middle - (across * (side + between) - between) / 2
        return [
            Box(
                round(left + n % across * (side + between)),
                own.y + (own.height - high) // 2,
                side,
                high,
            )
            for n, own in enumerate(maps)
        ]

    def kernel_beside(self, tile: Box) -> Box:
        side = round(tile.width * KERNEL_SHARE * 0.8)
        return Box(tile.x - side - 2, round(tile.y + (tile.height - side) / 2), side, side)

    def _tiles(self, column: Column) -> list[Box]:
        box, tall = column.box, 1 if column.kind == "neurons" else self.picture[0] / self.picture[1]
        if column.kind == "answer":
            return []
        if column.kind == "picture":
            apart = 1.4 * CAPTION * self.zoom
            side = int(min(box.width, (box.height - apart) / 2 / tall))
            top, left = box.y + (box.height - apart) / 2 - side * tall, (box.middle - side / 2) // 1
            return [
                Box(left, round(top + n * (side * tall + apart)), side, round(side * tall))
                for n in (0, 1)
            ]
        count = min(column.size, MOST_TILES[column.kind])
        before = KERNEL_SHARE * (column.kind == "convolution" and column.number == 1)
        between = BETWEEN * self.zoom * (1 if count <= 64 else 0.4)

        def side_for(across: int) -> float:
            wide = (box.width / across - between) / (1 + before)
            high = (box.height / ceil(count / across) - between) / tall
            return min(wide, high, LARGEST_TILES[column.kind] * self.zoom)

        across = max(range(1, count + 1), key=lambda own: int(side_for(own)))
        side = max(2, int(side_for(across)))
        step, down = side * (1 + before) + between, side * tall + between
        left = box.middle - (across * step - between) / 2 + before * side
        top = box.y + (box.height - ceil(count / across) * down + between) / 2
        return [
            Box(
                round(left + n % across * step),
                round(top + n // across * down),
                side,
                round(side * tall),
            )
            for n in range(count)
        ]

    def tile_at(self, x: float, y: float) -> tuple[Column, int, Box] | None:
        """A first map's kernel counts as part of it."""
        for column, tiles in zip(self.columns, self.tiles, strict=True):
            if column.box.holds(x, y):
                has_kernels = column.kind == "convolution" and column.number == 1
                for place, tile in enumerate(tiles):
                    if tile.holds(x, y) or (has_kernels and self.kernel_beside(tile).holds(x, y)):
                        return column, place, tile
        return None

    def tiles_of_stage(self, stage: int) -> list[Box]:
        return self.tiles[stage][: 1 if not stage else None]
