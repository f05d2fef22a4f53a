"""What trains, counted over many seeds."""

import numpy as np
import pytest

from engine import HeniNet
from engine.data.dataset import from_arrays
from engine.data.synthetic import GATES, PATTERNS
from engine.settings import MODES
from engine.training.metrics import evaluate, solved
from engine.training.model import network_outputs
from engine.training.setup import Setup
from engine.training.stack import Stack
from tests.examples import XOR_X, XOR_Y


def many(setup, seeds):
    problem = setup.prepare()
    stack = Stack(problem, setup.settings, tuple(range(seeds)))
    stack.train(setup.settings.epochs)
    return problem, stack.members


def count_solved(setup, seeds=100):
    problem, members = many(setup, seeds)
    return solved(problem, evaluate(problem, members)).sum()


@pytest.mark.parametrize("mode", MODES)
def test_the_windows_defaults_solve_xor(mode):
    assert count_solved(Setup("xor", {"mode": mode})) >= 95


@pytest.mark.parametrize("mode", MODES)
def test_pythons_defaults_solve_xor(mode):
    settings = HeniNet([2, 4, 1], mode=mode).settings
    assert count_solved(Setup(from_arrays(XOR_X, XOR_Y), dict(settings))) >= 95


@pytest.mark.parametrize("name", GATES)
def test_every_gate_is_learnt(name):
    assert count_solved(Setup(name), 20) >= 19


def test_xnor_comes_within_three_thousandths():
    options = {"mode": "stochastic", "lr": 0.3, "init": "glorot", "epochs": 2500}
    problem, members = many(Setup("xnor", options), 100)
    x, y = problem.encoded("train", members.dtype)
    assert (np.abs(network_outputs(members, x) - y).max(axis=(1, 2)) < 0.003).sum() >= 90


@pytest.mark.parametrize("name", PATTERNS)
def test_each_preset_learns_its_data(name):
    problem, members = many(Setup(name), 20)
    assert problem.inputs.features is None
    needed = 0.95 if PATTERNS[name].regression else 0.98
    assert np.median(evaluate(problem, members).test_score) >= needed
