import numpy as np
import pytest

import engine
from engine.data.synthetic import PATTERNS
from engine.settings import OPTIONS, Settings, as_text, make_settings
from engine.training.setup import Setup


def test_settings_come_in_layers():
    assert Setup("spiral").settings.optimizer == "adam"
    moved = Setup("xor", {"hidden": "3"}).with_source("spiral").settings
    assert (moved.hidden, moved.optimizer) == ((3,), "adam")


def test_only_an_untouched_rate_follows_the_optimizer():
    assert Setup("xor").but(optimizer="adam").settings.lr == 0.01
    assert Setup("spiral").but(optimizer="sgd").settings.lr == 0.1
    assert Setup("xor").but(lr=0.7).but(optimizer="adam").settings.lr == 0.7


@pytest.mark.parametrize("name", [name for name in OPTIONS if getattr(Settings(), name)])
def test_a_default_reads_back_from_its_text(name):
    assert make_settings({name: as_text(name, getattr(Settings(), name))}) == Settings()


def test_the_split_keeps_class_shares():
    problem = Setup("blobs", {"points": 300, "test_share": 0.2}).prepare()
    test = problem.rows["test"]
    assert np.bincount(problem.data.y[test, 0].astype(int)).tolist() == [20, 20, 20]
    assert not set(test) & set(problem.rows["train"])


@pytest.mark.parametrize("name", PATTERNS)
def test_generated_data_follows_its_options(name):
    plain = engine.dataset(name, points=77)
    assert len(plain) == 77
    assert np.array_equal(plain.x, engine.dataset(name, points=77, seed=5).x)
    noisy = engine.dataset(name, points=77, noise=0.3)
    assert not np.allclose(np.hstack([plain.x, plain.y]), np.hstack([noisy.x, noisy.y]))
