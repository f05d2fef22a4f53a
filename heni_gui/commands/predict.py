"""Predict a table's rows or pictures, or carry a series on, as CSV on standard output."""

import sys
from argparse import ArgumentParser, Namespace

from engine.files.exports.predictions import forecast_csv, predict_file
from heni_gui.commands.shared import add_reading, add_threshold, share_bar, take_threshold, tell


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="RUN.heni")
    parser.add_argument(
        "table",
        nargs="?",
        metavar="DATA",
        help="a table, a picture, or a folder or zip of pictures",
    )
    parser.add_argument(
        "--ahead", type=int, metavar="N", help="carry a series N steps past its end"
    )
    add_reading(parser)
    add_threshold(parser)


def run(arguments: Namespace) -> int:
    from engine.files.loading import load

    if (arguments.table is None) == (arguments.ahead is None):
        raise ValueError("Name a table to predict or, for a series, give --ahead N in its place.")
    trained = take_threshold(load(arguments.file).trained_run(), arguments)
    if arguments.table is None:
        sys.stdout.write(forecast_csv(trained.model(), trained.problem.data, arguments.ahead))
        tell(["Each forecast builds on those before it, so later ones are less sure."])
        return 0
    with share_bar() as show:
        predictions = predict_file(
            trained, arguments.table, arguments.sheet, arguments.encoding, show
        )
    tell(predictions.notes)
    sys.stdout.write(predictions.csv())
    return 0
