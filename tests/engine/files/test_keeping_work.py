"""Saving and exporting never destroy other work, and what is saved opens again."""

import numpy as np
import pytest

import engine
from engine import HeniNet
from engine.experiments.sweep import SweepResult, carry_out, plan
from engine.files import saving
from engine.files.loading import load
from engine.files.saving import save
from engine.files.work import Work
from engine.training.run import Run
from engine.training.setup import Setup
from tests.examples import XOR_BY_HAND, XOR_X, XOR_Y
from tests.tables import table_file


def class_file(path, note="Homework", runs=("and", "or")):
    trained = [engine.train(name, epochs=3).run for name in runs]
    save(Work(trained[-1].setup, trained, trained[-1], note), path, overwrite=True)
    return path


def epochs_in(path):
    return [(run.setup.source, run.latest.epoch) for run in load(path).runs]


def test_saving_back_keeps_the_other_runs_and_the_note(tmp_path):
    path = class_file(tmp_path / "class.heni")
    net = HeniNet.load(path)
    for epochs in (6, 9):
        net.train_on().save(path)
        assert (epochs_in(path), load(path).note) == ([("and", 3), ("or", epochs)], "Homework")
    net.save(tmp_path / "alone.heni")
    assert (epochs_in(tmp_path / "alone.heni"), load(tmp_path / "alone.heni").note) == (
        [("or", 9)],
        "",
    )


def test_saving_back_keeps_what_was_saved_there_meanwhile(tmp_path):
    path = class_file(tmp_path / "class.heni")
    net = HeniNet.load(path)
    class_file(path, "Changed", ("nand",))
    net.train_on().save(path)
    assert (epochs_in(path), load(path).note) == ([("nand", 3), ("or", 6)], "Changed")


@pytest.mark.parametrize(
    ("make", "loss"),
    [
        (lambda path: class_file(path, runs=["and"]), "holds a note"),
        (lambda path: class_file(path, note=""), "holds 2 runs"),
        (lambda path: path.write_text("my essay"), "not a Heni file"),
    ],
)
def test_other_work_is_replaced_only_on_insisting(tmp_path, make, loss):
    path, net = tmp_path / "class.heni", engine.train(epochs=2)
    make(path)
    before = path.read_bytes()
    with pytest.raises(ValueError, match=f"{loss}.*overwrite=True"):
        net.save(path)
    assert path.read_bytes() == before
    net.save(path, overwrite=True)
    net.save(path)
    assert epochs_in(path) == [("xor", 2)]


def test_a_new_fit_did_not_come_from_the_file(tmp_path):
    path = class_file(tmp_path / "class.heni")
    with pytest.raises(ValueError, match="a note and 2 runs"):
        HeniNet.load(path).fit(XOR_X, XOR_Y).save(path)


def test_an_export_replaces_no_table_or_program(tmp_path):
    path = table_file(tmp_path / "my.csv", a=np.sin(range(20)), y=range(20))
    before, net = path.read_bytes(), engine.train(path, target="y", epochs=1)
    for write in (net.export, net.save):
        with pytest.raises(ValueError, match="the file that was read"):
            write(path, overwrite=True)
    net.save(tmp_path / "net.heni")
    with pytest.raises(ValueError, match="holds a table"):
        HeniNet.load(tmp_path / "net.heni").export(path)
    assert path.read_bytes() == before
    (tmp_path / "train.py").write_text("import engine")
    with pytest.raises(ValueError, match="holds a program"):
        net.export(tmp_path / "train.py")
    for overwrite in (True, False):
        net.export(tmp_path / "train.py", overwrite=overwrite)


def test_nothing_is_written_that_would_not_open(tmp_path, monkeypatch):
    work = Work.of(engine.train(epochs=2).run)
    work.setup = Setup("circle")
    with pytest.raises(ValueError, match="could not be opened again"):
        save(work, tmp_path / "run.heni")
    monkeypatch.setattr(saving, "MOST_INDEX_BYTES", 10_000)
    with pytest.raises(ValueError, match="could not be opened again"):
        save(Work(note="long " * 2000), tmp_path / "run.heni")
    assert not list(tmp_path.iterdir())


def test_text_that_is_not_valid_unicode_is_saved_too(tmp_path):
    work = Work.of(HeniNet([2, 1], epochs=1).fit(XOR_X, ["a\udcff", "b", "b", "b"]).run)
    work.note = work.current.name = "caf\udce9"
    save(work, tmp_path / "run.heni")
    again = load(tmp_path / "run.heni")
    assert (again.note, again.current.name) == ("caf\udce9", "caf\udce9")


def test_sweeps_are_saved(tmp_path):
    trials = plan(Setup("circle", {"epochs": 3}), {"noise": [0, 0.1], "hidden": ["2", "3x2"]}, 3)
    outcomes = list(carry_out(trials, lambda _: True))[:3]
    save(Work(sweeps={"sweep": SweepResult(trials, outcomes)}), tmp_path / "sweep.heni")
    again = load(tmp_path / "sweep.heni").sweeps["sweep"]
    assert [trial.values for trial in again.trials] == [trial.values for trial in trials]
    assert [own.summary() for own in again.outcomes] == [own.summary() for own in outcomes]
    assert np.array_equal(again.outcomes[2].losses, outcomes[2].losses)


@pytest.mark.parametrize("name", ["net.py", "net.onnx", "report.html"])
def test_random_weights_are_exported_as_no_result(tmp_path, name):
    untrained = HeniNet.from_run(Run.begin(Setup("iris")))
    with pytest.raises(ValueError, match=r"random weights\. Train it"):
        untrained.export(tmp_path / name)
    untrained.save(tmp_path / "net.heni")
    untrained.export(tmp_path / "net.png")
    untrained.export(tmp_path / "net.csv", "weights")
    by_hand = HeniNet([2, 2, 1], epochs=1, **XOR_BY_HAND).fit(XOR_X, XOR_Y).run
    HeniNet.from_run(Run.begin(by_hand.setup)).export(tmp_path / name)
    assert b"Nothing was found wrong" not in (tmp_path / name).read_bytes()
