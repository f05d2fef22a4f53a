"""A run on one self-contained page of HTML."""

from base64 import b64encode
from collections.abc import Iterable
from functools import partial
from html import escape

from engine.analysis.results import results
from engine.data.sources import kind_of, title_of
from engine.phrases import listed
from engine.plots.axes import Drawing
from engine.plots.figures import Size, graph_drawing, loss_drawing, main_drawing, render
from engine.plots.results import draw_results, results_in_words
from engine.settings import OPTIONS, TABLE_OPTIONS, Settings, as_text
from engine.training.diagnosis import diagnose
from engine.training.diagnosis.rules import FEWEST_UPDATES
from engine.training.metrics import evaluate, score_name
from engine.training.run import Run

ALWAYS_LISTED = ("hidden", "activation", "mode", "optimizer", "lr", "seed")
PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
body {{ font: 14px/1.45 system-ui, sans-serif; color: #1d2430; background: #fff;
       max-width: 900px; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }}
h1 {{ font-size: 1.6em; margin: 0 }}
h2 {{ font-size: 1em; margin: 1.3em 0 .3em; border-bottom: 1px solid #d9dde4 }}
p {{ margin: .3em 0 }}
img {{ width: 100% }}
th {{ text-align: left; font-weight: normal; color: #626c7c; padding-right: 1em;
     vertical-align: top; overflow-wrap: normal }}
.row {{ display: flex; gap: 1.6em }}
.row > * {{ flex: 1; min-width: 0 }}
.note {{ white-space: pre-wrap; background: #f1f3f6; padding: .7em 1em; border-radius: 8px }}
@media print {{ body {{ margin: 0; font-size: 11px }} }}
</style>
<h1>{title}</h1>
<p>{summary}</p>
{note}
<div class="row">
<section><h2>Data</h2>{data}</section>
<section><h2>Settings</h2>{settings}</section>
<section><h2>Scores</h2>{scores}</section>
</div>
<h2>Findings</h2>{findings}
<div class="row">
<section style="flex: 1.45"><h2>Network</h2>{network}</section>
<section><h2>Its answers</h2>{boundary}</section>
</div>
<div class="row">
<section><h2>Loss</h2>{loss}</section>
<section style="flex: 1.45"><h2>Results</h2>{results}</section>
</div>
</html>
"""


def _table(rows: Iterable[tuple[str, object]]) -> str:
    cells = (f"<tr><th>{escape(name)}<td>{escape(str(value))}" for name, value in rows)
    return f"<table>{''.join(cells)}</table>"


def _paragraphs(texts: Iterable[str]) -> str:
    return "".join(f"<p>{escape(text)}</p>" for text in texts if text)


def _picture(drawing: Drawing, size: Size, words: str) -> str:
    encoded = b64encode(render(drawing, size, "png")).decode()
    return f'<img alt="{words}" src="data:image/png;base64,{encoded}">'


def _settings(run: Run) -> str:
    """Those at the start that matter or are unusual, then each change in mid-run."""
    settings = run.checkpoints[0].settings
    kind = kind_of(run.setup.source)
    skipped = {
        *TABLE_OPTIONS,
        "epochs",
        *(name for name in OPTIONS if kind not in OPTIONS[name].data),
    }
    names = {*ALWAYS_LISTED, *settings.changes_from(Settings())} - skipped
    names |= {"batch_size"} if settings.mode == "minibatch" else set()
    rows = [
        (OPTIONS[name].label, as_text(name, value)) for name, value in settings if name in names
    ]
    rows += [("Start", "set by hand")] * run.set_by_hand
    return _table([*rows, *((f"At epoch {own.epoch:,.0f}", own.words) for own in run.changes)])


def html_report(run: Run, note: str = "") -> str:
    problem, data = run.problem, run.problem.data
    scores, found = evaluate(problem, run.network()), results(problem, run.network())
    figures = {
        "Training loss": scores.train_loss,
        "Test loss": scores.test_loss,
        f"Training {score_name(problem)}": scores.train_score,
        f"Test {score_name(problem)}": scores.test_score,
    }
    about_data = [
        (
            "Rows",
            ", ".join(f"{len(rows):,} {part}" for part, rows in problem.rows.items() if len(rows)),
        ),
        ("Inputs", listed([column.title for column in data.inputs], 10)),
        ("Target", listed([column.title for column in data.targets], 10)),
        ("Task", problem.target.task.option),
    ]
    findings = [finding.message for finding in diagnose(run)]
    judged = run.latest.updates >= FEWEST_UPDATES
    all_clear = "Nothing was found wrong." if judged else "There were too few updates to judge by."
    return PAGE.format(
        title=escape(run.name or f"A {run.architecture} network on {title_of(run.setup.source)}"),
        summary=escape(results_in_words(found)),
        note=f'<p class="note">{escape(note)}</p>' if note.strip() else "",
        data=_table(about_data),
        settings=_settings(run),
        scores=_table(
            [
                ("Epochs", f"{run.latest.epoch:,}"),
                *((k, f"{v:.4g}") for k, v in figures.items() if v is not None),
            ]
        ),
        findings=_paragraphs([*(findings or [run.stop_in_words() or all_clear]), *data.notes]),
        network=_picture(graph_drawing(run), (6.1, 3.6), "The network graph"),
        boundary=_picture(main_drawing(run), (4.2, 3.6), "The network's answers"),
        loss=_picture(loss_drawing(run), (4.2, 2.8), "The loss curve"),
        results=_picture(
            partial(draw_results, found=found), (6.1, 2.8), "Results, and the inputs that matter"
        ),
    )
