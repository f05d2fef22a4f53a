"""Building blocks that show no model of their own."""
