"""Everything that a run can be exported as. Heavy libraries load only when they are needed."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from engine.blas import Threads
from engine.disk import write_atomically
from engine.files.csv_text import CSV_ENCODING, csv_text
from engine.files.script import python_script
from engine.plots import PICTURE_FORMATS
from engine.training.names import neuron_name
from engine.training.run import Run

HISTORY_HEADER, WEIGHTS_HEADER = ("epoch", "updates", "seconds"), ("layer", "from", "to", "value")
PICTURES = ("summary", "loss", "boundary", "network")
# What each suffix can hold. The first is the default.
CONTENTS = {
    "py": ("script",),
    "onnx": ("model",),
    "csv": ("history", "weights"),
    "html": ("report",),
    **dict.fromkeys(PICTURE_FORMATS, PICTURES),
}


def history_csv(run: Run) -> str:
    parts = [part for part, rows in run.problem.rows.items() if len(rows)]
    counts = [run.curve[name].astype(int).tolist() for name in ("epoch", "updates")]
    numbers = [run.curve[name].tolist() for name in ("seconds", *parts)]
    header = [*HISTORY_HEADER, *(f"{part}_loss" for part in parts)]
    return csv_text(header, zip(*counts, *numbers, strict=True))


def weights_csv(run: Run) -> str:
    """A row for each weight and bias, with any scaling folded in."""
    columns = len(run.shape.sizes)
    names = [
        [neuron_name(run.problem, columns, column, place) for place in range(size)]
        for column, size in enumerate(run.shape.sizes)
    ]

    def rows() -> Iterator[tuple[object, ...]]:
        for layer, matrix in enumerate(run.model().folded().matrices):
            for source, values in zip([*names[layer], "bias"], matrix.tolist(), strict=True):
                for target, value in zip(names[layer + 1], values, strict=True):
                    yield layer + 1, source, target, value

    return csv_text(WEIGHTS_HEADER, rows())


def check_csv_is_replaceable(path: Path) -> None:
    """Where no dialog asks, an export may replace an earlier one, but never a table of data."""
    if path.suffix.lower() == ".csv" and path.is_file():
        with path.open(encoding=CSV_ENCODING, errors="replace") as file:
            start = file.read(100)
        if start and not start.startswith(tuple(map(",".join, (HISTORY_HEADER, WEIGHTS_HEADER)))):
            raise ValueError(
                f"{path} holds a table, which the export would replace. Choose another name; "
                "to predict its rows, use heni predict."
            )


def export(run: Run, path: str | PathLike[str], what: str | None = None, note: str = "") -> None:
    """The name's suffix chooses the format, and `what` the content where there is a choice."""
    suffix = Path(path).suffix.lower().lstrip(".")
    if suffix not in CONTENTS:
        raise ValueError(
            f"Cannot export to “{path}”. End its name in one of: .{', .'.join(CONTENTS)}."
        )
    what = what or CONTENTS[suffix][0]
    if what not in CONTENTS[suffix]:
        raise ValueError(
            f"A .{suffix} file cannot hold the {what}, only: {', '.join(CONTENTS[suffix])}."
        )
    with Threads():
        write_atomically(path, _content(run, suffix, what, note))


def _content(run: Run, suffix: str, what: str, note: str) -> bytes:
    if what in PICTURES:
        from engine.plots.figures import RUN_PICTURES, render

        drawing, size = RUN_PICTURES[what]
        return render(drawing(run), size, suffix)
    if what == "model":
        from engine.files.onnx_model import onnx_bytes

        return onnx_bytes(run.model())
    if what == "report":
        from engine.files.report import html_report

        return html_report(run, note).encode(errors="replace")
    if what == "script":
        return python_script(run.model()).encode()
    return (history_csv(run) if what == "history" else weights_csv(run)).encode(CSV_ENCODING)
