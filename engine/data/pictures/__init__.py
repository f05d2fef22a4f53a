"""From files to pixels. Pillow is imported only by `pixels` and by those that import it."""
