import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import engine
from engine import HeniNet

LINE = {"mode": "batch", "optimizer": "adam", "schedule": "cosine", "class_weight": "balanced"}


def uneven(classes, rows=300):
    random = np.random.default_rng(classes)
    y = random.choice(classes, rows, p=np.array([10, 1, 3][:classes]) / sum([10, 1, 3][:classes]))
    return random.normal(size=(rows, 2)) + y[:, None] * [1, -0.5], y


@pytest.mark.parametrize(("classes", "outputs"), [(2, 1), (2, 2), (3, 3)])
def test_a_balanced_line_is_scikit_learns(classes, outputs):
    x, y = uneven(classes)
    net = HeniNet([2, outputs], 0.1, 1500, **LINE).fit(x, y)
    expected = LogisticRegression(C=1e9, class_weight="balanced", tol=1e-10).fit(x, y)
    np.testing.assert_allclose(net.predict(x), expected.predict_proba(x)[:, -outputs:], atol=1e-4)


def test_each_yes_or_no_target_is_balanced_by_itself():
    x, y = uneven(3)
    targets = np.column_stack([y == 1, y > 0]).astype(int)
    both = HeniNet([2, 2], 0.1, 1500, **LINE).fit(x, targets).predict(x)
    for own, target in zip(both.T, targets.T, strict=True):
        expected = LogisticRegression(C=1e9, class_weight="balanced", tol=1e-10).fit(x, target)
        np.testing.assert_allclose(own, expected.predict_proba(x)[:, 1], atol=1e-4)


def test_the_loss_and_its_explanation_carry_the_weight():
    x, y = uneven(2)
    net = HeniNet([2, 3, 1], 0.01, 5, **LINE).fit(x, y)
    shares, weights = net.predict(x)[:, 0], len(y) / 2 / np.bincount(y)
    losses = -weights[y] * np.log(np.where(y, shares, 1 - shares))
    assert net.loss_hist[-1] == pytest.approx(losses.mean())
    row = y.argmax()
    assert net.explain(x[row], 1).update.loss == pytest.approx(losses[row])


def test_amounts_have_no_classes_to_weigh():
    with pytest.raises(ValueError, match="class_weight needs classes"):
        engine.train("wave", class_weight="balanced")
