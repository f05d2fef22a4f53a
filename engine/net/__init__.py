"""The mathematics of a network, in numpy alone."""
