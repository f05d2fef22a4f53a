"""Everything that a run can be exported as. Heavy libraries load only when they are needed."""

from collections.abc import Iterator
from itertools import pairwise
from os import PathLike
from pathlib import Path

import numpy as np

from engine.blas import Threads
from engine.data.sources import path_of
from engine.disk import WouldReplace, check_destination, write_atomically
from engine.files.exports.csv_text import CSV_ENCODING, csv_text
from engine.files.exports.script import SIGNATURE, python_script
from engine.files.work import Work
from engine.net.layers.convolution import Convolution
from engine.plots import PICTURE_FORMATS
from engine.training.names import dense_input_name, neuron_name
from engine.training.run import Run

HISTORY_HEADER, WEIGHTS_HEADER = ("epoch", "updates", "seconds"), ("layer", "from", "to", "value")
PICTURES = ("summary", "loss", "boundary", "network")
OF_ANSWERS = ("script", "model", "report")  # these would pass random weights off as a result
# What each suffix can hold. The first is the default.
CONTENTS = {
    "py": ("script",),
    "onnx": ("model",),
    "csv": ("history", "weights"),
    "html": ("report",),
    **dict.fromkeys(PICTURE_FORMATS, PICTURES),
}


def history_csv(run: Run) -> str:
    parts = run.problem.open_parts
    counts = [run.curve[name].astype(int).tolist() for name in ("epoch", "updates")]
    numbers = [run.curve[name].tolist() for name in ("seconds", *parts)]
    header = [*HISTORY_HEADER, *(f"{part}_loss" for part in parts)]
    return csv_text(header, zip(*counts, *numbers, strict=True))


def weights_csv(run: Run) -> str:
    """A row for each weight and bias, with any scaling folded in."""
    columns = len(run.architecture.dense.sizes)
    names = [
        [neuron_name(run.problem, columns, column, place) for place in range(size * bool(column))]
        for column, size in enumerate(run.architecture.dense.sizes)
    ]

    architecture, names[0] = run.architecture, list(run.problem.inputs.names)
    ends = []
    for own, x in zip(architecture.layers, architecture.dims, strict=False):
        if isinstance(own, Convolution):
            places = np.ndindex(own.kernel, own.kernel, x[0])
            sources = [f"channel {c + 1} ({u + 1}, {v + 1})" for u, v, c in places]
            ends.append((sources, [f"filter {number + 1}" for number in range(own.filters)]))
    if ends:
        cells = range(architecture.dense.sizes[0])
        names[0] = [dense_input_name(run.problem, architecture, place) for place in cells]
    ends += pairwise(names)

    def rows() -> Iterator[tuple[object, ...]]:
        matrices = (W for W in run.model().folded().arrays if W.size)
        for layer, (matrix, (sources, targets)) in enumerate(zip(matrices, ends, strict=True)):
            for source, values in zip([*sources, "bias"], matrix.tolist(), strict=True):
                for target, value in zip(targets, values, strict=True):
                    yield layer + 1, source, target, value

    return csv_text(WEIGHTS_HEADER, rows())


def _check_replaces_only_an_export(path: Path, suffix: str) -> None:
    """A table or a program of the user's own has the same suffix as an export."""
    if suffix in ("csv", "py") and path.is_file():
        with path.open(encoding=CSV_ENCODING, errors="replace") as file:
            line = file.readline(1000)
        headers = tuple(map(",".join, (HISTORY_HEADER, WEIGHTS_HEADER)))
        if line and not (line.startswith(headers) or line.rstrip().endswith(SIGNATURE)):
            what = "a table" if suffix == "csv" else "a program"
            raise WouldReplace(f"{path} holds {what}, which the export would replace.")


def export(
    run: Run,
    path: str | PathLike[str],
    what: str | None = None,
    work: Work | None = None,
    overwrite: bool = False,
) -> None:
    """The name's suffix chooses the format, and `what` the content where there is a choice.

    A report takes its note, the other runs and the looks at test scores from `work`.
    """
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
    if what in OF_ANSWERS:
        run.check_has_answers()
    check_destination(path, path_of(run.setup.source))
    if not overwrite:
        _check_replaces_only_an_export(Path(path), suffix)
    with Threads():
        write_atomically(path, _content(run, suffix, what, work or Work.of(run)))


def _content(run: Run, suffix: str, what: str, work: Work) -> bytes:
    if what in PICTURES:
        from engine.plots.figures import RUN_PICTURES, render

        drawing, size = RUN_PICTURES[what]
        return render(drawing(run), size, suffix)
    if what == "model":
        from engine.files.exports.onnx_model import onnx_bytes

        return onnx_bytes(run.model(), run.problem)
    if what == "report":
        from engine.files.exports.report import html_report

        return html_report(run, work).encode(errors="replace")
    if what == "script":
        return python_script(run.model(), run.problem).encode()
    return (history_csv(run) if what == "history" else weights_csv(run)).encode(CSV_ENCODING)
