"""What is wrong with a run: the rules, the evidence that they ask for, and the fixes they offer."""

from engine.training.diagnosis.rules import diagnose

__all__ = ["diagnose"]
