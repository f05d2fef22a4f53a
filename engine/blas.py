"""How many threads numpy's matrix products get.

Those threads spin as they wait for each other. That gains little on a small network, and where
other programs want the same cores it makes any network many times slower.
"""

from functools import cache
from threading import Lock
from time import perf_counter, process_time
from typing import Any, ClassVar

WORTH_THREADS = 50_000  # multiplications for one row
WATCH_SECONDS = 0.25
CORE_SLACK = 0.3  # of a core: getting this much less than a whole one still counts as one


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


class Threads:
    """Work inside this gets one thread or, if a row `cost`s enough, as many as were allowed before.

    The setting belongs to the whole process, so while several are open the largest wish counts.
    """

    _open: ClassVar[list["Threads"]] = []
    _lock = Lock()
    _allowed = _in_use = 1

    def __init__(self, cost: int = 0, spare_cores: int = 0) -> None:
        """`spare_cores` are left to other work, for as long as this is open."""
        self._cost, self._spare = cost, spare_cores
        self._wish = 1
        self._clocks = perf_counter(), process_time()

    def __enter__(self) -> "Threads":
        with self._lock:
            if not self._open:
                counts = (library.num_threads for library in _libraries().lib_controllers)
                Threads._allowed = Threads._in_use = max(counts, default=1)
            self._open.append(self)
            if self._cost >= WORTH_THREADS:
                self._wish = max(1, self._allowed - max(own._spare for own in self._open))
            self._apply()
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._open.remove(self)
            self._apply()

    def give_way(self) -> None:
        """Call this often. It gives up the threads that have had no core to run on."""
        if self._wish == 1 or perf_counter() < self._clocks[0] + WATCH_SECONDS:
            return
        (wall, cpu), self._clocks = self._clocks, (perf_counter(), process_time())
        cores = (self._clocks[1] - cpu) / (self._clocks[0] - wall)
        with self._lock:
            self._wish = max(1, min(self._wish, int(cores + CORE_SLACK)))
            self._apply()

    def _apply(self) -> None:
        count = max((own._wish for own in self._open), default=self._allowed)
        if count != self._in_use:
            Threads._in_use = count
            for library in _libraries().lib_controllers:
                library.set_num_threads(count)
