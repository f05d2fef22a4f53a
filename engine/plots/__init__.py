"""Drawings shared by the window, the exports and the command line."""

PICTURE_FORMATS = ("png", "svg", "pdf")
PICTURE_SUFFIXES = tuple(f".{form}" for form in PICTURE_FORMATS)
