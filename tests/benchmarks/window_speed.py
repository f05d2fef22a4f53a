"""Times the real window: frames, the training rate that is left, stalls, start-up and idling."""

import os
import subprocess
import sys
import tempfile
from statistics import median
from time import perf_counter, process_time

import numpy as np
from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtWidgets import QApplication

from engine.training.run import Run
from engine.training.setup import Setup
from engine.training.trainer import Trainer
from heni_gui.app import Collector
from heni_gui.drawer import FOR_PICTURES, TABS
from heni_gui.views.network.journey_view import JourneyView
from tests.driver import Driver, spin

SECONDS = 4
PLAYGROUND = {"points": 500, "test_share": 0.5, "lr": 0.03, "epochs": None}
WORK = {
    "2-4-2-1": Setup("circle", {**PLAYGROUND, "hidden": "4x2"}),
    "7 features, six layers of 8": Setup(
        "circle",
        {**PLAYGROUND, "hidden": "8x8x8x8x8x8", "features": "x1,x2,x1^2,x2^2,x1x2,sin_x1,sin_x2"},
    ),
    "three-arm spiral": Setup("spiral3", {"epochs": None}),
    "penguins": Setup("penguins", {"epochs": None}),
    "mnist": Setup("mnist", {"epochs": None}),
}
OPENING = """
from PySide6.QtWidgets import QApplication
from heni_gui import cli

def until_painted(application):
    (window,) = (own for own in application.topLevelWidgets() if hasattr(own, "loss"))
    while {unfinished}:
        application.processEvents()
    os._exit(0)

QApplication.exec = until_painted
cli.main([])
"""
STARTS = {
    "importing PySide6, canvas": "import PySide6.QtWidgets, matplotlib.backends.backend_qtagg",
    "the window is painted": OPENING.format(unfinished="not window.network.graph.frames"),
    "so are both plots": OPENING.format(
        unfinished="window.loss.canvas.outdated or window.main_plot.canvas.outdated"
    ),
}


class Stopwatch:
    """The longest that the event loop goes unserved."""

    def __init__(self, milliseconds=1):
        self._timer = QTimer(interval=milliseconds, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    def _tick(self):
        now = perf_counter()
        self.longest, self._last = max(self.longest, now - self._last), now

    def during(self, act):
        self.longest, self._last = 0, perf_counter()
        self._timer.start()
        act()
        self._tick()
        self._timer.stop()
        return 1000 * self.longest


class Frames:
    """Counts the moments that reached the screen: new ones for which the main plot, or a picture's
    way, was painted."""

    def __init__(self, user):
        plot = user.window.main_plot
        self.count, self._canvases, self._painted = 0, (plot.canvas, plot.answers_canvas), 0
        self._window = user.window
        user.models.scene.changed.connect(self._note)
        user.models.spotlight.changed.connect(self._note)

    def _note(self):
        views = (*self._canvases, *self._window.network.findChildren(JourneyView))
        painted = sum(own.frames for own in views)
        self.count += painted > self._painted
        self._painted = painted


def engine_rate(setup):
    run = Run.begin(setup)
    trainer, end = Trainer(run.problem, run.latest), perf_counter() + SECONDS / 2
    trainer.train(interrupt=lambda: perf_counter() > end)
    return (trainer.epoch + trainer.checkpoint().row / trainer.rows) / (SECONDS / 2)


def epochs_done(user):
    run = user.space.run
    return run.latest.epoch + run.latest.row / len(run.problem.rows["train"])


def time_strokes(user):
    """From a move of the pen until the network has been painted with it."""
    user.panel("predict")
    pad, graph, waits = user.reach("pad"), user.reach("journey"), []
    user.mouse(pad, "ButtonPress", QPointF(40, 30))
    for step in range(40):
        began, before, frames = perf_counter(), user.models.spotlight.own, graph.frames
        user.mouse(pad, "Move", QPointF(40 + 2 * step, 30 + 3 * step))
        while user.models.spotlight.own is before or graph.frames == frames:
            QApplication.processEvents()
        waits.append(1000 * (perf_counter() - began))
        spin(10)
    user.window.drawer.open(None)
    print(f"A stroke shows after {np.median(waits):.0f} ms, at worst {max(waits):.0f}")


def time_training(user, frames, name, setup):
    user.space.edit("benchmark", setup)
    user.settle()
    alone = engine_rate(setup)
    user.full_speed()
    user.start_training()
    spin(500)
    began, first, shown = perf_counter(), epochs_done(user), frames.count
    spin(1000 * SECONDS)
    elapsed = perf_counter() - began
    rate, painted = (
        (epochs_done(user) - first) / elapsed,
        (frames.count - shown) / elapsed,
    )
    asked = perf_counter()
    user.click("train_button")
    user.wait(lambda: user.space.settled)
    pause = 1000 * (perf_counter() - asked)
    print(f"{name:30}{painted:10.1f}{rate:10,.4g}{rate / alone:8.0%}{pause:10.0f}", flush=True)


def time_scrubbing(user, frames):
    user.window.drawer.open(None)
    user.space.edit("benchmark", WORK["2-4-2-1"].but(epochs=500))
    user.train()
    canvas, began, shown = user.window.loss.canvas, perf_counter(), frames.count
    for epoch in range(500):
        user.drag(canvas, canvas.position_of(canvas.plot.axes, (epoch, 0.1)))
        QApplication.processEvents()
    print(f"Scrubbing: {(frames.count - shown) / (perf_counter() - began):.0f} frames a second")


def time_clicks(user):
    clicks = [
        click
        for name in ("spiral", "wave", "penguins", "digits", "mnist", "xor", "circle")
        for click in ("data_card", f"data_{name}")
    ]
    clicks += ["layer_0_plus", "hidden_plus", "train_button", "more", "regenerate", "train_button"]
    for tab, names in TABS.items():
        clicks.append(f"tab_{tab}")
        for name in (own for own in names[1:] if own not in FOR_PICTURES):
            clicks += [f"panel_{name}", *([f"start_{name}"] if name in ("race", "seeds") else [])]
    user.space.edit("benchmark", Setup())
    user.settle()
    stalls = {}
    for name in clicks:
        stall = Stopwatch().during(lambda n=name: (user.click(n), user.settle()))
        stalls[name] = max(stall, stalls.get(name, 0))
    worst = sorted(stalls, key=stalls.get, reverse=True)[:6]
    print("Longest stalls, ms:", ", ".join(f"{name} {stalls[name]:.0f}" for name in worst))
    switches = [
        Stopwatch().during(lambda s=scheme: (user.act(s), user.settle(), spin(200)))
        for scheme in ("dark", "light") * 5
    ]
    print(
        f"Switching colours: longest stall {median(switches):.0f} ms, at worst {max(switches):.0f}"
    )
    user.space.edit("benchmark", WORK["2-4-2-1"].but(epochs=500))
    user.panel("seeds")
    user.click("start_seeds")
    point = QPointF(0, 0)

    def hover():
        while user.models.seeds.job.busy:
            point.setX((point.x() + 7) % user.graph.width())
            user.mouse(user.graph, "Move", point + QPointF(0, user.graph.height() / 2), held=False)
            spin(16)

    print(f"While 100 seeds train: longest stall {Stopwatch().during(hover):.0f} ms")
    user.settle()


def time_start():
    for name, code in STARTS.items():
        times = []
        for _ in range(9):
            began = perf_counter()
            subprocess.run([sys.executable, "-c", f"import os\n{code}\nos._exit(0)"], check=True)
            times.append(perf_counter() - began)
        print(f"Start-up, {name}: {min(times):.2f} s")


def measure():
    application = QApplication([])
    user = Driver()
    Collector(application).watch(user.window)
    frames, scale = Frames(user), user.window.devicePixelRatio()
    print(
        f"\n{f'At {scale:.0%} scale':30}{'frames/s':>10}{'epochs/s':>10}{'kept':>8}{'pause ms':>10}"
    )
    for name, setup in WORK.items():
        time_training(user, frames, name, setup)
    time_strokes(user)
    time_scrubbing(user, frames)
    time_clicks(user)
    spin(2500)
    used = process_time()
    spin(2000)
    print(f"Idle: {(process_time() - used) / 2:.2%} of a core")
    user.close()


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home}
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed Heni has its bytecode
        for scale in ("1", "2"):
            command = [sys.executable, "-m", "tests.benchmarks.window_speed", "measure"]
            subprocess.run(command, env=os.environ | {"QT_SCALE_FACTOR": scale}, check=True)
        print()
        time_start()


if __name__ == "__main__":
    measure() if sys.argv[1:] == ["measure"] else main()
