"""Times `fit` on pictures beside PyTorch, where it is installed, on the same work."""

import sys
from dataclasses import dataclass
from importlib.util import find_spec
from time import perf_counter

import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

import engine

REPEATS, CLASSES, RATE = 5, 10, 0.001


@dataclass
class Work:
    shape: tuple[int, int, int]
    filters: tuple[int, ...]
    kernel: int
    batch: int
    rows: int
    epochs: int

    def __str__(self):
        colour = " colour" * (self.shape[2] > 1)
        filters = " and ".join(map(str, self.filters))
        return f"{self.shape[1]} × {self.shape[0]}{colour}, {filters}, {self.kernel}, {self.batch}"


WORK = [
    Work((8, 8, 1), (8,), 3, 32, 1280, 30),
    Work((28, 28, 1), (8, 16), 5, 32, 3520, 5),
    Work((32, 32, 3), (16, 32), 3, 32, 3520, 2),
    Work((28, 28, 1), (32, 64), 3, 128, 3584, 2),
]


def heni(work, x, y):
    options = {"activation": "relu", "optimizer": "adam", "batch_size": work.batch, "scale": False}
    layers, shape = [work.shape, CLASSES], {"conv": work.filters, "kernel": work.kernel}
    engine.HeniNet(layers, RATE, work.epochs, **shape, **options).fit(x, y)


def pytorch(work, x, y, channels_last=False):
    import torch
    from torch import nn

    layout = torch.channels_last if channels_last else torch.contiguous_format
    x, y = (
        torch.from_numpy(x).permute(0, 3, 1, 2).contiguous(memory_format=layout),
        torch.from_numpy(y),
    )
    layers, channels = [], work.shape[2]
    for filters in work.filters:
        layers += [nn.Conv2d(channels, filters, work.kernel), nn.ReLU(), nn.MaxPool2d(2)]
        channels = filters
    maps = nn.Sequential(*layers, nn.Flatten())
    network = nn.Sequential(maps, nn.Linear(maps(x[:1]).shape[1], CLASSES)).to(memory_format=layout)
    loss, optimizer = nn.CrossEntropyLoss(), torch.optim.Adam(network.parameters(), lr=RATE)
    for _ in range(work.epochs):
        for rows in torch.randperm(len(x)).split(work.batch):
            optimizer.zero_grad()
            loss(network(x[rows]), y[rows]).backward()
            optimizer.step()


def milliseconds(fits, work):
    """For an update. They take turns, so that a busy spell hits all alike."""
    random = np.random.default_rng(0)
    x = random.random((work.rows, *work.shape), np.float32)
    y, times = random.integers(CLASSES, size=work.rows), np.empty((REPEATS, len(fits)))
    for repeat, place in np.ndindex(times.shape):
        start = perf_counter()
        fits[place](work, x, y)
        times[repeat, place] = perf_counter() - start
    return 1000 * times.min(axis=0) / (work.epochs * work.rows / work.batch)


def main():
    print("numpy's matrix kernels:", threadpool_info()[0].get("architecture"))
    fits = [heni]
    if find_spec("torch"):
        import torch

        fits += [pytorch, lambda *work: pytorch(*work, channels_last=True)]
    for threads in map(int, sys.argv[1:] or "12"):
        print(f"\nMilliseconds per update with {threads} of the cores, best of {REPEATS}")
        print(
            f"{'Picture, filters, kernel, batch':36}{'Heni':>8}{'PyTorch':>18}{'channels last':>18}"
        )
        if fits[1:]:
            torch.set_num_threads(threads)
        with threadpool_limits(threads, "blas"):
            for work in WORK:
                own, *theirs = milliseconds(fits, work)
                rivals = "".join(f"{each:11.2f}{each / own:6.1f}x" for each in theirs)
                print(f"{work!s:36}{own:8.3f}{rivals}", flush=True)


if __name__ == "__main__":
    main()
