"""How often each recipe's fault is named and fixed, and how often a healthy run is nagged.

Run it from the top of the checkout: python -m tests.benchmarks.diagnosis_rates [SEEDS]
"""

import sys
from time import perf_counter

import numpy as np

from engine.data.sources import BUILT_IN
from engine.training.diagnosis import diagnose
from engine.training.metrics import evaluate, solved
from engine.training.run import Run
from engine.training.setup import Setup
from tests.recipes import RECIPES, moments

NAMED, FIXED, NAGGED = 0.9, 0.8, 0.05


def recipes_hold(seeds):
    print(f"{'Recipe, of ' + str(seeds) + ' seeds':40}{'named':>8}{'fixed':>8}")
    held = True
    for recipe in RECIPES:
        named, fixed = np.sum([recipe.outcome(seed) for seed in range(seeds)], axis=0)
        print(f"{recipe!s:40}{named:8}{fixed:8}", flush=True)
        held &= named >= NAMED * seeds and fixed >= FIXED * seeds
    return held


def presets_hold(seeds):
    print(f"\n{'Preset':24}{'solved':>8}{'at end':>8}{'ever':>8}{'slowest ms':>12}")
    healthy = nagged = 0
    for name in BUILT_IN:
        runs = (Run.begin(Setup(name, {"seed": seed})).train() for seed in range(seeds))
        said, times = [], [0]
        for run in runs:
            if solved(run.problem, evaluate(run.problem, run.network())):
                said.append([])
                for moment in moments(run):
                    start = perf_counter()
                    said[-1].append(bool(diagnose(moment)))
                    times.append(perf_counter() - start)
        at_end, ever = sum(each[-1] for each in said), sum(map(any, said))
        print(f"{name:24}{len(said):8}{at_end:8}{ever:8}{1000 * max(times):12.0f}", flush=True)
        healthy, nagged = healthy + len(said), nagged + ever
    print(f"\n{nagged} of {healthy} solved runs got a finding at some moment.")
    return nagged <= NAGGED * healthy


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 20
    sys.exit(0 if all([recipes_hold(count), presets_hold(count)]) else 1)
