import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import engine
from engine import blas
from engine.net.passes import Pass
from heni_gui.cli import main


def threads():
    return min(own["num_threads"] for own in threadpool_info() if own["user_api"] == "blas")


@pytest.fixture
def seen(monkeypatch):
    """The number of threads whenever a loss is measured, on a machine that allows three."""
    counts, measure = [], Pass.loss_terms
    monkeypatch.setattr(
        Pass, "loss_terms", lambda *given: counts.append(threads()) or measure(*given)
    )
    with threadpool_limits(3):
        if threads() != 3:
            pytest.skip("this BLAS has no threads to set")
        yield counts
        assert threads() == 3


def test_a_small_network_gets_one_thread_in_every_interface(seen):
    engine.train("xor", epochs=2).predict([0, 1])
    engine.sweep("xor", seeds=2, epochs=2)
    main(["train", "xor", "--epochs", "25", "--hidden", "none"])
    assert set(seen) == {1}


def test_convolutions_get_one_thread_so_that_they_round_alike_everywhere(seen):
    engine.train("mnist", epochs=1)
    assert set(seen) == {1}


@pytest.mark.parametrize(("free_cores", "used"), [(2.9, 3), (2.0, 2), (0.6, 1)])
def test_a_large_network_keeps_the_threads_that_get_a_core(seen, monkeypatch, free_cores, used):
    monkeypatch.setattr(blas, "perf_counter", lambda: len(seen))
    monkeypatch.setattr(blas, "process_time", lambda: len(seen) * free_cores)
    engine.train("xor", hidden="300x300", epochs=4)
    assert (seen[0], seen[-1]) == (3, used)
