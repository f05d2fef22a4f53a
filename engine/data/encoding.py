"""From the user's inputs to the network's: parse, fill, one-hot or features, scale."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from engine.arrays import Array, scale_of, spaced
from engine.data import features as feature_table
from engine.data.calendar_inputs import calendar_inputs
from engine.data.cell_reader import CellReader, tidy
from engine.data.column_names import name_key
from engine.data.dataset import Column, Dataset, finite_numbers
from engine.data.features import FEATURES
from engine.data.target import Level, logged
from engine.data.timing import calendar_names
from engine.phrases import counted, listed

CHUNK_CELLS = 500_000  # large data is encoded in pieces, so that it never exists twice
TYPICAL_CELLS = 2_000_000  # a median of more cells than this is taken from a sample
PIXEL_CELLS = 500_000  # of pictures, for their mean and spread
OFTEN_MISSING, FEWEST_MISSING = 0.05, 3  # a share of the rows, and a count


def is_often_missing(gaps: int, rows: int) -> bool:
    """Whether a missing category says something, as "no alley" does, and is no slip."""
    return gaps >= max(FEWEST_MISSING, OFTEN_MISSING * rows)


@dataclass(frozen=True, eq=False)
class InputCoding:
    columns: tuple[Column, ...]
    typical: Array  # each column's median or commonest category; it fills gaps
    seen: tuple[tuple[int, ...] | None, ...]  # each column's categories in the training rows
    features: tuple[str, ...] | None = None
    mean: Array | None = None  # of each network input, when scaling is on
    spread: Array | None = None
    allows_gaps: bool = False
    lags: int = 0  # the last columns are past values, and go in less their mean
    log_unit: Array | None = None  # the target's, whose logarithm is then taken of those too

    def __post_init__(self) -> None:
        """Where training found gaps too rare for a category, they are filled in like any other."""
        columns = tuple(
            own
            if own.gap is None or own.gap in (seen or ())
            else replace(own, labels=(own.labels or ())[: own.gap], gap=None)
            for own, seen in zip(self.columns, self.seen, strict=True)
        )
        object.__setattr__(self, "columns", columns)

    @classmethod
    def learn(
        cls,
        data: Dataset,
        rows: Array,
        features: tuple[str, ...] | None,
        scale: bool,
        log_unit: Array | None = None,
    ) -> "InputCoding":
        """Everything is learnt from `rows`, so that the test rows give nothing away."""
        if features is not None:
            feature_table.check(features, data.inputs)
        allows_gaps = data.origin == "table"
        sample = data.x[spaced(rows, TYPICAL_CELLS // len(data.inputs) if allows_gaps else 501)]
        typical = _medians(sample)
        seen: list[tuple[int, ...] | None] = [None] * len(data.inputs)
        for index, column in enumerate(data.inputs):
            if column.labels is not None:
                values = data.x[rows, index]
                counts = np.bincount(values[~np.isnan(values)].astype(int), minlength=1)
                if column.gap is not None and not is_often_missing(
                    counts[column.gap :].sum(), len(rows)
                ):
                    counts = counts[: column.gap]
                typical[index] = counts.argmax()
                seen[index] = tuple(np.flatnonzero(counts).tolist()) or (0,)
        coding = cls(
            data.inputs,
            typical,
            tuple(seen),
            features,
            None,
            None,
            allows_gaps,
            data.lags,
            log_unit,
        )
        if scale and data.picture:
            return coding._with_one_scale(data.x[spaced(rows, PIXEL_CELLS // len(data.inputs))])
        return coding._with_scaling(data.x, rows) if scale else coding

    def _with_one_scale(self, x: Array) -> "InputCoding":
        """For all pixels alike, or a shape would look different in each place."""
        pixels, same = self.expand(x).astype(float), np.ones(self.width)
        mean, spread = same * pixels.mean(), same * pixels.std()
        return replace(self, mean=mean, spread=scale_of(spread, mean, pixels.dtype))

    def _with_scaling(self, x: Array, rows: Array) -> "InputCoding":
        centre = self.expand(self.typical[None])[0]  # sums about it do not cancel
        total, squares = np.zeros((2, self.width))
        with np.errstate(over="ignore", invalid="ignore"):
            for chunk in self.chunks(len(rows)):
                offsets = self.expand(x[rows[chunk]]) - centre
                total += offsets.sum(axis=0)
                squares += np.square(offsets).sum(axis=0)
            shift = total / len(rows)
            spread = np.sqrt(np.maximum(squares / len(rows) - shift**2, 0))
        if not np.isfinite(spread).all():
            name = self.names[int(np.isfinite(spread).argmin())]
            raise ValueError(f"The numbers in {name} are too large to work with.")
        mean = centre + shift
        # A rare category would be stretched into a huge input, and be learnt by heart.
        spread = np.where(self._is_one_hot, 1.0, scale_of(spread, mean, x.dtype))
        return replace(self, mean=mean, spread=spread)

    @property
    def _is_one_hot(self) -> Array:
        flags: list[bool] = []
        for column, seen in zip(self.columns, self.seen, strict=True):
            parts = [name != "year" for name in calendar_names(column.calendar)]
            flags += [True] * len(seen or ()) or parts or [False]
        return np.array(flags if self.features is None else False)

    @cached_property
    def sources(self) -> list[tuple[int, int | None]]:
        """For each of the network's inputs: its column, and any category that it stands for."""
        return [
            (index, code)
            for index, (column, seen) in enumerate(zip(self.columns, self.seen, strict=True))
            for code in seen or [None] * (len(calendar_names(column.calendar)) or 1)
        ]

    @property
    def names(self) -> tuple[str, ...]:
        """What each of the network's inputs is called in files and exports."""
        return self._called([column.name for column in self.columns])

    @property
    def titles(self) -> tuple[str, ...]:
        """The same for people, with any short names."""
        return self._called([column.title for column in self.columns])

    def _called(self, names: list[str]) -> tuple[str, ...]:
        if self.features is not None:
            return tuple(FEATURES[name].pattern.format(*names) for name in self.features)
        called = []
        for name, column, seen in zip(names, self.columns, self.seen, strict=True):
            categories = [f"{name}={column.show(code)}" for code in seen or ()]
            parts = [f"{name} {part}" for part in calendar_names(column.calendar)]
            parts = [own.replace(f"{name} {name.lower()}=", f"{name}=") for own in parts]
            called += categories or parts or [name]
        return tuple(called)

    @property
    def width(self) -> int:
        return len(self.sources if self.features is None else self.features)

    def chunks(self, count: int) -> Iterator[slice]:
        step = max(1, CHUNK_CELLS // self.width)
        return (slice(start, start + step) for start in range(0, count, step))

    def expand(self, x: Array) -> Array:
        """The network's inputs before scaling. An unseen category lights no input."""
        if self.allows_gaps:
            x = np.where(np.isnan(x) | (x == self._gap_codes), self.typical, x)
        if self.lags:
            x = np.hstack([x[:, : -self.lags], self._past(x) - self.level(x)])
        if self.features is not None:
            return np.column_stack([FEATURES[name](x) for name in self.features])
        if not any(self.seen) and not self._dated:
            return x
        columns, codes = np.array(self.sources, float).T
        wide = x[:, columns.astype(int)]
        wide = np.where(np.isnan(codes), wide, wide == codes)
        for index in self._dated:
            wide[:, columns == index] = calendar_inputs(x[:, index], self.columns[index].calendar)
        return wide

    @cached_property
    def _gap_codes(self) -> Array:
        """A data set has a gap among categories as the code after their last."""
        return np.array([len(own.labels or ()) or np.nan for own in self.columns])

    @cached_property
    def _dated(self) -> list[int]:
        return [index for index, column in enumerate(self.columns) if column.dates]

    def _past(self, x: Array) -> Array:
        past = x[:, -self.lags :]
        return logged(np.where(np.isnan(past), self.typical[-self.lags :], past), self.log_unit)

    def level(self, x: Array) -> Level:
        """(rows, 1): the past values' mean. Left in, a trend would outrun all that was learnt."""
        return self._past(x).mean(axis=1, keepdims=True) if self.lags else 0.0

    def encode(self, x: Array) -> Array:
        with np.errstate(over="ignore", invalid="ignore"):
            wide = self.expand(x)
            return wide if self.mean is None else (wide - self.mean) / self.spread

    def parse(self, rows: Any) -> tuple[Array, list[str]]:
        """Raw rows, in the order of the input columns, as numbers and category codes; and notes."""
        rows = self._in_order(rows)
        cells = _as_cells(rows) if self.allows_gaps else _numbers(rows)
        if cells.ndim != 2 or cells.shape[1] != len(self.columns):
            raise ValueError(
                f"Each row needs {len(self.columns)} inputs, but X has the shape {cells.shape}."
            )
        if not self.allows_gaps:
            return cells, []
        x, notes = np.empty(cells.shape), []
        for index, (column, own) in enumerate(zip(self.columns, cells.T, strict=True)):
            if (
                column.labels is None
                and own.dtype.kind in "fiub"
                and not np.isinf(own).any()
                and column.unit != "%"
                and not column.dates
            ):
                x[:, index] = own
            else:
                x[:, index], remarks = column.read(own)
                notes += remarks
        return x, notes + self.unseen_notes(list(x.T))

    def _in_order(self, rows: Any) -> Any:
        """A data frame's columns are matched by name. Only nameless ones go by their order."""
        given = list(getattr(rows, "columns", ()))
        by_name = {name_key(str(name)): name for name in given} | {name: name for name in given}
        names = [column.name for column in self.columns]
        found = [by_name.get(name, by_name.get(name_key(name))) for name in names]
        if None not in found:
            return rows[found]
        if any(own is not None and given.index(own) != place for place, own in enumerate(found)):
            missing = [name for name, own in zip(names, found, strict=True) if own is None]
            raise ValueError(f"X lacks columns that the network needs: {listed(missing)}.")
        return rows

    def unseen_notes(self, columns: Sequence[Array]) -> list[str]:
        """On each column with a category that training never met."""
        counts = {
            column.name: int((~np.isin(values, seen) & ~np.isnan(values)).sum())
            for column, seen, values in zip(self.columns, self.seen, columns, strict=True)
            if seen
        }
        return [
            f"{name} has a category not seen in training in {counted(count, 'row')}. "
            f"Where {name} is new, it counts as none of the known ones."
            for name, count in counts.items()
            if count
        ]


def is_one_row(rows: Any) -> bool:
    return bool(
        getattr(rows, "ndim", None) == 1
        or (isinstance(rows, list | tuple) and rows and np.ndim(rows[0]) == 0)
    )


def as_rows(rows: Any) -> Any:
    """One row as a table of one. A row of a data frame keeps its names."""
    if not is_one_row(rows):
        return rows
    return rows.to_frame().T if hasattr(rows, "to_frame") else [rows]


def _numbers(rows: Any) -> Array:
    """For data without gaps or categories. Numbers may still be written as in a table."""
    try:
        return finite_numbers(rows, "X")
    except ValueError:
        cells, reader = np.asarray(rows, object), CellReader("X")
        numbers = np.array([reader.number_in(tidy(str(cell))) for cell in cells.flat])
        if np.isnan(numbers).any():
            raise
        return numbers.reshape(cells.shape)


def _as_cells(rows: Any) -> Array:
    return rows if isinstance(rows, np.ndarray) else np.asarray(rows, object)


def _medians(x: Array) -> Array:
    """Each column's middle value, gaps aside; 0 for a column that is all gaps."""
    ordered = np.sort(x, axis=0)  # gaps sort last
    known = (~np.isnan(x)).sum(axis=0)
    columns = np.arange(x.shape[1])
    low, high = ordered[np.maximum(known - 1, 0) // 2, columns], ordered[known // 2, columns]
    middles: Array = np.nan_to_num(low.astype(float) / 2 + high.astype(float) / 2)
    return middles
