"""The mathematics of a network, in numpy alone.

In reading order: steps, layers/, activations, architecture, network, passes, losses,
optimizers, initializers.
"""
