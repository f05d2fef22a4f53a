"""The window's icons: strokes on a 24-unit square, in any colour."""

from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

SHAPES = {
    "train": '<path d="M8 5l11 7-11 7z" fill="currentColor"/>',
    "pause": '<path d="M7 5h3v14H7zM14 5h3v14h-3z" fill="currentColor"/>',
    "step": '<path d="M6 6l9 6-9 6zM18.5 6v12"/>',
    "reset": '<path d="M5.2 13.5a7 7 0 1 0 1.6-6.2L4.5 9.5M4.5 4.5v5h5"/>',
    "new_start": '<rect x="4" y="4" width="16" height="16" rx="3.5"/>'
    '<path d="M8.6 8.6h.1M15.4 8.6h-.1M12 12h.1M8.6 15.4h.1M15.4 15.4h-.1" '
    'stroke-width="2.6"/>',
    "draw": '<path d="M5 19l1-4.5L16 4.5 19.5 8 9.5 18zM13.5 7l3.5 3.5"/>',
    "type": '<rect x="4" y="5" width="16" height="14" rx="2"/>'
    '<path d="M4 10h16M4 14.5h16M14 5v14"/>',
    "plus": '<path d="M12 6v12M6 12h12"/>',
    "minus": '<path d="M6 12h12"/>',
}


@lru_cache(maxsize=64)
def icon(name: str, colour: str) -> QIcon:
    drawing = (
        f'<svg viewBox="0 0 24 24" fill="none" stroke="{colour}" color="{colour}" '
        f'stroke-width="1.9" stroke-linecap="round" stroke-linejoin="round">{SHAPES[name]}</svg>'
    )
    picture = QPixmap(72, 72)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        QSvgRenderer(drawing.encode()).render(painter)
    return QIcon(picture)
