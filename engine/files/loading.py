"""Reads a .heni file. Nothing in it is ever run, and all of it is checked."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from tokenize import TokenError
from zipfile import BadZipFile, ZipFile

import numpy as np
from pydantic import ValidationError

from engine.arrays import Array
from engine.data import features
from engine.data.dataset import Column, Dataset
from engine.data.encoding import InputCoding
from engine.data.sources import BUILT_IN, Source
from engine.data.table import Table, quoted
from engine.data.target import TargetCoding
from engine.files import schema
from engine.files.upgrade import upgrade
from engine.files.work import INDEX, MOST_BYTES, MOST_INDEX_BYTES, Work
from engine.net.losses import PAIRS
from engine.net.network import Network, Shape
from engine.net.optimizers import OPTIMIZERS
from engine.settings import OPTIONS, make_settings
from engine.training.checkpoint import Change, Checkpoint, Record
from engine.training.curve import CURVE_POINTS, Curve
from engine.training.problem import MOST_ENCODED_CELLS, Problem
from engine.training.run import Run
from engine.training.setup import Setup
from engine.training.trainer import PARTS

_BROKEN = (
    *(BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError),  # of the zip
    *(SyntaxError, TokenError, ValueError, LookupError, TypeError, OverflowError),  # of its content
)


class _Refused(Exception):
    """The file is sound as far as was read, but not one to open."""


def load(path: str | PathLike[str]) -> Work:
    """Every run comes back pinned, so that saving again cannot drop it."""
    name = Path(path).name
    try:
        file = Path(path).open("rb")  # noqa: SIM115 (closed below; its errors differ from the zip's)
    except OSError as error:
        raise ValueError(f"{path} cannot be opened: {error.strerror or error}.") from None
    try:
        with file:
            if file.read(2) != b"PK":
                raise _Refused("is not a Heni file" if file.tell() else "is empty")
            with ZipFile(file) as archive:
                return _Reader(archive).work()
    except _Refused as refusal:
        raise ValueError(f"{name} {refusal}.") from None
    except _BROKEN as error:
        cause = (
            "its parts do not fit together"
            if isinstance(error, _Mismatch)
            else "it cannot be unpacked"
        )
        raise ValueError(f"{name} is damaged or cut off: {cause}.") from None


class _Mismatch(ValueError):
    pass


def _require(*conditions: object) -> None:
    if not all(conditions):
        raise _Mismatch


def _read_index(archive: ZipFile) -> schema.SavedWork:
    size = sum(member.file_size for member in archive.infolist())
    if size > MOST_BYTES:
        raise _Refused(
            f"would unpack to {size / 1e9:.1f} GB, past the limit of {MOST_BYTES / 1e9:g} GB"
        )
    if INDEX not in archive.namelist():
        raise _Refused("is a zip, but not a Heni file")
    if archive.getinfo(INDEX).file_size > MOST_INDEX_BYTES:
        raise _Refused(f"has an index past the limit of {MOST_INDEX_BYTES / 1e6:g} MB")
    with archive.open(INDEX) as member:
        index = json.loads(member.read(MOST_INDEX_BYTES))
    if index["format"] > schema.FORMAT:
        raise _newer(f"is in format {index['format']}")
    upgrade(index)
    try:
        saved = schema.SavedWork.model_validate(index)
    except ValidationError as error:
        faults = error.errors()
        if all(fault["type"] == "extra_forbidden" for fault in faults):
            raise _newer(f"has the field {quoted(str(faults[0]['loc'][-1]))}") from None
        raise _Mismatch from None
    _require(saved.format == schema.FORMAT)
    if unknown := next(_unknown_names(saved), None):
        raise _newer(f"uses {unknown}")
    return saved


def _newer(evidence: str) -> _Refused:
    return _Refused(
        f"was saved by a newer Heni: it {evidence}, which this one does not know. "
        "Update Heni to open it"
    )


def _unknown_names(saved: schema.SavedWork) -> Iterator[str]:
    """A release can add options, choices and data sets without a new format."""
    for values in saved.settings:
        for name, value in values.items():
            if name not in OPTIONS:
                yield f"the option {quoted(name)}"
            elif choices := OPTIONS[name].choices:
                for choice in value if isinstance(value, list) else [value]:
                    if isinstance(choice, str) and choice not in choices:
                        yield f"{quoted(choice)} for {name}"
    for setup in (saved.setup, *(run.setup for run in saved.runs)):
        if setup.built_in and setup.built_in not in BUILT_IN:
            yield f"the data set {quoted(setup.built_in)}"


class _Reader:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._unread = set(archive.namelist())
        self._saved = saved = _read_index(archive)
        self._settings = [make_settings(values) for values in saved.settings]
        self._tables = [
            Table.from_arrays(own.meta, {k: self._array(name) for k, name in own.arrays.items()})
            for own in saved.tables
        ]
        self._datasets = [self._dataset(own) for own in saved.datasets]
        self._problems = [self._problem(own) for own in saved.problems]
        self._starts = [self._start(own) for own in saved.starts]

    def work(self) -> Work:
        saved = self._saved
        runs = [self._run(own) for own in saved.runs]
        setup, current = (
            self._setup(saved.setup),
            None if saved.current is None else runs[saved.current],
        )
        own_data = [self._datasets[index] for index in saved.own_data]
        _require(current is None or current.setup.same_run(setup))
        return Work(setup, runs, current, saved.note, own_data, saved.left_out_columns)

    def _array(
        self, name: str, shape: tuple[int | None, ...] | None = None, gaps: bool = False
    ) -> Array:
        """With a `shape`, where None is any size, it must be finite too, unless it has `gaps`."""
        self._unread.remove(name)  # reading one array many times would get round the size limit
        with self._archive.open(name) as member:
            array: Array = np.lib.format.read_array(member, allow_pickle=False)
            _require(not member.read(1))  # reaching the end checks the checksum
        _require(array.dtype.kind in "fiu")
        if shape is not None:
            _require(array.ndim == len(shape))
            _require(*(size in (None, own) for size, own in zip(shape, array.shape, strict=True)))
            _require(gaps or np.isfinite(array).all())
        return array

    def _scaling(
        self, names: tuple[str, str] | None, width: int
    ) -> tuple[Array | None, Array | None]:
        if names is None:
            return None, None
        mean, spread = (self._array(name, (width,)) for name in names)
        _require((spread > 0).all())
        return mean, spread

    def _dataset(self, saved: schema.SavedDataset) -> Dataset:
        inputs, targets = (
            tuple(Column(**dict(own)) for own in part) for part in (saved.inputs, saved.targets)
        )
        x = self._array(saved.x, (None, len(inputs)), gaps=saved.origin == "table")
        y = self._array(saved.y, (len(x), len(targets)))
        _require(inputs, targets, x.dtype.kind == y.dtype.kind == "f", not np.isinf(x).any())
        _require(np.dtype(saved.label_dtype or float).kind in "biuf")
        for column, values in zip((*inputs, *targets), (*x.T, *y.T), strict=True):
            _require(column.gap is None or column.gap < len(column.labels or ()))
            if column.labels is not None:
                _require(column.labels, not ((values < 0) | (values >= len(column.labels))).any())
        numbers = None if saved.row_numbers is None else self._array(saved.row_numbers, (len(x),))
        return Dataset(
            saved.name, saved.origin, inputs, x, targets, y, tuple(saved.notes), numbers,
            saved.picture, saved.label_dtype, saved.column_shaped, saved.every_combination,
        )  # fmt: skip

    def _problem(self, saved: schema.SavedProblem) -> Problem:
        data = self._datasets[saved.dataset]
        rows = {part: self._array(saved.rows[part], (None,)) for part in PARTS}
        every = np.concatenate(list(rows.values()))
        _require(len(rows["train"]), every.dtype.kind == "i", (saved.output, saved.loss) in PAIRS)
        _require(
            np.array_equal(np.sort(every), np.arange(len(data))),
            len(saved.seen) == len(data.inputs),
        )
        if saved.features is not None:
            features.check(saved.features, data.inputs)
        typical = self._array(saved.typical, (len(data.inputs),))
        inputs = InputCoding(
            data.inputs, typical, saved.seen, saved.features, allows_gaps=data.origin == "table"
        )
        _require(len(data) * inputs.width <= MOST_ENCODED_CELLS)
        mean, spread = self._scaling(saved.input_scaling, inputs.width)
        scaling = self._scaling(saved.target_scaling, len(data.targets))
        target = TargetCoding(
            data.targets, saved.classes, saved.one_per_class, saved.exclusive, *scaling
        )
        for classes, values in (
            zip(saved.classes, data.y.T, strict=True) if saved.classes is not None else ()
        ):
            _require(np.isin(values, classes).all(), len(classes) == 2 or saved.one_per_class)
        _require(
            target.encode(data.y[:1]).shape[1] == len(target.names),
            saved.classes or not saved.exclusive,
        )
        return Problem(
            data, replace(inputs, mean=mean, spread=spread), target, saved.output, saved.loss, rows
        )

    def _start(self, saved: schema.SavedStart) -> Network:
        shape = Shape(tuple(saved.sizes), (), "", "")  # only its sizes are ever used
        return Network(shape, self._array(saved.parameters, (shape.parameter_count,)))

    def _setup(self, saved: schema.SavedSetup) -> Setup:
        source: Source
        if saved.table is not None:
            source = self._tables[saved.table]
        elif saved.dataset is not None:
            source = self._datasets[saved.dataset]
        else:
            source = saved.built_in or ""
            _require(source in BUILT_IN)
        settings = self._settings[saved.settings]
        start = None if saved.start is None else self._starts[saved.start]
        setup = Setup(
            source, {name: dict(settings)[name] for name in saved.changed}, start, saved.attempt
        )
        return setup.adopting(settings)

    def _run(self, saved: schema.SavedRun) -> Run:
        setup, problem, fields = (
            self._setup(saved.setup),
            self._problems[saved.problem],
            len(Record._fields),
        )
        shape, count = problem.shape(setup.settings), len(saved.settings)
        slots = 1 + len(OPTIMIZERS[setup.settings.optimizer].memory)
        states = self._array(saved.states, (count, slots, shape.parameter_count), gaps=True)
        states.flags.writeable = False
        places = self._array(saved.places, (count, fields + 5), gaps=True)
        curve = self._array(saved.curve, (None, fields), gaps=True)
        _require(
            count > 1,
            len(curve),
            states.dtype in (np.float32, np.float64),
            np.isfinite(states[:, 0]).all(),
        )
        _require(np.isfinite(curve[:, :4]).all(), (np.diff(curve[:, 0]) >= 0).all())
        moments = []
        for state, place, index in zip(states, places.tolist(), saved.settings, strict=True):
            epoch, made, seconds, train, test, held, row, updates, batch_rows, best, best_epoch = (
                place
            )
            settings = self._settings[index]
            _require(
                all(
                    OPTIONS[name].effect == "live" for name in settings.changes_from(setup.settings)
                )
            )
            _require(
                min(epoch, row, updates) >= 0,
                row <= len(problem.rows["train"]),
                batch_rows >= 1 or not row,
            )
            record = Record(int(epoch), int(made), seconds, train, test, held)
            moments.append(
                Checkpoint(
                    settings,
                    state,
                    record,
                    int(row),
                    int(updates),
                    int(batch_rows),
                    best,
                    int(best_epoch),
                )
            )
        run = Run(setup, problem, moments[0])
        run.checkpoints, run.latest = moments[:-1], moments[-1]
        run.curve = Curve(curve, max(CURVE_POINTS, len(curve)))
        run.changes = [Change(**dict(change)) for change in saved.changes]
        run.stop, run.name, run.pinned = saved.stop, saved.name, True
        return run
