"""Cross-validate the network beside simple models, on the same folds and never the test rows."""

from argparse import ArgumentParser, Namespace

from engine.analysis.split_words import split_in_words
from engine.experiments.comparison import compare
from engine.experiments.folds import USUAL_FOLDS
from heni_gui.commands.shared import (
    add_data,
    add_options,
    open_work,
    print_json,
    print_rows,
    share_bar,
    tell,
)


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument("--folds", type=int, metavar="K", help=f"default: {USUAL_FOLDS}")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    add_options(parser)


def run(arguments: Namespace) -> int:
    work = open_work(arguments)
    problem = (work.problem() or work.setup.prepare()).with_threshold(work.setup.settings.threshold)
    with share_bar() as show:
        found = compare(work.setup, problem, arguments.folds, show)
    tell([split_in_words(problem), found.method, *found.notes, found.verdict * arguments.json])
    if arguments.json:
        print_json(found.facts())
    else:
        print_rows(found.table())
        print("", found.verdict, sep="\n")
    return 0
