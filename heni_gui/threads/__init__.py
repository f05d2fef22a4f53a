"""Work off the GUI thread: the training worker, and jobs for everything else."""
