import csv
import io
import json
import shlex

import numpy as np
import pytest

from heni_gui.cli import main
from tests.tables import series_file, table_file


@pytest.fixture
def heni(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    a, b, noise = np.random.default_rng(0).normal(size=(3, 400)).round(3)
    table_file(tmp_path / "rare.csv", a=a, b=b, y=np.where(a + noise > 2, "yes", "no"))
    series_file(tmp_path / "series.csv")

    def heni(words, status=0):
        assert main(shlex.split(words)) == status
        return capsys.readouterr()

    return heni


def test_train_names_the_split_and_score_repeats_its_figures(heni):
    trained = json.loads(heni("train rare.csv --target y --save run.heni --json").out)
    scored = json.loads(heni("score run.heni --json").out)
    assert (trained["split"], scored["rows"]) == ("random", 60)
    assert (scored["score"], scored["loss"]) == (trained["test_score"], trained["test_loss"])
    assert all(scored[key] == trained[key] for key in ("interval", "baseline", "balanced_accuracy"))
    assert 0 < trained["validation_loss"] != trained["test_loss"]
    assert trained["findings"][0]["fix"] == "try --class-weight balanced"
    assert heni("train rare.csv --target y").out.splitlines()[1].split()[1:3] == [
        "balanced",
        "accuracy",
    ]
    assert "400 rows of rare.csv" in heni("score run.heni --encoding utf-8 rare.csv").out


def test_a_threshold_can_be_given_to_a_saved_run(heni):
    heni("train rare.csv --target y --save run.heni")
    rows = list(csv.DictReader(io.StringIO(heni("predict run.heni --threshold 0.1 rare.csv").out)))
    assert all(
        (row["prediction"] == "yes") == (float(row["probability yes"]) > 0.1) for row in rows
    )
    assert "less than 1" in heni("score run.heni --threshold 3", status=2).err


def test_far_rows_are_marked_in_the_predictions(heni, tmp_path):
    heni("train rare.csv --target y --save run.heni")
    table_file(tmp_path / "new.csv", a=[0.5, 100], b=[0, 0])
    rows = csv.DictReader(io.StringIO(heni("predict run.heni new.csv").out))
    assert [row["warning"] for row in rows] == ["", "far outside the training rows"]
    assert "warning" not in heni("predict run.heni rare.csv").out


def test_a_series_is_trained_and_carried_on(heni):
    assert (
        "the same time last season" in heni("train series.csv --target sales --save run.heni").out
    )
    lines = heni("predict run.heni --ahead 3").out.splitlines()
    assert [line.split(",")[0] for line in lines] == ["month", "2011-01", "2011-02", "2011-03"]
    assert "--ahead N" in heni("predict run.heni", status=2).err


def test_compare_gives_five_models_and_a_sentence(heni):
    said = heni("compare iris --folds 2 --json")
    assert [own["model"] for own in json.loads(said.out)][::2] == ["network", "linear", "forest"]
    assert "beats a constant" in said.err
    assert "too few for 90 folds" in heni("compare iris --folds 90", status=2).err


def test_a_sweep_on_a_table_shows_the_spread_and_no_test_score(heni):
    words = "sweep iris --vary hidden=2,8 --seeds 3 --epochs 20"
    headings = heni(words).out.splitlines()[0].split()
    assert headings[:5] == ["hidden", "runs", "validation_score", "lowest", "highest"]
    assert not {"solved", "test_score"} & set(headings)
    row = json.loads(heni(f"{words} --json").out)[0]
    assert row["solved"] is None and row["test_score"] and row["validation_score"]


def test_the_report_counts_the_looks_and_holds_the_comparisons(heni, tmp_path):
    heni("train rare.csv --target y --save run.heni")
    for options in ("--hidden 3", "--data-seed 1"):
        heni(f"train run.heni {options} --save run.heni")
    heni("export run.heni report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    for words in (
        "asked for 3 runs, on 2 splits",
        "95% interval",
        "Each class",
        "Random forest",
        "hidden 12",
    ):
        assert words in page
