"""The simple models that a network has to beat. scikit-learn is imported when one is asked for."""

import warnings
from math import isqrt
from typing import Any

import numpy as np

from engine.arrays import Array
from engine.data.task import Task
from engine.training.problem import Problem

BASELINES = {
    "constant": "a constant",
    "linear": "a linear model",
    "neighbours": "nearest neighbours",
    "forest": "a random forest",
}
NEIGHBOURS = 5
TREES, TREE_ROWS = 100, 3000
RIDGES = np.logspace(-3, 3, 7)


def _model(name: str, amounts: bool, rows: int, columns: int) -> Any:
    from sklearn import ensemble, linear_model, neighbors

    if name == "linear":
        return (
            linear_model.RidgeCV(RIDGES)
            if amounts
            else linear_model.LogisticRegression(max_iter=500)
        )
    if name == "neighbours":
        kind = neighbors.KNeighborsRegressor if amounts else neighbors.KNeighborsClassifier
        return kind(min(NEIGHBOURS, rows))
    forest = ensemble.RandomForestRegressor if amounts else ensemble.RandomForestClassifier
    tried = min((columns + 1) // 2, 2 * isqrt(columns)) if amounts else "sqrt"
    return forest(TREES, max_features=tried, max_samples=min(rows, TREE_ROWS), random_state=0)


def baseline_outputs(
    name: str, problem: Problem, class_weights: tuple[tuple[float, ...], ...]
) -> Array:
    """For the test rows, in a network's form. It learns from the inputs that a network gets."""
    if name == "constant":
        return problem.usual_outputs(problem.rows["test"])
    (x, y), (asked, _) = (problem.encoded(part, np.dtype(float)) for part in ("train", "test"))
    task = problem.target.task
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a rival that has not quite converged is still a rival
        if task is Task.AMOUNTS:
            model = _model(name, True, *x.shape).fit(x, y.squeeze(axis=1) if y.shape[1] == 1 else y)
            return np.asarray(model.predict(asked).reshape(len(asked), -1))
        outputs = []
        for index, classes in enumerate([y.argmax(axis=1)] if task.picks_one else y.T.astype(int)):
            shares = np.zeros((len(asked), y.shape[1] if task.picks_one else 2))
            seen = np.unique(classes)
            shares[:, seen] = (
                _model(name, False, *x.shape).fit(x, classes).predict_proba(asked)
                if seen[1:].size
                else 1
            )
            shares *= class_weights[index] if class_weights else 1
            outputs.append(
                (shares / shares.sum(axis=1, keepdims=True))[:, int(not task.picks_one) :]
            )
    return np.hstack(outputs)
