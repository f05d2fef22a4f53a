import json
import subprocess
import sys
import zipfile
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest

import engine
from engine import HeniNet
from engine.files import loading
from engine.files.loading import load
from engine.files.saving import save
from engine.files.work import Work
from engine.training.run import Run
from engine.training.setup import Setup
from engine.training.trainer import Trainer
from tests.examples import XOR_X

FORMAT_1 = Path(__file__).with_name("format_1") / "window.heni"


@pytest.fixture
def saved(tmp_path):
    engine.train("penguins", epochs=2, hidden=3).save(tmp_path / "run.heni")
    return tmp_path / "run.heni"


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def test_a_saved_network_answers_as_before(tmp_path):
    y = np.array([[-1], [1], [1], [-1]], np.int8)
    net = HeniNet([2, 4, 1], epochs=25_000).fit(XOR_X, y)
    net.save(tmp_path / "xor.heni")
    again = HeniNet.load(tmp_path / "xor.heni")
    assert np.array_equal(again.predict(XOR_X), net.predict(XOR_X))
    assert again.predict(XOR_X, rnd=True).dtype == np.int8
    assert np.array_equal(again.predict(XOR_X, rnd=True), y)
    assert again.loss_hist == net.loss_hist


@pytest.mark.parametrize("data", ["spiral3", "iris"])
def test_saving_in_mid_epoch_and_training_on_is_the_uninterrupted_run(tmp_path, data):
    run = Run.begin(Setup(data, {"dropout": 0.2, "patience": 50, "epochs": 8}))
    trainer = Trainer(run.problem, run.latest)
    trainer.train(updates=5)
    trainer.change(run.settings.but(lr=0.02, batch_size=7))
    run.absorb(trainer.report())
    save(Work.of(run), tmp_path / "run.heni")
    opened = load(tmp_path / "run.heni").current
    trainer.train(8)
    assert np.array_equal(opened.train().latest.state, trainer.checkpoint().state)
    assert [change.words for change in opened.changes] == ["batch size 7, rate 0.02"]


def test_a_file_of_format_1_opens_whole():
    work = load(FORMAT_1)
    by_hand, drawn, table = work.runs
    assert work.note == "Why does the first run need no training? ü ✓"
    assert [run.name for run in work.runs] == ["by hand", "", "fruit"]
    assert by_hand.model().predict(np.array(XOR_X))[:, 0].tolist() == [0, 1, 1, 0]
    assert [moment.epoch for moment in drawn.timeline] == list(range(7))
    assert [change.words for change in drawn.changes] == ["rate 0.05"]
    assert [data.origin for data in work.own_data] == ["drawn"]
    assert work.current is table
    net = HeniNet.from_run(table)
    assert net.predict([[1.0, "red"], [9.0, "green"]], rnd=True).tolist() == ["apple", "melon"]
    assert net.train_on().run.latest.epoch == 40
    assert Run.begin(work.setup).architecture == table.architecture


def test_left_out_columns_are_stored_only_when_asked(tmp_path):
    rows = [f"Person Number{row},{row % 7},{'yes' if row % 7 > 3 else 'no'}" for row in range(60)]
    (tmp_path / "people.csv").write_text("\n".join(["name,size,tall", *rows]))
    work = Work.of(engine.train(tmp_path / "people.csv", target="tall", epochs=1).run)
    for asked in (False, True):
        work.left_out_columns = asked
        save(work, tmp_path / "run.heni")
        with zipfile.ZipFile(tmp_path / "run.heni") as archive:
            assert any(b"Number17" in archive.read(name) for name in archive.namelist()) == asked
        assert np.array_equal(load(tmp_path / "run.heni").setup.dataset().x, work.setup.dataset().x)


def test_random_damage_gets_only_clear_messages(saved):
    whole, expected = saved.read_bytes(), load(saved).current.latest.state
    random, refused = np.random.default_rng(0), 0
    for _ in range(300):
        damaged = bytearray(whole)
        place = random.integers(len(whole))
        damaged[place : place + random.choice([1, 20, len(whole)])] = random.bytes(
            random.choice([0, 1, 20])
        )
        saved.write_bytes(damaged)
        try:
            assert np.array_equal(load(saved).current.latest.state, expected)
        except ValueError as error:
            assert str(error).startswith("run.heni ")
            refused += 1
    assert refused > 250


def test_an_edited_index_is_refused_or_gives_a_working_run(saved):
    whole, random = saved.read_bytes(), np.random.default_rng(1)

    def edit(members):
        part = index = json.loads(members["heni.json"])
        while True:
            key = (
                random.choice(list(part)) if isinstance(part, dict) else random.integers(len(part))
            )
            if not isinstance(part[key], dict | list) or not part[key] or random.random() < 0.15:
                break
            part = part[key]
        part[key] = [None, -1, 0, 7, 1.5, "arrays/3.npy", "x", [], [[]], {}, True][
            random.integers(11)
        ]
        members["heni.json"] = json.dumps(index)

    refused = 0
    for _ in range(400):
        saved.write_bytes(whole)
        rewrite(saved, edit)
        try:
            work = load(saved)
        except ValueError as error:
            assert str(error).startswith("run.heni ")
            refused += 1
            continue
        for run in work.runs:
            with suppress(ValueError):
                run.train(settings=run.settings.but(epochs=1)).model().answers(run.problem.data.x)
    assert refused > 250


def test_a_pickle_in_the_file_is_never_run(saved, tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    pickled = BytesIO()
    np.save(pickled, np.array([Trap()]), allow_pickle=True)
    rewrite(saved, lambda members: members.update({"arrays/0.npy": pickled.getvalue()}))
    with pytest.raises(ValueError, match="damaged"):
        load(saved)
    assert not (tmp_path / "ran").exists()


def test_foreign_newer_and_oversized_files_are_named(saved, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(loading, "MOST_BYTES", 1000)
        with pytest.raises(ValueError, match="would unpack"):
            load(saved)
    rewrite(saved, lambda members: members.update({"heni.json": '{"format": 3, "new": 1}'}))
    with pytest.raises(ValueError, match="newer Heni"):
        load(saved)
    rewrite(saved, lambda members: members.pop("heni.json"))
    with pytest.raises(ValueError, match="a zip, but not a Heni file"):
        load(saved)
    for content, cause in ((b"a,b\n", "not a Heni file"), (b"", "empty")):
        saved.write_bytes(content)
        with pytest.raises(ValueError, match=cause):
            load(saved)


@pytest.mark.skipif(sys.platform == "win32", reason="needs resource limits and SIGKILL")
@pytest.mark.parametrize(
    ("mishap", "outcome"),
    [
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))", "Could not write"),
        ("numpy.lib.format.write_array = lambda *_, **__: os.kill(os.getpid(), 9)", ""),
    ],
    ids=["no room", "killed"],
)
def test_a_failed_save_leaves_the_old_file_whole(saved, mishap, outcome):
    before = saved.read_bytes()
    code = f"import os, resource, numpy, engine; net = engine.train(); {mishap}"
    code += f"; net.save({str(saved)!r})"
    process = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert process.returncode != 0
    assert outcome in process.stderr
    assert saved.read_bytes() == before


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda index: index["settings"][0].update(warm_up=3), "the option “warm_up”"),
        (lambda index: index["settings"][0].update(activation="gelu"), "“gelu” for activation"),
        (lambda index: index["runs"][0].update(colour="red"), "the field “colour”"),
        (lambda index: index["setup"].update(built_in="clouds"), "the data set “clouds”"),
    ],
)
def test_what_only_a_later_release_knows_makes_a_file_newer(saved, released, change, named):
    def edit(members):
        index = json.loads(members["heni.json"])
        change(index)
        members["heni.json"] = json.dumps(index)

    if released:
        saved.write_bytes(FORMAT_1.read_bytes())
    rewrite(saved, edit)
    with pytest.raises(ValueError, match=f"newer Heni: it .* {named}"):
        load(saved)
