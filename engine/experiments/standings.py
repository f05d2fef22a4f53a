"""The figures by which runs are compared. Held-out rows lead, since the training loss flatters."""

from collections.abc import Sequence

from engine.training.metrics import Scores, lead_name, recall_name, score_text
from engine.training.run import Run


def _shared(names: set[str], otherwise: str) -> str:
    return otherwise if len(names) > 1 else "".join(names)


def held_out_name(runs: Sequence[Run]) -> str:
    """What the rows that they are judged by are called; nothing if all rows are trained on."""
    return _shared({run.problem.held_out.title() for run in runs} - {"Train"}, "Held-out")


def standings(
    runs: Sequence[Run], scores: Sequence[Scores | None]
) -> tuple[list[str], list[list[str]]]:
    """Headings, and a line for each run. A score that is not yet measured is blank."""
    held_out = held_out_name(runs)
    measure = _shared({lead_name(run.problem) for run in runs}, "score")
    recall = _shared({recall_name(run.problem) for run in runs} - {""}, "rare recall")
    headings = [f"{held_out or 'Training'}\nloss", f"{held_out or 'Training'}\n{measure}"]
    if recall:
        headings[1:] = [
            measure.capitalize().replace(" ", "\n"),
            recall.replace("recall of ", "Recall of\n"),
        ]
    lines = []
    for run, own in zip(runs, scores, strict=True):
        record, part = run.result.record, run.problem.held_out
        line = ["–"] * len(headings)
        if part != "train" or not held_out:
            found = own and own.parts[part]
            values = [found.lead(run.problem), found.rare_recall] if found else []
            texts = [score_text(run.problem, value) for value in values] or ["", ""]
            line = [f"{getattr(record, part):#.3g}", *texts][: len(headings)]
        # Of pictures, the curve has only a sample's.
        trained = own.parts["train"].loss if own and run.problem.data.picture else record.train
        line += [f"{trained:#.3g}"] * bool(held_out and not recall)
        lines.append(["diverged", *line[1:]] if run.stop == "diverged" else line)
    return headings + ["Training\nloss"] * bool(held_out and not recall), lines
