"""Judge a saved run on its test rows, or on another table with answers. Nothing is trained."""

from argparse import ArgumentParser, Namespace

from engine.analysis.assessment import assess, final_part
from engine.analysis.rescoring import assess_file
from engine.analysis.split_words import split_in_words
from heni_gui.commands.shared import add_reading, add_threshold, print_json, take_threshold, tell


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="RUN.heni")
    parser.add_argument(
        "table", nargs="?", metavar="DATA", help="a table, or a folder or zip of pictures"
    )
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
        found, words, notes = assess_file(
            trained, arguments.table, arguments.sheet, arguments.encoding
        )
    tell(notes)
    if arguments.json:
        print_json(found.facts())
    else:
        print(words)
    return 0
