"""The network graph, and the controls that lie on it."""
