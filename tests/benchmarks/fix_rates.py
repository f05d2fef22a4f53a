"""How often a finding's fix helps, over random bad settings on real tables.

python -m tests.benchmarks.fix_rates [RUNS] [TABLE=TARGET]...

A fix is judged on the test rows, which the diagnosis never sees: it must raise the leading score
or, leaving that as it was, lower the loss.
"""

import sys
from collections import Counter
from random import Random

from engine.data.sources import find_source
from engine.training.diagnosis import diagnose
from engine.training.metrics import measure
from engine.training.run import Run
from engine.training.setup import Setup
from tests.recipes import fixed

BAD = {
    "lr": [1e-5, 1e-4, 1, 5],
    "optimizer": ["sgd", "momentum"],
    "hidden": ["none", "1", "2", "8x8x8x8x8x8", "100x100"],
    "activation": ["logistic", "linear", "relu", "sine"],
    "l1": [0, 0.3],
    "l2": [0, 0.5, 5],
    "dropout": [0.8],
    "init": ["zeros", "normal"],
    "init_scale": [0.001, 30],
    "epochs": [1, 3, 10],
    "mode": ["batch"],
    "scale": [False],
    "schedule": ["constant"],
}


def standing(run):
    found = measure(run.problem, run.network(), "test")
    return run.stop != "diverged", found.lead(run.problem), -found.loss


def main(runs, tables):
    random, offered, helped = Random(0), Counter(), Counter()
    sources = [(find_source(own.rsplit("=", 1)[0], {}), own.rsplit("=", 1)[1]) for own in tables]
    for seed in range(runs):
        source, target = random.choice(sources)
        names = random.sample(list(BAD), random.choice([1, 2, 3]))
        changes = {name: random.choice(BAD[name]) for name in names}
        run = Run.begin(Setup(source, {"target": target, "data_seed": seed, **changes})).train()
        for finding in [own for own in diagnose(run) if own.fix][:1]:
            offered[finding.kind] += 1
            helped[finding.kind] += standing(fixed(run, finding).train()) > standing(run)
    for kind, count in offered.most_common():
        print(f"{kind:26}{helped[kind]:5} of {count}")
    print(f"{helped.total()} of {offered.total()} fixes helped, in {runs} runs.")


if __name__ == "__main__":
    tables = sys.argv[2:] or ["iris=species", "penguins=species", "penguins=body_mass_g"]
    main(int(sys.argv[1]) if sys.argv[1:] else 200, tables)
