"""For data that is pictures: one picture's way, and the held-out ones with their answers."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from engine.analysis.journey import Journey, deciding_parts
from engine.analysis.verdicts import Verdicts
from engine.data.pictures.ground import in_bytes
from engine.plots.axes import inches, plain
from engine.plots.journey_layout import Box, JourneyLayout
from engine.plots.journey_sheet import Sheet, Words, packed, sheet_for
from engine.plots.palette import Theme, as_rgba, shorten

DOTS = 96  # to an inch, as on a screen
TILE, CAPTION, MARGIN = 58, 26, 10


def _page(figure: Figure) -> tuple[Axes, float, float]:
    axes, (width, height) = figure.add_axes((0, 0, 1, 1)), DOTS * inches(figure)
    axes.set(xlim=(0, width), ylim=(height, 0), autoscale_on=False)
    axes.set_axis_off()
    return axes, width, height


def _draw_sheet(axes: Axes, theme: Theme, sheet: Sheet) -> None:
    for (x, y, width, height), pixels in sheet.tiles:
        ends = (x, x + width, y + height, y)
        axes.imshow(as_rgba(pixels), extent=ends, aspect="auto", interpolation="nearest")
    for (x, y, width, height), colour in sheet.bars:
        axes.add_patch(Rectangle((x, y), width, height, color=colour, lw=0))
    for own in sheet.words:
        text = axes.text(own.x, own.y, plain(own.text, 80), ha=own.align, va="center")
        text.set(color=theme.text if own.is_strong else theme.muted, size=theme.font_size - 1)


def draw_journey(figure: Figure, theme: Theme, journey: Journey) -> None:
    axes, width, height = _page(figure)
    architecture = journey.network.architecture
    filters, _, pool, _ = architecture.convolutions
    layout = JourneyLayout(
        journey.pixels.shape[:2],
        filters,
        pool != "none",
        architecture.dense.sizes[1:-1],
        architecture.outputs,
        Box(MARGIN, MARGIN, width - 2 * MARGIN, height - 2 * MARGIN),
    )
    _draw_sheet(axes, theme, sheet_for(layout, journey, deciding_parts(journey), theme))


def draw_verdicts(figure: Figure, theme: Theme, verdicts: Verdicts) -> None:
    axes, width, height = _page(figure)
    data, sheet = verdicts.problem.data, Sheet()
    across, down = (
        int((width - MARGIN) // (TILE + MARGIN)),
        int((height - CAPTION) // (TILE + CAPTION)),
    )
    left = (width - across * (TILE + MARGIN) + MARGIN) / 2
    wide, high = np.array(data.shape[1::-1]) * TILE / max(data.shape[:2])
    for place, row in enumerate(verdicts.rows[: across * down]):
        x = left + place % across * (TILE + MARGIN) + TILE / 2
        y = CAPTION + place // across * (TILE + CAPTION)
        sheet.tiles.append((Box(x - wide / 2, y, wide, high), packed(in_bytes(data, data.x[row]))))
        said, actual = verdicts.caption(place)
        sheet.words.append(Words(x, y + high + 7, shorten(said, 11), is_strong=True))
        sheet.words += [Words(x, y + high + 18, f"is {shorten(actual, 9)}")] * bool(actual)
    sheet.words.append(Words(width / 2, CAPTION / 2, verdicts.in_words))
    _draw_sheet(axes, theme, sheet)
