"""A network that has learnt from pictures: its answers, its insides, its file and its exports."""

import csv
import json
import zipfile

import numpy as np
import onnxruntime
import pytest
from PIL import Image, ImageDraw, ImageOps

import engine
from engine import HeniNet
from engine.analysis.journey import Cell, Journey, deciding_parts
from engine.analysis.other_pictures import row_for
from engine.analysis.verdicts import Verdicts
from engine.training.setup import Setup
from heni_gui.cli import main
from tests.handwriting import DIGITS, by_hand
from tests.shapes import KINDS, bars, folder_of, photo, shape


@pytest.fixture(scope="module")
def mnist():
    return engine.train("mnist", epochs=8)


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = folder_of(tmp_path_factory.mktemp("holiday"), 25, ("day", "night"), photo)
    (folder / "day" / "secret.png").write_text("junk")
    with pytest.warns(UserWarning, match="secret.png"):
        return engine.train(folder, epochs=10, pool="average")


def written(strokes, side, pen, ink, paper):
    picture = Image.new("RGB", (side * 4 // 3, side), paper)
    for stroke in strokes:
        ImageDraw.Draw(picture).line([tuple(own * side / 100) for own in stroke], ink, pen)
    return picture


@pytest.mark.parametrize(
    "style", [(180, 11, "black", "white"), (700, 5, "navy", "wheat"), (60, 4, "white", "black")]
)
def test_digits_are_read_in_any_ink_size_and_place(mnist, style):
    random = np.random.default_rng(0)
    pictures = [written(by_hand(own, random), *style) for _, own in DIGITS * 3]
    said = mnist.predict(pictures, rnd=True)
    assert np.mean(said == [int(digit) for digit, _ in DIGITS * 3]) >= 0.9


def test_a_shadow_over_the_paper_is_no_ink(mnist):
    random, shade = np.random.default_rng(0), np.linspace(0.55, 0.95, 800)[:, None]
    lit = (np.asarray(written(by_hand(own, random), 600, 8, "black", "white")) for _, own in DIGITS)
    said = mnist.predict([Image.fromarray((own * shade).astype(np.uint8)) for own in lit], rnd=True)
    assert np.mean(said == [int(digit) for digit, _ in DIGITS]) >= 0.9


def test_a_training_picture_is_left_as_it_is(mnist):
    problem = mnist.run.problem
    rows = problem.data.x[::100]
    again = [row_for(problem, Image.fromarray(own.reshape(28, 28)).convert("RGB")) for own in rows]
    assert np.mean((rows == again).all(axis=1)) > 0.9


def test_a_photograph_is_never_inverted(photos):
    picture = photo("day", np.random.default_rng(5))
    assert photos.predict([picture, ImageOps.invert(picture)], rnd=True).tolist() == [
        "day",
        "night",
    ]
    assert Setup("fashion").prepare().ink is None


def test_where_the_place_is_the_class_nothing_is_centred(tmp_path):
    def dot(kind, random):
        picture, x, y = (
            Image.new("L", (32, 32), 255),
            2 + 18 * (kind == "right"),
            random.integers(3, 22),
        )
        picture.paste(0, (x + random.integers(3), y, x + 8, y + 7))
        return picture

    net = engine.train(folder_of(tmp_path / "a", 25, ("left", "right"), dot), epochs=30)
    assert net.score(folder_of(tmp_path / "b", 10, ("left", "right"), dot, seed=1))["score"] == 1


def test_a_cell_is_its_patch_times_its_kernel_and_sees_no_further(mnist):
    problem, network = mnist.run.problem, mnist.run.network()
    journey = Journey.of(problem, network, row := problem.data.x[0])
    assert journey.outputs == pytest.approx(mnist.predict(row), abs=1e-5)
    for stage in (1, 3):
        maps = journey.stages[stage].maps
        cell = Cell(stage, *map(int, np.unravel_index(maps.argmax(), maps.shape)))
        assert journey.sum_at(cell).z == pytest.approx(maps.max(), rel=1e-4)
    top, left, side = journey.patch_in(0, cell)
    other = np.full((28, 28), 255, np.uint8)
    patch = slice(top, top + side), slice(left, left + side)
    other[patch] = row.reshape(28, 28)[patch]
    assert side == 14
    assert Journey.of(problem, network, other.ravel()).sum_at(cell).a == pytest.approx(maps.max())


def test_the_bar_decides_the_answer():
    x, y = bars(shape=(20, 20))
    net = HeniNet([(20, 20), 1], epochs=20, conv=4, activation="relu", optimizer="adam").fit(x, y)
    for picture in x[:2]:
        decided = deciding_parts(Journey.of(net.run.problem, net.run.network(), picture.ravel()))
        assert decided[picture > 1].mean() > 3 * np.abs(decided[10:, 10:]).mean()


def test_mistakes_come_first(mnist):
    verdicts = Verdicts.of(mnist.run.problem, mnist.run.network())
    wrong = round((1 - mnist.scores.validation_score) * 750)
    assert verdicts.is_wrong.tolist() == [True] * wrong + [False] * (750 - wrong)


@pytest.mark.parametrize("name", ["mnist", "photos", "digits", "dense"])
def test_the_file_and_every_export_answer_alike(name, request, tmp_path):
    if name in ("digits", "dense"):
        net = (
            engine.train("digits", epochs=2)
            if name == "digits"
            else engine.train("mnist", epochs=1, conv="none")
        )
    else:
        net = request.getfixturevalue(name)
    data, script = net.run.problem.data, {}
    rows = data.x[:: len(data) // 9]
    pictures = rows.reshape(-1, *data.shape).squeeze()
    net.save(tmp_path / "a.heni")
    for file in ("a.py", "a.onnx", "a.png"):
        net.export(tmp_path / file)
    net.export(tmp_path / "a.csv", "weights")
    exec((tmp_path / "a.py").read_text("utf-8"), script)
    runtime = onnxruntime.InferenceSession(tmp_path / "a.onnx")
    (by_onnx,) = runtime.run(None, {"input": rows.astype(np.float32)})
    opened, by_script = HeniNet.load(tmp_path / "a.heni"), script["predict"]
    for answers in (opened.predict(pictures), by_script(pictures), by_script(rows), by_onnx):
        np.testing.assert_allclose(answers, net.predict(rows), atol=1e-4)
    assert by_script(pictures[0], rnd=True) == net.predict(pictures[0], rnd=True)
    lines = (tmp_path / "a.csv").read_text("utf-8").splitlines()
    assert len(lines) == 1 + net.run.architecture.parameter_count


def test_a_saved_file_holds_no_names_of_files(photos, tmp_path):
    photos.save(tmp_path / "a.heni")
    index = zipfile.ZipFile(tmp_path / "a.heni").read("heni.json").decode()
    assert not any(word in index for word in ("secret", ".png", str(tmp_path.parent)))


def test_the_commands_take_folders(tmp_path, monkeypatch, capsys):
    def heni(words):
        assert main(words.split()) == 0
        return capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    folder_of(tmp_path / "shapes", 16)
    shape("ring", np.random.default_rng(9), (300, 200), "yellow", "black").save("=new.png")
    facts = json.loads(heni("inspect shapes --json"))
    assert (facts["rows"], facts["classes"]) == (48, dict.fromkeys(KINDS, 16))
    assert "40×40-8c-16c-64-3" in heni("train shapes --epochs 40 --save a.heni")
    (line,) = csv.DictReader(heni("predict a.heni =new.png").splitlines())
    assert (line["file"], line["prediction"]) == ("'=new.png", "ring")
    lines = list(csv.DictReader(heni("predict a.heni shapes").splitlines()))
    assert len(lines) == 48 and all(own["file"].startswith(own["prediction"]) for own in lines)
    folder_of(tmp_path / "more", 5, seed=1)
    assert json.loads(heni("score a.heni more --json"))["score"] > 0.9
    assert len(json.loads(heni("sweep shapes --vary conv=none,2 --seeds 2 --epochs 2 --json"))) == 2
    heni("export a.heni a.html")
    page = (tmp_path / "a.html").read_text("utf-8")
    assert "48 pictures, 40 × 40 in grey" in page and "pixel_" not in page


def speck(picture):
    ImageDraw.Draw(picture).ellipse([500, 10, 510, 20], "black")
    return picture


def scanner_edge(picture):
    picture.paste("#282828", (picture.width - 7, 0, *picture.size))
    return picture


def ruled(picture):
    for line in range(20, picture.height, 55):
        ImageDraw.Draw(picture).line([0, line, picture.width, line], "#8caadc", 2)
    return picture


def desk(picture):
    return ImageOps.expand(picture.rotate(3, expand=True, fillcolor="#5a3c28"), 40, "#5a3c28")


@pytest.mark.parametrize("spoil", [speck, scanner_edge, ruled, desk])
def test_what_is_around_a_digit_is_no_ink(mnist, spoil):
    random = np.random.default_rng(0)
    pages = [spoil(written(by_hand(own, random), 400, 9, "navy", "white")) for _, own in DIGITS * 2]
    assert np.mean(mnist.predict(pages, rnd=True) == [int(digit) for digit, _ in DIGITS * 2]) >= 0.9


def disc(random, ink="black", ground="white", radius=18):
    picture, (x, y) = Image.new("RGB", (100, 100), ground), random.integers(35, 65, 2)
    ImageDraw.Draw(picture).ellipse([x - radius, y - radius, x + radius, y + radius], ink)
    return picture


@pytest.mark.parametrize(
    ("kinds", "option", "changes"),
    [
        (("green", "skyblue", "wheat"), "ground", {}),
        (("red", "lime", "blue"), "ink", {"ground": "black"}),
        (("10", "24"), "radius", {"ground": "#bebebe"}),
    ],
)
def test_preparing_keeps_what_tells_the_classes_apart(kinds, option, changes, tmp_path):
    def made(**more):
        return lambda kind, random: disc(
            random, **{option: int(kind) if kind.isdigit() else kind}, **more
        )

    net = engine.train(folder_of(tmp_path / "a", 25, kinds, made()), epochs=40)
    assert net.score(folder_of(tmp_path / "b", 10, kinds, made(**changes), seed=1))["score"] > 0.9


def test_photographed_writing_is_not_mirrored(photos, tmp_path):
    def page(kind, random):
        light = np.linspace(random.uniform(0.4, 0.7), 1, 160)[:, None]
        clean = written(by_hand(dict(DIGITS)[kind], random), 120, 5, "navy", "wheat")
        return Image.fromarray((np.asarray(clean) * light).astype(np.uint8))

    assert not engine.train(folder_of(tmp_path, 15, ("2", "5"), page), epochs=1).settings.flip
    assert photos.settings.flip


def test_pixels_in_another_unit_are_refused(mnist):
    with pytest.raises(ValueError, match=r"at most 1.*up to 255"):
        mnist.predict(mnist.run.problem.data.x[:3] / 255)
