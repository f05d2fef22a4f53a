"""Runs saved by release 0.1.0 answer, and go on, as they did then.

That release made the files and the figures in format_1/, and they are never made again.
"""

import json
from pathlib import Path

import numpy as np
import pytest

from engine import HeniNet
from engine.analysis.other_table import input_names
from engine.arrays import spaced
from engine.data.sources import SAMPLES
from engine.data.tables.reading import read_pasted
from engine.files.exports.predictions import predict_table
from engine.files.loading import load
from engine.files.saving import save
from engine.training.run import Run
from engine.training.setup import Setup

FOLDER = Path(__file__).with_name("format_1")
PINNED = json.loads((FOLDER / "pinned.json").read_text())
SAVED = [name for name, pin in PINNED.items() if "weights" in pin]
TABLE_PRESET = {"activation": "relu", "lr": 0.002, "l1": 0, "l2": 0.0015, "init": "auto"}
TABLE_PRESET |= {"hidden": 100, "schedule": "constant", "test_share": 0.25, "validation_share": 0}


def assert_as_pinned(numbers, pinned, tolerance=1e-8):
    """Processors differ in the last bits."""
    sample = spaced(np.ravel(numbers), 24)
    np.testing.assert_allclose(sample, pinned, rtol=0, atol=tolerance * np.abs(pinned).max())


@pytest.fixture(params=["as it is", "saved again"])
def opened(request, tmp_path):
    def opened(name):
        work = load(FOLDER / f"{name}.heni")
        if request.param == "saved again":
            save(work, tmp_path / "again.heni")
            work = load(tmp_path / "again.heni")
        return work.current

    return opened


@pytest.mark.parametrize("name", SAVED)
def test_a_saved_run_answers_and_trains_on_as_it_did(opened, name):
    run, pin = opened(name), PINNED[name]
    tolerance = 1e-4 if run.latest.state.dtype == np.float32 else 1e-8
    assert run.problem.rows["test"][:12].tolist() == pin["test_rows"]
    assert_as_pinned(run.model().predict(run.problem.data.x), pin["predictions"], tolerance)
    run.train()
    assert (run.latest.epoch, run.stop) == (pin["epoch"], pin["stop"])
    assert_as_pinned(run.latest.parameters, pin["weights"], tolerance)


@pytest.mark.parametrize("name", [name for name in PINNED if name not in SAVED])
def test_a_large_network_draws_its_dropout_as_it_did(name):
    data, options = PINNED[name]["data"], PINNED[name]["options"]
    run = Run.begin(Setup(data, (TABLE_PRESET if data in SAMPLES else {}) | options)).train()
    assert_as_pinned(run.latest.parameters - run.checkpoints[0].parameters, PINNED[name]["steps"])


def test_a_saved_run_reads_new_cells_as_it_did(opened):
    model, pin = opened("table").model(), PINNED["table"]
    table = read_pasted(pin["raw_table"], expected=input_names(model))
    assert_as_pinned(predict_table(model, table).probabilities, pin["raw_predictions"])


def test_a_saved_run_reads_raw_rows_in_python_as_its_tables(opened):
    pin = PINNED["table"]
    rows = [line.split(",") for line in pin["raw_table"].splitlines()[1:]]
    with pytest.warns(UserWarning, match="range has a category not seen"):
        assert_as_pinned(HeniNet.from_run(opened("table")).predict(rows), pin["raw_predictions"])


@pytest.mark.parametrize("name", ["table", "truth_table", "arrays"])
def test_a_new_start_on_saved_data_reads_it_as_the_run_did(opened, name):
    run = opened(name)
    again = Run.begin(run.setup.but(seed=9, data_seed=9))
    assert again.settings == run.settings.but(seed=9, data_seed=9)
    assert (again.architecture, again.problem.data.inputs) == (
        run.architecture,
        run.problem.data.inputs,
    )
    assert np.array_equal(again.problem.data.x, run.problem.data.x, equal_nan=True)
    assert len(again.problem.rows["test"]) == len(run.problem.rows["test"])
