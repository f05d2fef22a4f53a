"""How much is done at once. All of it is tuned for speed, and no random draw depends on it."""

from engine.net.architecture import Architecture

MOST_ROWS, FEWEST_ROWS = 2048, 32
COST_AT_ONCE = 200_000_000  # some milliseconds, after which a pause can be heard
NUMBERS_IN_MEMORY = 4_000_000
MAP_NUMBERS, MAP_ROWS = 800_000, 16  # the second fills a processor's vector
SPAN_BATCHES = 256
SPAN_COST = 20_000_000
SPAN_NUMBERS = 100_000  # so that gathered rows are still in the cache when they are used
UPDATE_ROWS = 10  # an update takes about as long as this many rows


def rows_in_memory(architecture: Architecture) -> int:
    """The most rows whose pass takes only some tens of megabytes."""
    return max(2, NUMBERS_IN_MEMORY // architecture.signal_size)


def rows_at_once(architecture: Architecture) -> int:
    """For one pass: enough rows to be fast, and few enough to take milliseconds."""
    if architecture.convolutions.filters:  # maps are gone over many times, so they should stay near
        in_cache = MAP_ROWS * max(1, MAP_NUMBERS // architecture.signal_size // MAP_ROWS)
        return min(in_cache, rows_in_memory(architecture))
    in_time = max(FEWEST_ROWS, COST_AT_ONCE // architecture.cost)
    return min(MOST_ROWS, in_time, rows_in_memory(architecture))


def batches_at_once(architecture: Architecture, batch_rows: int) -> int:
    """How many batches are gathered, and trained on, between two looks at the clock."""
    in_time = SPAN_COST // (architecture.cost * (batch_rows + UPDATE_ROWS))
    in_cache = SPAN_NUMBERS // (batch_rows * architecture.signal_size)
    return max(1, min(SPAN_BATCHES, in_time, in_cache))
