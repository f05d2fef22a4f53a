"""Writes a .heni file: a zip of one JSON document and numpy arrays."""

from collections.abc import Callable
from dataclasses import asdict
from os import PathLike
from typing import Any, Generic, TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import numpy as np

from engine.arrays import Array
from engine.data.dataset import Dataset
from engine.data.roles import understand
from engine.data.table import Table
from engine.disk import replacing
from engine.files import schema
from engine.files.work import INDEX, MOST_BYTES, Work
from engine.net.network import Network
from engine.settings import Settings
from engine.training.problem import Problem
from engine.training.run import Run
from engine.training.setup import Setup

COMPRESSED_BYTES = 4_000_000  # larger arrays are stored as they are, which is far quicker
T = TypeVar("T")


def save(work: Work, path: str | PathLike[str]) -> None:
    with replacing(path) as file, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        index = _Writer(archive, work).saved_work()
        archive.compression = ZIP_DEFLATED
        archive.writestr(INDEX, index.model_dump_json(indent=1))


class _Pool(Generic[T]):
    """Things that several runs may share. Each is written once, and named by its place."""

    def __init__(self, write: Callable[[T], Any]) -> None:
        self._write = write
        self._places: dict[T, int] = {}
        self.saved: list[Any] = []

    def __call__(self, thing: T) -> int:
        if thing not in self._places:
            self.saved.append(self._write(thing))
            self._places[thing] = len(self.saved) - 1
        return self._places[thing]


class _Writer:
    def __init__(self, archive: ZipFile, work: Work) -> None:
        self._archive, self._work = archive, work
        self._bytes = 0
        self._settings: _Pool[Settings] = _Pool(lambda settings: settings.model_dump(mode="json"))
        self._tables, self._datasets = _Pool(self._table), _Pool(self._dataset)
        self._problems, self._starts = _Pool(self._problem), _Pool(self._start)

    def saved_work(self) -> schema.SavedWork:
        work = self._work
        return schema.SavedWork(
            format=schema.FORMAT,
            note=work.note.encode(errors="replace").decode(),
            command=work.command,
            left_out_columns=work.left_out_columns,
            setup=self._setup(work.setup),
            current=work.runs.index(work.current) if work.current else None,
            runs=[self._run(run) for run in work.runs],
            own_data=[self._datasets(data) for data in work.own_data],
            settings=self._settings.saved,
            tables=self._tables.saved,
            datasets=self._datasets.saved,
            problems=self._problems.saved,
            starts=self._starts.saved,
        )

    def _array(self, array: Array) -> str:
        self._bytes += array.nbytes + 256
        if self._bytes > 0.97 * MOST_BYTES:  # never write what could not be opened again
            raise ValueError(
                f"The file would pass the limit of {MOST_BYTES / 1e9:g} GB. Delete some runs."
            )
        name = f"arrays/{len(self._archive.filelist)}.npy"
        self._archive.compression = ZIP_STORED if array.nbytes > COMPRESSED_BYTES else ZIP_DEFLATED
        with self._archive.open(name, "w") as member:
            np.lib.format.write_array(member, array, allow_pickle=False)
        return name

    def _scaling(self, mean: Array | None, spread: Array | None) -> tuple[str, str] | None:
        return None if mean is None or spread is None else (self._array(mean), self._array(spread))

    def _setup(self, setup: Setup) -> schema.SavedSetup:
        source = setup.source
        return schema.SavedSetup(
            built_in=source if isinstance(source, str) else None,
            table=self._tables(source) if isinstance(source, Table) else None,
            dataset=self._datasets(source) if isinstance(source, Dataset) else None,
            settings=self._settings(setup.settings),
            changed=list(setup.changes),
            start=self._starts(setup.start) if setup.start else None,
            attempt=setup.attempt,
        )

    def _start(self, start: Network) -> schema.SavedStart:
        return schema.SavedStart(
            sizes=list(start.shape.sizes), parameters=self._array(start.parameters)
        )

    def _table(self, table: Table) -> schema.SavedTable:
        if not self._work.left_out_columns:
            setups = [self._work.setup, *(run.setup for run in self._work.runs)]
            readings = [understand(table, dict(s.settings)) for s in setups if s.source is table]
            table = table.only({name for own in readings for name in (*own.targets, *own.inputs)})
        meta, arrays = table.to_arrays()
        return schema.SavedTable(meta=meta, arrays={k: self._array(v) for k, v in arrays.items()})

    def _dataset(self, data: Dataset) -> schema.SavedDataset:
        return schema.SavedDataset(
            name=data.name,
            origin=data.origin,
            inputs=[schema.SavedColumn(**asdict(column)) for column in data.inputs],
            x=self._array(data.x),
            targets=[schema.SavedColumn(**asdict(column)) for column in data.targets],
            y=self._array(data.y),
            notes=list(data.notes),
            row_numbers=None if data.row_numbers is None else self._array(data.row_numbers),
            picture=data.picture,
            label_dtype=data.label_dtype,
            column_shaped=data.column_shaped,
            every_combination=data.every_combination,
        )

    def _problem(self, problem: Problem) -> schema.SavedProblem:
        inputs, target = problem.inputs, problem.target
        return schema.SavedProblem(
            dataset=self._datasets(problem.data),
            rows={part: self._array(rows) for part, rows in problem.rows.items()},
            typical=self._array(inputs.typical),
            seen=inputs.seen,
            features=inputs.features,
            input_scaling=self._scaling(inputs.mean, inputs.spread),
            classes=target.classes,
            one_per_class=target.one_per_class,
            exclusive=target.exclusive,
            target_scaling=self._scaling(target.mean, target.spread),
            output=problem.output,
            loss=problem.loss,
        )

    def _run(self, run: Run) -> schema.SavedRun:
        moments = [*run.checkpoints, run.latest]
        places = [
            (*m.record, m.row, m.updates, m.batch_rows, m.best_held, m.best_epoch) for m in moments
        ]
        return schema.SavedRun(
            name=run.name,
            setup=self._setup(run.setup),
            problem=self._problems(run.problem),
            stop=run.stop,
            curve=self._array(np.ascontiguousarray(run.curve.records)),
            changes=[schema.SavedChange(**asdict(change)) for change in run.changes],
            states=self._array(np.stack([moment.state for moment in moments])),
            places=self._array(np.array(places, float)),
            settings=[self._settings(moment.settings) for moment in moments],
        )
