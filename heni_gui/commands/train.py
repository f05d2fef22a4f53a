"""Train without the window. A .heni file is trained on from where it stopped."""

import os
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from hashlib import sha256
from math import inf
from typing import Any

from engine.analysis.assessment import Assessment, assess, final_part
from engine.analysis.looks import look_at
from engine.analysis.score_history import scores_at
from engine.analysis.split_words import split_in_words, split_remarks
from engine.data.sources import table_of, title_of
from engine.data.tables.roles import understand
from engine.disk import check_destination, is_same_file
from engine.files.exports.export import export
from engine.files.work import SUFFIX
from engine.plots import PICTURE_SUFFIXES
from engine.settings import as_text
from engine.training.diagnosis import diagnose
from engine.training.metrics import lead_name, recall_name, score_name
from engine.training.run import Run
from heni_gui.commands.inspect import dataset_facts, reading_facts
from heni_gui.commands.shared import (
    add_data,
    add_force,
    add_options,
    flag,
    given_options,
    open_work,
    print_json,
    print_rows,
    progress_bar,
    tell,
)

DIVERGED = 1


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument(
        "--plot", metavar="F.png", help="save the graph, boundary and loss as PNG, SVG or PDF"
    )
    parser.add_argument("--save", metavar="F.heni", help="save the data, the settings and the run")
    parser.add_argument(
        "--all-columns", action="store_true", help="save a table's left-out columns too"
    )
    add_force(parser)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    add_options(parser)


def run(arguments: Namespace) -> int:
    from engine.files.saving import check_can_save, save, save_back

    # Found out now, a bad name costs no training.
    if arguments.plot:
        check_destination(arguments.plot, arguments.data, PICTURE_SUFFIXES)
    if arguments.save:
        check_destination(arguments.save, None, (SUFFIX,))
    work = open_work(arguments)
    work.left_out_columns |= arguments.all_columns
    goes_back = bool(arguments.save) and is_same_file(arguments.save, work.path)
    if arguments.save and not goes_back:
        work.command = _digest(arguments)
        check_can_save(work, arguments.save, arguments.force)
    settings, trained = work.setup.settings, work.current
    if trained is None or not trained.setup.same_run(work.setup):
        trained = Run.begin(work.setup, work.problem())
    goal = trained.goal(settings)
    with progress_bar(
        initial=trained.latest.epoch, total=None if goal == inf else goal, unit="epoch"
    ) as bar:

        def show(run: Run) -> None:
            bar.set_postfix_str(f"loss {run.latest.record.train:.4g}", refresh=False)
            bar.update(run.latest.epoch - bar.n)

        with suppress(KeyboardInterrupt):  # reports and saves what was learnt so far
            trained.train(show, settings)

    if trained.problem.sealed:
        work.looks.add(look_at(trained.problem, trained.network()))
    # Files come before words, which may go to a closed pipe.
    if goes_back:
        save_back(work, trained)
    elif arguments.save:
        work.bring_forward(trained)
        save(work, arguments.save, arguments.force)
    if arguments.plot:
        export(trained, arguments.plot)
    final = assess(trained.problem, trained.network(), final_part(trained.problem))
    facts = _facts(trained, final)
    findings = [own["message"] + f" ({own['fix']})" * bool(own["fix"]) for own in facts["findings"]]
    tell(
        [*facts["notes"], "" if trained.stop == "diverged" else trained.stop_in_words(), *findings]
    )
    if arguments.json:
        print_json(facts)
    else:
        _print_result(trained, final)
    tell(f"Saved {name}" for name in (arguments.save, arguments.plot) if name)
    return DIVERGED if trained.stop == "diverged" else 0


def _digest(arguments: Namespace) -> str:
    """The same for the same data and options. It gives no path away."""
    asked = os.path.abspath(arguments.data), sorted(given_options(arguments).items())
    return sha256(ascii(asked).encode()).hexdigest()[:16]


def _facts(run: Run, final: Assessment) -> dict[str, Any]:
    data, target = run.problem.data, run.problem.target
    if table := table_of(run.setup.source):
        facts = reading_facts(understand(table, dict(run.settings)))
    else:
        facts = dataset_facts(data, target.task.option)
    findings = [
        {"kind": own.kind, "message": own.message, "fix": _flags(own.fix)} for own in diagnose(run)
    ]
    scores = scores_at(run, run.result).by_name()
    return facts | {
        "network": str(run.architecture),
        "epochs": run.latest.epoch,
        **scores,
        "split": run.problem.split,
        **{
            key: value
            for key, value in final.facts().items()
            if key not in ("rows", "loss", "score")
        },
        "notes": [*facts["notes"], *split_remarks(run.problem, run.settings)],
        "findings": findings,
    }


def _flags(changes: dict[str, Any]) -> str:
    words = [
        flag(name if value else f"no_{name}")
        if isinstance(value, bool)
        else f"{flag(name)} {as_text(name, value)}"
        for name, value in changes.items()
    ]
    return " ".join(["try", *words]) if words else ""


def _print_result(run: Run, final: Assessment) -> None:
    problem, parts = run.problem, scores_at(run, run.result).parts
    print(f"{title_of(run.setup.source)}: {run.architecture} network, {run.latest.epoch:,} epochs")
    lines = []
    for part in (own for own in ("train", "validation", "test") if len(problem.rows[own])):
        own = parts[part]
        figures = {"loss": own.loss, score_name(problem): own.score}
        if problem.rare_class is not None:
            figures = {
                lead_name(problem): own.balanced_accuracy,
                recall_name(problem): own.rare_recall,
            } | figures
        lines.append(
            [
                part,
                *(
                    "" if value is None else f"{name} {value:.4g}"
                    for name, value in figures.items()
                ),
            ]
        )
    print_rows(lines)
    if final.part != "train":
        print(split_in_words(problem), final, sep="\n")
