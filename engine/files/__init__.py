"""The .heni file: its schema, saving, loading, and the upgrade of older formats."""
