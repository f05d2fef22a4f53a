"""One widget a file. A view announces intent to a model, and redraws from what it holds."""
