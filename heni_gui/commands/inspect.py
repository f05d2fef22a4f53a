"""Show how a table is read."""

from argparse import ArgumentParser, Namespace
from typing import Any

from engine.data.sources import find_source, table_of
from engine.data.tables.roles import Understanding, understand
from engine.phrases import listed
from engine.settings import TABLE_OPTIONS
from engine.training.setup import Setup
from heni_gui.commands.shared import (
    add_options,
    given_options,
    print_json,
    print_rows,
    split_columns,
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("table", metavar="TABLE", help="a table, or iris, penguins or digits")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    add_options(parser, (*TABLE_OPTIONS, "task"))


def reading_facts(reading: Understanding) -> dict[str, Any]:
    names = ("rows", "target", "task", "classes", "inputs", "notes")
    return {name: getattr(reading, name) for name in names}


def run(arguments: Namespace) -> int:
    options = given_options(arguments)
    source = find_source(arguments.table, options)
    table = table_of(source)
    if table is None:
        raise ValueError(
            f"{arguments.table} is not a table. Name a file, iris, penguins or digits."
        )
    reading = understand(table, dict(Setup(source, split_columns(options, table)).settings))
    if arguments.json:
        columns = [
            {"name": c.name, "role": c.role, "kind": c.kind, "reason": c.reason}
            for c in reading.columns
        ]
        print_json(reading_facts(reading) | {"columns": columns})
    else:
        print(f"{table.name}: {reading.rows:,} rows, {reading.task} of {reading.target}")
        if reading.classes:
            print(
                "Classes:",
                listed([f"{name} ({count:,})" for name, count in reading.classes.items()]),
            )
        rows = [
            [str(i), c.name, c.role, c.kind, c.reason] for i, c in enumerate(reading.columns, 1)
        ]
        print()
        print_rows([["", "column", "role", "kind", ""], *rows])
        print("", *reading.notes, sep="\n")
    if reading.problem:
        raise ValueError(reading.problem)
    return 0
