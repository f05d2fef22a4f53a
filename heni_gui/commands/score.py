"""Judge a saved run on its test rows, or on another table with answers. Nothing is trained."""

from argparse import ArgumentParser, Namespace

from engine.analysis.assessment import assess, final_part
from engine.analysis.other_table import read_to_predict
from engine.analysis.rescoring import assess_on, other_table_in_words
from engine.analysis.split_words import split_in_words
from heni_gui.commands.shared import add_reading, add_threshold, print_json, take_threshold, tell


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="RUN.heni")
    parser.add_argument("table", nargs="?", metavar="TABLE", help="its columns are matched by name")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    add_reading(parser)
    add_threshold(parser)


def run(arguments: Namespace) -> int:
    from engine.files.loading import load

    trained = take_threshold(load(arguments.file).trained_run(), arguments)
    if arguments.table is None:
        found = assess(trained.problem, trained.network(), final_part(trained.problem))
        words, notes = str(found), [split_in_words(trained.problem)]
    else:
        table = read_to_predict(trained, arguments.table, arguments.sheet, arguments.encoding)
        found, notes = assess_on(trained, table)
        words = other_table_in_words(found, table)
    tell(notes)
    if arguments.json:
        print_json(found.facts())
    else:
        print(words)
    return 0
