"""Predict every row of a table, as CSV on standard output."""

import sys
from argparse import ArgumentParser, Namespace

from engine.files.exports.predictions import predict_table, read_to_predict
from engine.settings import OPTIONS, READING_OPTIONS
from heni_gui.commands.shared import add_threshold, take_threshold, tell


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="RUN.heni")
    parser.add_argument("table", metavar="TABLE", help="its columns are matched by name")
    for name in READING_OPTIONS:
        parser.add_argument(f"--{name}", help=OPTIONS[name].help)
    add_threshold(parser)


def run(arguments: Namespace) -> int:
    from engine.files.loading import load

    trained = take_threshold(load(arguments.file).trained_run(), arguments)
    table = read_to_predict(trained, arguments.table, arguments.sheet, arguments.encoding)
    predictions = predict_table(trained.model(), table, trained.problem.reach)
    tell(predictions.notes)
    sys.stdout.write(predictions.csv())
    return 0
