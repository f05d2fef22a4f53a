"""From a setup to a run: the problem, its batches, the trainer, and what the trainer hands out."""
