"""Lessons as files: their words, settings and goals. No Qt, so that commands can use them."""
