"""Heni's engine: small neural networks in numpy. It knows nothing of Qt."""

from engine.heninet import HeniNet, compare, dataset, sweep, train
from engine.training.run import Diverged

__all__ = ["Diverged", "HeniNet", "compare", "dataset", "sweep", "train"]
