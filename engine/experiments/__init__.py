"""Several runs that answer one question: races and sweeps."""
