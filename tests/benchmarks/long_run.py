"""Trains in the window for a long time, and prints memory and frame rate as it goes.

python -m tests.benchmarks.long_run [DATA] [MINUTES]
"""

import os
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from PySide6.QtWidgets import QApplication

from heni_gui.app import Collector, open_window
from tests.benchmarks.window_speed import Frames, Stopwatch
from tests.driver import Driver, spin

REPORTS = 10


def megabytes():
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def main(data="xor", minutes="20"):
    application = QApplication([])
    user = Driver(open_window(application))
    Collector(application).watch(user.window)
    frames = Frames(user)
    user.data(data)
    user.type("epochs", 0)
    user.full_speed()
    print(f"Before training: {megabytes():.0f} MB")
    print(f"{'minutes':>8}{'epochs':>13}{'epochs/s':>10}{'frames/s':>10}{'MB':>6}{'stall ms':>10}")
    user.click("train_button")
    start = perf_counter()
    for _ in range(REPORTS):
        began, epoch, shown = perf_counter(), user.space.run.latest.epoch, frames.count
        stall = Stopwatch(20).during(lambda: spin(round(60_000 * float(minutes) / REPORTS)))
        seconds, reached = perf_counter() - began, user.space.run.latest.epoch
        passed = (perf_counter() - start) / 60
        rates = f"{(reached - epoch) / seconds:10.0f}{(frames.count - shown) / seconds:10.1f}"
        print(
            f"{passed:8.1f}{reached:13,}{rates}{megabytes():6.0f}{stall:10.0f}",
            flush=True,
        )
    user.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home}
        main(*sys.argv[1:])
