"""95% intervals: how far a score measured on some rows may lie from the score on all their like."""

from math import sqrt

Interval = tuple[float, float]
Z = 1.959964


def wilson(share: float, count: float) -> Interval:
    """For a share of so many independent trials."""
    centre = share + Z * Z / (2 * count)
    reach = Z * sqrt(share * (1 - share) / count + (Z / count) ** 2 / 4)
    widened = 1 + Z * Z / count
    return max(0.0, (centre - reach) / widened), min(1.0, (centre + reach) / widened)
