"""The figures by which runs are compared. Test rows lead, since the training loss flatters."""

from collections.abc import Sequence

from engine.training.metrics import Scores, score_name, score_text
from engine.training.run import Run


def standings(
    runs: Sequence[Run], scores: Sequence[Scores | None]
) -> tuple[list[str], list[list[str]]]:
    """Headings, and a line for each run. A score that is not yet measured is blank."""
    tested = any(len(run.problem.rows["test"]) for run in runs)
    names = {score_name(run.problem) for run in runs}
    measure = names.pop() if len(names) == 1 else "score"
    headings = ["Test\nloss", f"Test\n{measure}", "Training\nloss"]
    if not tested:
        headings = ["Training\nloss", f"Training\n{measure}"]
    lines = []
    for run, own in zip(runs, scores, strict=True):
        record, has_test = run.latest.record, bool(len(run.problem.rows["test"]))
        value = None if own is None else own.test_score if tested else own.train_score
        score = "" if own is None else "–" if value is None else score_text(run.problem, value)
        train, test = f"{record.train:#.3g}", f"{record.test:#.3g}" if has_test else "–"
        line = [test, score, train] if tested else [train, score]
        lines.append(["diverged", *line[1:]] if run.stop == "diverged" else line)
    return headings, lines
