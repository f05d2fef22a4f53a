"""Saving and copying any plot as a picture."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from engine.plots import PICTURE_FORMATS
from engine.plots.axes import Drawing
from engine.plots.figures import Size, render, save_picture
from heni_gui.models.bundle import Models
from heni_gui.views.widgets.dialogs import ask_where_to_save

Picture = tuple[Drawing, Size]
FILTERS = {form: f"{form.upper()} picture" for form in PICTURE_FORMATS}


def offer_picture(
    widget: QWidget, models: Models, name: str, picture: Callable[[], Picture | None]
) -> None:
    """Give a plot its right-click menu. Pictures are drawn afresh, on white, off this thread."""

    def save() -> None:
        made = picture()
        if made and (path := ask_where_to_save(widget, "Save Picture", name, FILTERS)):
            models.write(path, partial(save_picture, *made, path))

    def copy() -> None:
        if made := picture():
            models.queue.run(partial(render, *made, "png"), "Copied the picture.", _to_clipboard)

    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
    for verb, text, act in (("save", "Save Picture…", save), ("copy", "Copy Picture", copy)):
        action = QAction(text, widget)
        action.setObjectName(f"{verb}_{name}")
        action.triggered.connect(act)
        widget.addAction(action)


def _to_clipboard(png: bytes) -> None:
    QGuiApplication.clipboard().setImage(QImage.fromData(png))
