import numpy as np
import onnxruntime
import pytest
from sklearn.metrics import r2_score

import engine
from engine import HeniNet

OPTIONS = {"optimizer": "adam", "epochs": 40, "test_share": 0.25, "task": "regression"}


def counts(unit=1.0):
    random = np.random.default_rng(3)
    x = random.normal(size=(300, 2))
    return x, unit * random.poisson(np.exp(1 + 1.5 * x[:, 0]))


@pytest.mark.parametrize("unit", [1.0, 1e-4])
def test_counts_with_zeros_are_learnt_and_never_answered_below_zero(unit):
    x, y = counts(unit)
    plain = HeniNet([2, 1], **OPTIONS).fit(x, y)
    net = HeniNet([2, 8, 1], log_target=True, **OPTIONS).fit(x, y)
    assert y.min() == 0
    assert plain.predict(x).min() < 0 <= net.predict(x).min()
    test = net.run.problem.rows["test"]
    assert net.scores.test_score == pytest.approx(r2_score(y[test], net.predict(x[test])))
    assert net.scores.test_score > 0.8


def test_the_file_and_the_exports_answer_in_the_targets_units(tmp_path):
    (x, y), script = counts(0.01), {}
    net = HeniNet([2, 4, 1], log_target=True, **OPTIONS).fit(x, y)
    net.save(tmp_path / "a.heni")
    for name in ("a.py", "a.onnx"):
        net.export(tmp_path / name)
    exec((tmp_path / "a.py").read_text("utf-8"), script)
    session = onnxruntime.InferenceSession(tmp_path / "a.onnx")
    (by_onnx,) = session.run(None, {"input": x.astype(np.float32)})
    for answers in (HeniNet.load(tmp_path / "a.heni").predict(x), script["predict"](x), by_onnx):
        np.testing.assert_allclose(answers, net.predict(x), rtol=1e-4, atol=1e-7)


def test_negative_amounts_and_classes_are_refused_by_name():
    x, y = counts()
    y[6] = -2
    with pytest.raises(ValueError, match="no logarithm, and y is -2 in row 7"):
        HeniNet([2, 1], log_target=True, **OPTIONS).fit(x, y)
    with pytest.raises(ValueError, match="needs an amount"):
        engine.train("circle", log_target=True)
