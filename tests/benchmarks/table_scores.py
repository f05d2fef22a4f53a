"""The default network beside a linear fit on the same rows, over 20 splits of each table.

python -m tests.benchmarks.table_scores [TABLE=TARGET]...
"""

import sys
from time import perf_counter

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge

import engine

SPLITS = 20


def linear_score(problem):
    (x, _), (asked, _) = (problem.encoded(part, np.dtype(float)) for part in ("train", "test"))
    y, truth = (problem.data.y[problem.rows[part], 0] for part in ("train", "test"))
    model = LogisticRegression(max_iter=1000) if problem.target.classes else Ridge()
    return model.fit(x, y).score(asked, truth)


def main(tables):
    print(f"{'Table':28}{'network':>9}{'linear':>9}{'gain':>9}{'seconds':>9}")
    gains = []
    for table, target in (own.rsplit("=", 1) for own in tables):
        scores = []
        for seed in range(SPLITS):
            began = perf_counter()
            net = engine.train(table, target=target, data_seed=seed)
            seconds = perf_counter() - began
            scores.append((net.scores.test_score, linear_score(net.run.problem), seconds))
        own, line, seconds = np.mean(scores, axis=0)
        gains.append(own - line)
        print(f"{table[-27:]:28}{own:9.3f}{line:9.3f}{own - line:+9.3f}{seconds:9.2f}", flush=True)
    print(f"Mean gain {np.mean(gains):+.3f}; {sum(own < -0.03 for own in gains)} lie 0.03 below.")


if __name__ == "__main__":
    main(sys.argv[1:] or ["iris=species", "penguins=species", "digits=digit"])
