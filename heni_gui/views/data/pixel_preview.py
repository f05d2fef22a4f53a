"""The first rows of a table of pixels, as pictures."""

import numpy as np

from engine.data.pictures.sets import WHITE, picture_set
from engine.data.tables.roles import Understanding
from engine.data.tables.table import Table
from heni_gui.models.appearance import Appearance
from heni_gui.views.widgets.picture_wall import Caption, PictureWall

SHOWN = 60


class PixelPreview(PictureWall):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__(appearance, "pixel_preview", "The first rows, as pictures")

    def show_table(self, table: Table, reading: Understanding) -> None:
        self.setVisible(bool(reading.picture))
        if not reading.picture:
            return
        columns = zip(table.columns, reading.columns, strict=True)
        values = np.nan_to_num(
            [own.numbers[:SHOWN] for own, role in columns if reading.is_pixel(role)]
        )
        shares = (values.T - values.min()) / (np.ptp(values) or 1)
        pictures = (WHITE * shares).astype(np.uint8).reshape(-1, *reading.picture, 1)
        rows, target = np.arange(len(pictures)), table.names.index(reading.targets[0])
        shown = picture_set(table.name, pictures, 0 * rows, [""])
        self.show_rows(shown, rows, lambda row: Caption(table.cell(row, target)))
