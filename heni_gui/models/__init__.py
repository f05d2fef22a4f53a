"""State that a feature brings with it, each with its own signals and no widgets."""
