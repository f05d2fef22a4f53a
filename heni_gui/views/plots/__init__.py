"""matplotlib in the window: live canvases, and drawings that do not move."""
