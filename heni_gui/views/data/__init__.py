"""Choosing, previewing, typing and drawing data."""
