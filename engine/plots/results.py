"""A run's results: the confusion matrix or predicted against actual, and what matters."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from engine.analysis.results import Amounts, Confusion, Ranking, Results
from engine.arrays import Array, spaced
from engine.phrases import quoted
from engine.plots.axes import dress, panels, plain, remark
from engine.plots.comparisons import blues
from engine.plots.palette import NEGATIVE, POSITIVE, Theme, line_colour, shorten
from engine.training.metrics import lead_name
from engine.training.parts import PARTS

MOST_INPUTS = 9
MOST_LABELLED_CLASSES = 14


def views_of(found: Results) -> dict[str, str]:
    """What can be drawn beside the confusion matrix, or beside predicted against actual."""
    views = {} if found.assessment.problem.data.picture else {"inputs": "Inputs that matter"}
    if found.ranking:
        views |= {"roc": "ROC curve", "precision": "Precision and recall"}
    return views | ({"residuals": "Residuals"} if found.amounts else {})


def draw_results(figure: Figure, theme: Theme, found: Results, view: str = "inputs") -> None:
    has_view = view in views_of(found)
    ratios = [5, 4] if has_view and view == "inputs" else None
    answers, *beside = panels(figure, 1 + has_view, width_ratios=ratios)
    if found.confusion:
        _draw_confusion(answers, theme, found.confusion, PARTS[found.assessment.part])
    elif found.amounts:
        _draw_amounts(answers, theme, found.amounts)
    for axes in beside:
        _draw_view(axes, theme, found, view)


def draw_other_views(figure: Figure, theme: Theme, found: Results) -> None:
    views = [own for own in views_of(found) if own != "inputs"]
    for axes, view in zip(panels(figure, len(views)), views, strict=True):
        _draw_view(axes, theme, found, view)


def _draw_view(axes: Axes, theme: Theme, found: Results, view: str) -> None:
    if found.ranking and view in ("roc", "precision"):
        _draw_curve(axes, theme, found.ranking, view)
    elif found.amounts and view == "residuals":
        _draw_residuals(axes, theme, found.amounts)
    elif found.importances:
        shown, lost = found.importances[:MOST_INPUTS][::-1], lead_name(found.assessment.problem)
        dress(
            axes,
            theme,
            "Inputs that matter",
            f"{lost.replace('balanced accuracy', 'score')} lost if shuffled",
        )
        axes.barh(range(len(shown)), [own.drop for own in shown], 0.62, color=POSITIVE)
        axes.set_yticks(range(len(shown)), [plain(own.name, 16) for own in shown])
        axes.locator_params("x", nbins=3)
        axes.set_ylim(min(len(shown) - 4, 0) - 0.6, len(shown) - 0.4)
    else:
        remark(axes, theme, "No score to rank the inputs by")


def _draw_curve(axes: Axes, theme: Theme, ranking: Ranking, view: str) -> None:
    """The dot is where the network's answers lie, and the dotted line is guessing."""
    from sklearn import metrics

    actual, said, name = ranking.actual, ranking.said, quoted(shorten(ranking.name, 12))
    found = said[actual].mean()
    if view == "roc":
        across, up, _ = metrics.roc_curve(actual, ranking.shares)
        title = f"ROC, area {metrics.roc_auc_score(actual, ranking.shares):.2f}"
        dress(axes, theme, title, "False alarms", f"Recall of {name}")
        point, guessing, style = (said[~actual].mean(), found), [0, 1], "default"
    else:
        up, across, _ = metrics.precision_recall_curve(actual, ranking.shares)
        title = f"Mean precision {metrics.average_precision_score(actual, ranking.shares):.2f}"
        dress(axes, theme, title, f"Recall of {name}", "Precision")
        point = found, actual[said].mean() if said.any() else 1.0
        guessing, style = [actual.mean()] * 2, "steps-post"
    axes.plot([0, 1], guessing, ":", color=theme.muted, linewidth=1)
    axes.plot(across, up, color=POSITIVE, linewidth=1.6, drawstyle=style)
    axes.plot(*point, "o", color=NEGATIVE, mec=theme.card, ms=8, clip_on=False)
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_ticks([0, 0.5, 1], ["0%", "50%", "100%"])


def _draw_confusion(axes: Axes, theme: Theme, confusion: Confusion, part: str) -> None:
    counts, size = confusion.counts, len(confusion.labels)
    dress(axes, theme, "Confusion matrix", f"Predicted, in {part} rows", "Actual").spines[
        :
    ].set_visible(False)
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1)  # so that a rare class shows too
    axes.imshow(shares, cmap=blues(theme), vmin=0, vmax=1, aspect="auto")
    if size > MOST_LABELLED_CLASSES:
        axes.set(xticks=[], yticks=[])
        return
    axes.set_xticks(range(size), [plain(label, max(3, 28 // size)) for label in confusion.labels])
    axes.set_yticks(range(size), [plain(label, 12) for label in confusion.labels])
    for actual, predicted in np.argwhere(counts):
        count = counts[actual, predicted]
        colour = "white" if shares[actual, predicted] > 0.6 else theme.text
        axes.text(
            predicted,
            actual,
            str(count),
            ha="center",
            va="center",
            color=colour,
            size=theme.font_size - 1,
        )


def _draw_amounts(axes: Axes, theme: Theme, amounts: Amounts) -> None:
    name = amounts.names[0] if len(amounts.names) == 1 else ""
    dress(axes, theme, "Predicted against actual", f"Actual {name}", "Predicted")
    _draw_dots(axes, amounts.actual, amounts.predicted)
    axes.axline((amounts.actual.min(),) * 2, slope=1, color=theme.muted, linewidth=1)


def _draw_residuals(axes: Axes, theme: Theme, amounts: Amounts) -> None:
    dress(axes, theme, "Residuals", "Predicted", "Actual − predicted")
    _draw_dots(axes, amounts.predicted, amounts.actual - amounts.predicted)
    axes.axhline(0, color=theme.muted, linewidth=1)


def _draw_dots(axes: Axes, across: Array, up: Array) -> None:
    """A colour for each target."""
    for index, pair in enumerate(zip(spaced(across, 2000).T, spaced(up, 2000).T, strict=True)):
        axes.plot(
            *pair, "o", color=line_colour(index), ms=3.5, mew=0, alpha=0.5 if len(up) > 50 else 1
        )
