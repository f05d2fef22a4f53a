"""Train from many seeds, for each value of one or two options."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress

from engine.analysis.split_words import split_in_words
from engine.experiments.sweep import carry_out, caveat, plan, summary_table, summary_text
from engine.training.metrics import lead_name, solved_in_words
from engine.training.parts import PARTS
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
    outcomes = []
    with share_bar() as proceed, suppress(KeyboardInterrupt):  # prints what has finished
        for outcome in carry_out(trials, proceed):
            outcomes.append(outcome)
    if arguments.json:
        print_json([outcome.summary() for outcome in outcomes])
    elif outcomes:
        keys, lines = summary_table(outcomes)
        print_rows([keys, *([summary_text(*item) for item in own.items()] for own in lines)])
    problem = trials[0].problem
    meaning = f"Solved means that {solved_in_words(problem)}. Scores are medians."
    if problem.data.is_sample:
        judged = f"{PARTS[problem.held_out]} {lead_name(problem)}"
        meaning = f"Scores are medians over the seeds; lowest and highest are of the {judged}."
    tell([split_in_words(problem) * problem.data.is_sample, meaning, caveat(trials)])
    return 0 if len(outcomes) == len(trials) else 130
