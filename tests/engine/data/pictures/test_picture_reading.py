"""Pictures as people have them."""

import gzip
import shutil
import zipfile

import numpy as np
import pytest
from PIL import Image

import engine
from engine.data.pictures import listing, pixels, sets
from engine.data.pictures.reading import read_pictures
from engine.training.setup import Setup
from tests.shapes import KINDS, folder_of, photo, shape

RANDOM = np.random.default_rng(0)
UPRIGHT = shape("slash", RANDOM, (120, 90))
UPRIGHT.paste("black", (8, 8, 40, 30))


def turned(path):
    exif = Image.Exif()
    exif[0x0112] = 6
    UPRIGHT.rotate(90, expand=True).save(path / "a.JPG", exif=exif, quality=95)


def clear(path):
    ink = 255 - np.asarray(UPRIGHT.convert("L"))
    Image.fromarray(np.dstack([0 * ink] * 3 + [ink])).save(path / "a.png")


FORMS = {
    "phone": turned,
    "transparent": clear,
    "cmyk": lambda path: UPRIGHT.convert("CMYK").save(path / "a.jpeg", quality=95),
    "16 bits": lambda path: Image.fromarray(np.asarray(UPRIGHT.convert("L"), np.uint16) * 257).save(
        path / "a.png"
    ),
    "palette": lambda path: UPRIGHT.convert("P").save(path / "a.gif"),
    "one bit": lambda path: UPRIGHT.convert("1").save(path / "a.bmp"),
    "large": lambda path: UPRIGHT.resize((2400, 1800)).save(path / "a.jpg"),
    "webp": lambda path: UPRIGHT.save(path / "a.webp", lossless=True),
    "misnamed": lambda path: UPRIGHT.save(path / "a.jpg", "PNG"),
    "tiff": lambda path: UPRIGHT.save(path / "a.tif"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_picture_is_the_same_in_every_form(form, tmp_path):
    for name in ("other", "plain"):
        (tmp_path / name).mkdir()
    FORMS[form](tmp_path / "other")
    UPRIGHT.save(tmp_path / "plain" / "a.png")
    data = read_pictures(tmp_path, 32)
    assert data.shape == (32, 32, 1)
    assert np.abs(np.diff(data.x.astype(float), axis=0)).mean() < 3


def test_stray_files_are_passed_over_and_unreadable_ones_named(tmp_path):
    clean = read_pictures(folder_of(tmp_path / "set", 4))
    for name in (
        ".DS_Store",
        "ring/Thumbs.db",
        "ring/._0.png",
        "ring/notes.txt",
        "ring/broken.png",
    ):
        (tmp_path / "set" / name).write_bytes(b"junk")
    (tmp_path / "set/cross/cut.png").write_bytes((tmp_path / "set/cross/0.png").read_bytes()[:90])
    shutil.copytree(tmp_path / "set/ring", tmp_path / "set/.ipynb_checkpoints")
    with pytest.warns(UserWarning, match="cross/cut.png is damaged.*ring/broken.png is no JPEG"):
        data = engine.dataset(tmp_path / "set")
    assert np.array_equal(data.x, clean.x) and data.targets[0].labels == KINDS


def test_a_zip_reads_as_its_folder(tmp_path):
    folder = folder_of(tmp_path / "top" / "set", 4)
    archive = shutil.make_archive(tmp_path / "set", "zip", tmp_path, "top")
    with zipfile.ZipFile(archive, "a") as packed:
        packed.writestr("__MACOSX/top/set/ring/._0.png", "junk")
        packed.writestr("top/README.txt", "About")
    one, other = engine.dataset(folder), engine.dataset(archive)
    assert np.array_equal(one.x, other.x) and one.targets == other.targets


def test_train_and_test_folders_are_the_split(tmp_path):
    folder_of(tmp_path / "Train", 20)
    folder_of(tmp_path / "test", 4, seed=1)
    Image.open(tmp_path / "test/ring/0.png").save(tmp_path / "Train/ring/copy.png")
    problem = Setup(read_pictures(tmp_path)).prepare()
    assert (problem.split, [len(own) for own in problem.rows.values()]) == ("given", [51, 13, 9])
    assert problem.data.targets[0].labels == KINDS


def test_copies_stay_on_one_side_even_if_scaled_or_compressed(tmp_path):
    folder_of(tmp_path, 25, ("day", "night"), lambda kind, random: photo(kind, random, (160, 120)))
    for file in list(tmp_path.glob("*/*.png")):
        Image.open(file).resize((120, 90)).save(file.with_name(f"{file.stem}s.jpg"), quality=85)
    setup = Setup(read_pictures(tmp_path))
    pictures = np.array(
        [f"{own.parent}/{own.stem.rstrip('s')}" for own in sorted(tmp_path.glob("*/*"))]
    )
    assert sum(len(set(pictures[rows])) for rows in setup.prepare().rows.values()) == 50
    assert setup.dataset().shape == (32, 32, 3) and setup.settings.flip


def idx_folder(path, sizes=(("train", 60), ("t10k", 20))):
    for name, count in sizes:
        pictures = RANDOM.integers(0, 256, (count, 9, 7), np.uint8)
        for kind, own in (
            ("images-idx3", pictures),
            ("labels-idx1", np.arange(count, dtype=np.uint8) % 2),
        ):
            content = (
                bytes([0, 0, 8, own.ndim]) + np.array(own.shape, ">u4").tobytes() + own.tobytes()
            )
            is_packed = name == "train"
            file = path / f"{name}-{kind}-ubyte{'.gz' * is_packed}"
            file.write_bytes(gzip.compress(content) if is_packed else content)
    return pictures


def test_idx_files_keep_their_own_test_part(tmp_path):
    tested = idx_folder(tmp_path)
    problem = Setup(read_pictures(tmp_path)).prepare()
    assert np.array_equal(problem.data.x[problem.rows["test"]], tested.reshape(20, -1))
    file = tmp_path / "t10k-images-idx3-ubyte"
    file.write_bytes(file.read_bytes()[:-5])
    with pytest.raises(ValueError, match="t10k-images-idx3-ubyte is damaged"):
        read_pictures(tmp_path)


def test_size_and_colour_can_be_chosen(tmp_path):
    folder_of(tmp_path, 3, ("day", "night"), photo)
    assert engine.dataset(tmp_path, picture_size=20, grey=True).shape == (20, 20, 1)
    assert engine.dataset("mnist", picture_size=14).shape == (14, 14, 1)


def test_what_is_no_set_of_pictures_is_named(tmp_path):
    with pytest.raises(ValueError, match="holds no pictures"):
        engine.train(tmp_path)
    folder_of(tmp_path, 3, ["ring"])
    for path, cause in (
        ("", "only one class, “ring”"),
        ("ring", "no classes"),
        ("ring/0.png", "is one picture"),
    ):
        with pytest.raises(ValueError, match=cause):
            engine.train(tmp_path / path)


@pytest.mark.parametrize(
    ("module", "limit", "cause"),
    [
        (sets, "MOST_PICTURES", "limit of 5 pictures"),
        (sets, "MOST_NUMBERS", "smaller picture_size"),
        (listing, "MOST_ZIP_BYTES", "unpacks to more than"),
        (pixels, "MOST_PIXELS", "million pixels"),
    ],
)
def test_each_limit_is_named(module, limit, cause, tmp_path, monkeypatch):
    archive = shutil.make_archive(tmp_path / "set", "zip", folder_of(tmp_path / "set", 3))
    monkeypatch.setattr(module, limit, 5)
    with pytest.raises(ValueError, match=cause):
        engine.dataset(archive)


def test_reading_tells_its_progress_and_can_be_cancelled(tmp_path):
    def until_half(share):
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        read_pictures(folder_of(tmp_path, 3), progress=until_half)


def test_the_samples_are_whole_and_never_mirrored():
    for name, rows in (("mnist", 5000), ("fashion", 6000)):
        data = engine.dataset(name)
        assert (data.shape, set(np.unique(data.y, return_counts=True)[1])) == (
            (28, 28, 1),
            {rows // 10},
        )
    assert not any(Setup(name).settings.flip for name in ("mnist", "digits"))


def within(parents, names):
    return [f"{parent}/{name}" for parent in parents.split() for name in names.split()]


@pytest.mark.parametrize(
    ("folders", "classes", "tested"),
    [
        ([*within("s_train/s_train s_test/s_test", "a b"), "s_pred/s_pred"], "a b", 4),
        ([*within("data/train data/val", "a b"), "docs"], "a b", 4),
        (within("pets_train/train pets_train/test", "a b"), "a b", 4),
        (within("train test", "car train"), "car train", 4),
        (within("a b", "train test"), "a b", 4),
        (["train/a", "train/b", "test/A", "test/B"], "a b", 4),
        (["train/a", "train/b", "test/unknown"], "a b", 0),
        (["car", "train", "valid"], "car train valid", 0),
        (["A", "a", "b"], "A a b", 0),
    ],
)
def test_folders_name_classes_and_parts(folders, classes, tested, tmp_path):
    with zipfile.ZipFile(tmp_path / "set.zip", "w") as archive:
        for name in within(" ".join(folders), "1.png 2.png"):
            with archive.open(name, "w") as file:
                shape("slash", RANDOM).save(file, "PNG")
    data = read_pictures(tmp_path / "set.zip")
    assert data.targets[0].labels == tuple(classes.split())
    assert (0 if data.given_parts is None else np.count_nonzero(data.given_parts)) == tested


def test_even_many_copies_stay_on_one_side(tmp_path):
    folder = folder_of(tmp_path, 20, ("day", "night"), photo)
    for copy in range(15):
        shutil.copy(min((folder / "day").iterdir()), folder / "day" / f"z{copy}.png")
    problem = Setup(read_pictures(folder)).prepare()
    kinds = [{own.tobytes() for own in problem.data.x[rows]} for rows in problem.rows.values()]
    assert sum(map(len, kinds)) == 40
