"""The workspace, and the state that each feature adds to it: signals, and no widgets."""
