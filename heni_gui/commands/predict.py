"""Predict every row of a table, as CSV on standard output."""

import sys
from argparse import ArgumentParser, Namespace

from engine.data.reading import read_table
from engine.files.predictions import input_names, predict_table
from heni_gui.commands.shared import tell


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="RUN.heni")
    parser.add_argument("table", metavar="TABLE", help="its columns are matched by name")
    parser.add_argument("--sheet", help="the workbook's sheet: a name, or a number from 1")


def run(arguments: Namespace) -> int:
    from engine.files.loading import load

    model = load(arguments.file).trained_run().model()
    table = read_table(arguments.table, arguments.sheet, expected=input_names(model))
    predictions = predict_table(model, table)
    tell(predictions.notes)
    sys.stdout.write(predictions.csv())
    return 0
