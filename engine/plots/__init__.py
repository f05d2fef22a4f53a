"""Drawings shared by the window, the exports and the command line."""
