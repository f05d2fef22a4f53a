"""Train from many seeds, for each value of one or two options."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress

from engine.experiments.sweep import FLATTERY, carry_out, plan, summary_text
from engine.training.metrics import solved_in_words
from heni_gui.commands.shared import (
    add_data,
    add_options,
    open_work,
    print_json,
    print_rows,
    progress_bar,
    tell,
)


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument(
        "--vary",
        action="append",
        default=[],
        metavar="OPTION=A,B",
        help="an option and the values to try",
    )
    parser.add_argument(
        "--seeds",
        type=int,
        default=20,
        metavar="N",
        help="seeds for each combination (default: 20)",
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    add_options(parser)


def run(arguments: Namespace) -> int:
    vary: dict[str, list[str]] = {}
    for given in arguments.vary:
        name, _, values = given.partition("=")
        if not values:
            raise ValueError(
                f"--vary needs an option and its values, such as hidden=2,4, not “{given}”."
            )
        vary.setdefault(name.strip().replace("-", "_"), []).extend(
            map(str.strip, values.split(","))
        )
    work = open_work(arguments)
    trials = plan(work.setup, vary, arguments.seeds, work.problem())
    summaries = []
    with progress_bar(total=100, bar_format="{l_bar}{bar}| {elapsed}<{remaining}") as bar:

        def proceed(share: float) -> bool:
            bar.update(int(100 * share) - bar.n)
            return True

        with suppress(KeyboardInterrupt):  # prints what has finished
            for outcome in carry_out(trials, proceed):
                summaries.append(outcome.summary())
    if arguments.json:
        print_json(summaries)
    elif summaries:
        print_rows(
            [
                list(summaries[0]),
                *([summary_text(*item) for item in own.items()] for own in summaries),
            ]
        )
    tested = len(trials) > 1 and len(trials[0].problem.rows["test"])
    tell(
        [
            f"Solved means that {solved_in_words(trials[0].problem)}. Scores are medians.",
            FLATTERY if tested else "",
        ]
    )
    return 0 if len(summaries) == len(trials) else 130
