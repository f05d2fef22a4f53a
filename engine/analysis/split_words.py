"""How the rows were split, in words."""

import numpy as np

from engine.data.dataset import GIVEN_PARTS
from engine.phrases import counted, joined
from engine.settings import Settings
from engine.training.parts import PARTS, times_of
from engine.training.presets import FEWEST_FOR_THREE
from engine.training.problem import Problem


def split_name(problem: Problem) -> str:
    if len(problem.rows["train"]) == len(problem.data):
        return "not split"
    return {"time": "split by time", "given": "split as given"}.get(
        problem.split, "split at random"
    )


def split_in_words(problem: Problem) -> str:
    sizes = {PARTS[part]: len(problem.rows[part]) for part in ("train", "validation", "test")}
    if sizes["training"] == len(problem.data):
        return f"All {counted(len(problem.data), 'row')} are trained on."
    parts = joined([f"{size:,} {name}" for name, size in sizes.items() if size])
    words, timing = f"{split_name(problem).capitalize()}: {parts} rows.", problem.data.timing
    if problem.split == "time" and sizes["test"]:
        first = times_of(problem.data)[problem.rows["test"]].min()
        since = (
            f"from {timing.text(first)} on"
            if timing and timing.columns
            else "the last in the table"
        )
        words += f" The test rows are {since}."
    return words


def split_remarks(problem: Problem, settings: Settings) -> list[str]:
    """Where it is not what might be expected."""
    data, remarks = problem.data, []
    parts = sum(bool(len(rows)) for rows in problem.rows.values())
    wanted = 1 + bool(settings.test_share) + bool(settings.validation_share)
    is_small = data.rows_read < FEWEST_FOR_THREE and parts < 3
    if data.origin != "arrays" and data.is_sample and (is_small or parts < wanted):
        instead = (
            "no score says how it does on new rows"
            if parts == 1
            else "choosing by the held-out score will flatter it"
        )
        remarks.append(f"There are too few rows for three parts, so {instead}.")
    if parts > 1 and problem.split == "random":
        if data.lags:
            remarks.append(
                "At random, held-out values are the training rows' past values, which flatters "
                "the score. Split by time."
            )
        elif data.timing and settings.split == "auto":
            remarks.append(
                "The split is not by time, since a class would be missing from training."
            )
        if (originals := data.originals) is not None:
            copies = counted(len(data) - len(set(originals.tolist())), "row")
            remarks.append(f"Copies of an earlier row are kept on its side of the split: {copies}.")
    if problem.split == "given" and data.given_parts is not None:
        moved = np.count_nonzero(
            data.given_parts[problem.rows["test"]] != GIVEN_PARTS.index("test")
        )
        remarks += [f"Copies of test pictures are not trained on: {moved:,}."] * bool(moved)
    return remarks
