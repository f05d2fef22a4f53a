from collections import Counter

import numpy as np
import pytest

from engine.files.loading import load
from tests.tables import table_file

QUESTION = "How many hours did you sleep on the night before the exam?"
HOURS = [["", 4, 5, 6, 7, 8][i % 6] for i in range(60)]
PASSED = ["yes" if hours and hours > 5 else "no" for hours in HOURS]


@pytest.fixture
def survey(user, tmp_path):
    names = [f"Person {i}" for i in range(60)]
    path = table_file(
        tmp_path / "t.csv", name=names, **{QUESTION: HOURS}, age=np.arange(60) % 23, passed=PASSED
    )
    user.drop(path)
    user.click("use_table")
    user.panel("data")
    return path


def test_the_rows_the_gaps_and_a_histogram_by_class_are_shown(user, survey):
    assert user.cells("data_columns")[:2] == [["passed", "target", ""], [QUESTION, "numbers", "10"]]
    rows = user.cells("data_rows")
    assert [row[1:3] for row in rows] == [[p, str(h)] for p, h in zip(PASSED, HOURS, strict=True)]
    assert Counter(row[0] for row in rows) == {"train": 42, "validation": 9, "test": 9}
    no, yes = user.find("data").figure.axes[0].containers
    assert (no.datavalues.tolist(), yes.datavalues.tolist()) == (
        [10, 10, 0, 0, 0],
        [0, 0, 10, 10, 10],
    )
    user.find("data_columns").selectRow(2)
    user.settle()
    assert sum(bars.datavalues.sum() for bars in user.find("data").figure.axes[0].containers) == 60


def test_a_short_name_is_shown_and_saved_and_costs_no_training(user, survey, files, tmp_path):
    user.act("step")
    user.settle()
    run = user.space.run
    user.type_cell("data_columns", 1, 0, "sleep")
    user.settle()
    assert user.space.run is run
    assert user.graph.diagram.columns.inputs == ("sleep", "age")
    user.window.main_plot.canvas.draw()
    assert user.window.main_plot.canvas.plot.axes.get_xlabel() == "sleep"
    files.append(tmp_path / "work.heni")
    user.act("save")
    user.settle()
    inputs = load(tmp_path / "work.heni").current.problem.inputs
    assert (inputs.titles[0], inputs.names[0]) == ("sleep", QUESTION)
    user.act("undo")
    user.settle()
    assert user.cells("data_columns")[1][0] == QUESTION
