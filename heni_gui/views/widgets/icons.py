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
    "type": '<rect x="3" y="7" width="18" height="11" rx="2"/>'
    '<path d="M7 11h.1M10.3 11h.1M13.7 11h.1M17 11h.1M8 14.5h8"/>',
    "open": '<path d="M3.5 18V7a1.5 1.5 0 0 1 1.5-1.5h4l2 2.5h8a1.5 1.5 0 0 1 1.5 1.5V18z"/>',
    "paste": '<rect x="5.5" y="5.5" width="13" height="15" rx="2"/><path d="M9.5 3.5h5v4h-5z"/>',
    "digit": '<rect x="4" y="4" width="16" height="16" rx="2"/><path d="M9 8.5h6l-3.5 7.5"/>',
    "shirt": '<path d="M9 4.5a3 3 0 0 0 6 0l5.5 3-2 4-2-1v9h-9v-9l-2 1-2-4z"/>',
    "picture": '<rect x="3.5" y="5" width="17" height="14" rx="2"/>'
    '<path d="M4 16.5l5-5 4 4 2.5-2.5 4.5 4.5M15.5 9h.1"/>',
    "handwriting": '<path d="M4 15c3-9 6-11 6-7s-3 11 1 8 4-6 5-3 2 3 4 2"/>',
    "grow": '<path d="M14 5h5v5M19 5l-5.5 5.5M10 19H5v-5M5 19l5.5-5.5"/>',
    "shrink": '<path d="M13.5 5.5v5h5M19 5l-5.5 5.5M10.5 18.5v-5h-5M5 19l5.5-5.5"/>',
    "pin": '<path d="M9 4h6l-1 6 3.5 4h-11L10 10z" fill="currentColor"/><path d="M12 14v6"/>',
    "close": '<path d="M7 10l5 5 5-5"/>',
    "table": '<rect x="4" y="5" width="16" height="14" rx="2"/>'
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
