"""Training a network on data, and understanding what happened."""
