"""What a trained network does: its results, its loss landscape, and its answers over a plane."""
