"""The inputs that a date gives a network.

Exported scripts carry a copy of this module, so it imports only from numpy.
"""

import numpy as np

DAY = 86_400  # seconds
YEAR = 365.25 * DAY
CYCLES = {"month": 12, "weekday": 7, "hour": 24}  # each has an input for every value


def calendar_inputs(seconds: np.ndarray, parts: tuple[str, ...]) -> np.ndarray:
    """(rows, inputs). The part "year" is one number, which rises steadily."""
    whole = seconds.astype(np.int64)
    counts = {
        "month": whole.astype("datetime64[s]").astype("datetime64[M]").astype(np.int64),
        "weekday": whole // DAY + 3,  # 1970 began on a Thursday
        "hour": whole // 3600,
    }
    return np.column_stack(
        [
            np.eye(CYCLES[part])[counts[part] % CYCLES[part]]
            if part in CYCLES
            else 1970 + seconds / YEAR
            for part in parts
        ]
    )
