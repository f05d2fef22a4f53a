import json

import numpy as np
import onnx
import pytest

import engine
from engine import HeniNet
from engine.analysis.plane import Plane
from engine.analysis.results import results
from engine.plots.colouring import Colouring
from engine.plots.palette import LIGHT, as_rgba

NOISY = {"noise": 0.6, "epochs": 20}


@pytest.mark.parametrize("output", ["logistic", "softmax"])
def test_it_moves_every_answer_and_no_weight(output, tmp_path):
    usual = engine.train("gaussians", output=output, **NOISY)
    net = engine.train("gaussians", output=output, threshold=0.1, **NOISY)
    assert np.array_equal(net.run.latest.parameters, usual.run.latest.parameters)
    problem, script = net.run.problem, {}
    x, test = problem.data.x, problem.rows["test"]
    expected = net.predict(x)[:, -1] > 0.1
    assert (expected != usual.predict(x, rnd=True)).any()
    usual.threshold = 0.1
    usual.save(tmp_path / "a.heni")
    for name in ("a.py", "a.onnx"):
        usual.export(tmp_path / name)
    exec((tmp_path / "a.py").read_text("utf-8"), script)
    for predict in (net.predict, HeniNet.load(tmp_path / "a.heni").predict, script["predict"]):
        assert np.array_equal(predict(x, rnd=True), expected)
    metadata = {own.key: own.value for own in onnx.load(tmp_path / "a.onnx").metadata_props}
    assert json.loads(metadata["threshold"]) == 0.1
    assert net.scores.test_score == np.mean(expected[test] == problem.data.y[test, 0])
    assert results(problem, net.run.network()).confusion.counts[:, 1].sum() == expected[test].sum()


@pytest.mark.parametrize("output", ["logistic", "softmax"])
def test_the_boundary_lies_at_the_threshold(output):
    run = engine.train("gaussians", output=output, threshold=0.1, **NOISY).run
    plane = Plane(run.problem.data, run.problem)
    outputs = plane.look(run.network()).outputs
    colours = as_rgba(Colouring(plane, LIGHT).answer(outputs, True, 64, 64)).astype(int)
    blue = colours[::-1, :, 2] > colours[::-1, :, 0]
    assert np.mean(blue == (outputs[-1] > 0.1)) > 0.97 > np.mean(blue == (outputs[-1] > 0.5))


@pytest.mark.parametrize("data", ["blobs", "wave"])
def test_it_needs_two_classes(data):
    with pytest.raises(ValueError, match="two classes"):
        engine.train(data, threshold=0.3)
