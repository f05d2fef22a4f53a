"""Times `fit` beside scikit-learn's MLP, and PyTorch where it is installed, on the same work."""

import warnings
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import pairwise
from time import perf_counter

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

import engine
from engine.training.setup import Setup
from engine.training.stack import Stack

REPEATS = 5


@dataclass
class Work:
    name: str
    layers: list[int]
    rows: int
    batch: int
    epochs: int
    activation: str = "tanh"
    optimizer: str = "sgd"
    precision: str = "float64"
    lr: float = 0.03

    def data(self):
        if self.rows == 4:
            gate = engine.dataset("xor")
            return gate.x, gate.y[:, 0].astype(int)
        random = np.random.default_rng(0)
        x = random.normal(size=(self.rows, self.layers[0])).astype(self.precision)
        teacher = np.sin(x @ random.normal(size=(self.layers[0], max(2, self.layers[-1]))))
        return x, teacher.argmax(axis=1)

    @property
    def options(self):
        names = ("activation", "optimizer", "precision", "lr", "epochs")
        return {"batch_size": self.batch, "scale": False} | {n: getattr(self, n) for n in names}


ADAM = {"activation": "relu", "optimizer": "adam", "precision": "float32", "lr": 0.001}
SMALL = Work("2-4-2-1, 250 rows, batch 10", [2, 4, 2, 1], 250, 10, 200)
WORK = [
    Work("2-4-1, XOR, stochastic", [2, 4, 1], 4, 1, 1000),
    SMALL,
    Work("7 inputs, six layers of 8, batch 10", [7, *[8] * 6, 1], 250, 10, 100),
    Work("2-64-64-1, Adam, batch 32, float32", [2, 64, 64, 1], 1024, 32, 100, **ADAM),
    Work("784-128-10, Adam, batch 128, float32", [784, 128, 10], 6400, 128, 15, **ADAM),
]


def heni(work, x, y):
    engine.HeniNet(work.layers, **work.options).fit(x, y)


def heni_seeds(work, x, y):
    options = work.options | {"hidden": work.layers[1:-1], "test_share": 0}
    setup = Setup(engine.data.dataset.from_arrays(x, y), options)
    Stack(setup.prepare(), setup.settings, tuple(range(100))).train(work.epochs)


def scikit_learn(work, x, y):
    MLPClassifier(
        work.layers[1:-1],
        work.activation,
        solver=work.optimizer,
        alpha=0,
        batch_size=work.batch,
        learning_rate_init=work.lr,
        max_iter=work.epochs,
        momentum=0,
        nesterovs_momentum=False,
        n_iter_no_change=work.epochs,
        random_state=0,
    ).fit(x, y)


def pytorch(work, x, y):
    import torch
    from torch import nn

    bend = {"tanh": nn.Tanh, "relu": nn.ReLU}[work.activation]
    layers = [part for sizes in pairwise(work.layers) for part in (nn.Linear(*sizes), bend())]
    x, y = torch.from_numpy(x), torch.from_numpy(y)
    network = nn.Sequential(*layers[:-1]).to(x.dtype)
    loss = nn.CrossEntropyLoss()
    if work.layers[-1] == 1:
        loss, y = nn.BCEWithLogitsLoss(), y[:, None].to(x.dtype)
    rule = {"sgd": torch.optim.SGD, "adam": torch.optim.Adam}[work.optimizer]
    optimizer = rule(network.parameters(), lr=work.lr)
    for _ in range(work.epochs):
        for rows in torch.randperm(len(x)).split(work.batch):
            optimizer.zero_grad()
            loss(network(x[rows]), y[rows]).backward()
            optimizer.step()


def best_seconds(fit, work):
    x, y = work.data()
    times = []
    for _ in range(REPEATS):
        start = perf_counter()
        fit(work, x, y)
        times.append(perf_counter() - start)
    return min(times)


def main():
    warnings.simplefilter("ignore", ConvergenceWarning)
    rivals = {"scikit-learn": scikit_learn} | ({"PyTorch": pytorch} if find_spec("torch") else {})
    print(f"Microseconds per update, best of {REPEATS}\n")
    print(f"{'':40}{'Heni':>8}" + "".join(f"{name:>22}" for name in rivals))
    rows = [(work.name, work, heni, 1) for work in WORK]
    for name, work, fit, networks in [*rows, ("100 seeds of 2-4-2-1", SMALL, heni_seeds, 100)]:
        per_update = 1e6 / (work.epochs * -(-work.rows // work.batch))
        own = best_seconds(fit, work)
        line = f"{name:40}{own * per_update:8.1f}"
        for rival in rivals.values():
            theirs = best_seconds(rival, work) * networks  # they train one seed after another
            line += f"{theirs * per_update:14.1f}{theirs / own:7.1f}x"
        print(line, flush=True)


if __name__ == "__main__":
    main()
