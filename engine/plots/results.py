"""A run's results: the confusion matrix or predicted against actual, and what matters."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from engine.analysis.results import Amounts, Confusion, Results
from engine.arrays import spaced
from engine.plots.axes import dress, panels, plain, remark, rounded
from engine.plots.comparisons import blues
from engine.plots.palette import POSITIVE, Theme, line_colour
from engine.training.parts import PARTS

MOST_INPUTS = 9
MOST_LABELLED_CLASSES = 14


def results_in_words(found: Results) -> str:
    if found.score is None or found.baseline is None:
        return "The target does not vary, so there is no score."
    rows = f"{len(found.rows):,} {PARTS[found.part]} rows"
    if found.amounts:
        errors = ", ".join(rounded(error, 4) for error in found.amounts.mean_errors)
        return (
            f"R² {found.score:z.3f} on {rows}, off by {errors} on average. "
            f"Always guessing the mean ({found.baseline_answer}) scores {found.baseline:z.3f}."
        )
    return (
        f"Accuracy {found.score:.1%} on {rows}. "
        f"Always guessing {found.baseline_answer} scores {found.baseline:.1%}."
    ) + f" Ties do not count as right: {found.ties:,} here." * bool(found.ties)


def draw_results(figure: Figure, theme: Theme, found: Results) -> None:
    answers, inputs = panels(figure, 2, width_ratios=[5, 4])
    if found.confusion:
        _draw_confusion(answers, theme, found.confusion)
    elif found.amounts:
        _draw_amounts(answers, theme, found.amounts)
    if not found.importances:
        remark(inputs, theme, "No score to rank the inputs by")
        return
    shown = found.importances[:MOST_INPUTS][::-1]
    dress(inputs, theme, "Inputs that matter", f"{found.score_name} lost if shuffled")
    inputs.barh(range(len(shown)), [own.drop for own in shown], 0.62, color=POSITIVE)
    inputs.set_yticks(range(len(shown)), [plain(own.name, 16) for own in shown])
    inputs.locator_params("x", nbins=3)
    inputs.set_ylim(min(len(shown) - 4, 0) - 0.6, len(shown) - 0.4)


def _draw_confusion(axes: Axes, theme: Theme, confusion: Confusion) -> None:
    counts, size = confusion.counts, len(confusion.labels)
    dress(axes, theme, "Confusion matrix", "Predicted", "Actual").spines[:].set_visible(False)
    axes.imshow(counts, cmap=blues(theme), vmin=0, aspect="auto")
    if size > MOST_LABELLED_CLASSES:
        axes.set(xticks=[], yticks=[])
        return
    axes.set_xticks(range(size), [plain(label, max(3, 28 // size)) for label in confusion.labels])
    axes.set_yticks(range(size), [plain(label, 12) for label in confusion.labels])
    for actual, predicted in np.argwhere(counts):
        count = counts[actual, predicted]
        colour = "white" if count > 0.6 * counts.max() else theme.text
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
    actual, predicted = spaced(amounts.actual, 2000), spaced(amounts.predicted, 2000)
    for index in range(actual.shape[1]):
        style = {"ms": 3.5, "mew": 0, "alpha": 0.5 if len(actual) > 50 else 1}
        axes.plot(actual[:, index], predicted[:, index], "o", color=line_colour(index), **style)  # type: ignore[arg-type]
    axes.axline((actual.min(), actual.min()), slope=1, color=theme.muted, linewidth=1)
