import numpy as np
import pytest

import engine
from engine.data.sources import BUILT_IN, kind_of, table_of
from engine.data.tables.reading import read_pasted
from engine.data.tables.roles import to_dataset, understand
from engine.files.exports.csv_text import csv_text
from tests.tables import table

ROWS = 40
SIZES = [round(np.sin(i) * 9, 2) for i in range(ROWS)]
ANSWERS = ["yes", "no"] * (ROWS // 2)


def changed(values, **cells):
    return [cells.get(f"at{index}", value) for index, value in enumerate(values)]


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("n", range(1, ROWS + 1), "numbers or identifies"),
        ("PassengerId", range(900, 900 + 3 * ROWS, 3), "numbers or identifies"),
        ("remark", [f"it was day {i}" for i in range(ROWS)], "free text"),
        ("when", [f"{1 + i % 3}/12/2017" for i in range(ROWS)], "dates"),
        ("when", [f"{1 + i % 3} Jan 2024 10:30" for i in range(ROWS)], "dates"),
        ("Start date", [45000 + i % 9 for i in range(ROWS)], "dates"),
        ("site", ["Lab", "lab "] * (ROWS // 2), "same in every row"),
        ("blank", [""] * ROWS, "empty"),
    ],
)
def test_useless_columns_are_left_out_by_name_unless_asked_for(name, values, reason):
    own = table(**{name: values}, size=SIZES, y=ANSWERS)
    understood = understand(own, {})
    assert understood.inputs == ("size",)
    assert reason in understood.columns[0].reason
    assert any(note.startswith(f"{name} is left out") for note in understood.notes)
    assert understand(own, {"use": [name]}).inputs == (name, "size")


def test_years_and_a_lone_count_are_inputs():
    assert "year" in understand(table(year=range(1980, 2020), a=SIZES, y=ANSWERS), {}).inputs
    assert understand(table(id=range(ROWS), y=SIZES), {}).inputs == ("id",)


def test_labels_merge_by_case_and_blanks_but_single_letters_do_not():
    own = table(grade=["a", "A"] * 20, y=changed(ANSWERS, at0=" YES ", at1="No"))
    data = to_dataset(own, {})
    assert data.inputs[0].labels == ("A", "a")
    assert understand(own, {}).classes == {"no": 20, "yes": 20}


def test_gaps_are_kept_in_inputs_and_dropped_from_the_target():
    own = table(size=changed(SIZES, at3="?"), y=changed(ANSWERS, at1="NA", at5="yse"))
    data, notes = to_dataset(own, {}), " ".join(understand(own, {}).notes)
    assert (len(data), understand(own, {}).rows) == (ROWS - 1, ROWS)
    assert data.row_number(int(np.isnan(data.x).argmax())) == 5
    assert "Dropped 1 row with no y: 3" in notes
    assert "slip: “yse” (row 7)" in notes


def test_a_stray_word_counts_as_missing_and_is_reported():
    data = to_dataset(table(size=changed(SIZES, at7="tall"), y=ANSWERS), {})
    assert data.inputs[0].labels is None
    assert np.isnan(data.x[7, 0])
    assert any("“tall” in row 9" in note for note in data.notes)


def test_many_words_among_numbers_need_a_decision():
    own = table(rain=["trace"] * 10 + SIZES[10:], y=ANSWERS)
    assert "“trace” in row 2" in understand(own, {}).problem
    assert understand(own, {}).columns[0].undecided
    assert np.isnan(to_dataset(own, {"numeric": ["rain"]}).x).sum() == 10
    assert "trace" in to_dataset(own, {"categorical": ["1"]}).inputs[0].labels


def test_grades_and_codes_are_categories_and_say_so():
    data = to_dataset(table(doors=[2, 10, 4, "more"] * 10, zip=["007", "120"] * 20, y=SIZES), {})
    assert [column.labels for column in data.inputs] == [("2", "4", "10", "more"), ("007", "120")]
    assert sum("read as categories" in note for note in data.notes) == 2


def test_the_task_is_guessed_and_can_be_set():
    own = table(size=SIZES, stars=[3, 4, 5, 4] * 10)
    guessed = understand(own, {})
    assert (guessed.target, guessed.target_guessed) == ("stars", True)
    assert guessed.classes == {"3": 10, "4": 20, "5": 10}
    assert any("guessed to be classes" in note for note in guessed.notes)
    assert understand(own, {"task": "regression"}).classes is None
    assert understand(own, {"target": "1"}).task == "regression"


@pytest.mark.parametrize(
    ("columns", "options", "cause"),
    [
        ({"y": SIZES}, {}, "single column"),
        ({"a": SIZES, "y": ["x"] * ROWS}, {"target": "y"}, "only one value"),
        ({"a": SIZES, "y": [""] * ROWS}, {"target": "y"}, "no values"),
        ({"a": range(3000), "y": [f"n{i}" for i in range(3000)]}, {"target": "y"}, "3,000 diff"),
        ({"a": SIZES, "y": ANSWERS}, {"task": "regression"}, "needs numbers"),
        ({"a": SIZES, "y": ANSWERS}, {"ignore": ["a"]}, "No column is left"),
    ],
)
def test_a_reading_that_cannot_be_trained_on_says_why(columns, options, cause):
    assert cause in understand(table(**columns), options).problem
    with pytest.raises(ValueError, match=cause):
        to_dataset(table(**columns), options)


def test_an_unknown_column_lists_the_known():
    with pytest.raises(ValueError, match=r"no column “3”. Its columns are: a, y"):
        understand(table(a=SIZES, y=ANSWERS), {"ignore": ["3"]})


def test_dropping_the_left_out_columns_changes_no_number():
    own = table(id=range(ROWS), y=ANSWERS, note=SIZES, stars=[1, 2, 3, 4] * 10, size=SIZES)
    options = {"target": "2", "categorical": ["4"]}
    whole = to_dataset(own, {**options, "ignore": ["note"]})
    part = to_dataset(own.only(["y", "stars", "size"]), options)
    assert (whole.inputs, whole.targets) == (part.inputs, part.targets)
    assert np.array_equal(whole.x, part.x)
    assert np.array_equal(whole.y, part.y)


def test_pictures_are_known_by_their_names_or_their_look():
    digits = engine.dataset("digits")
    assert (digits.picture, digits.x.shape) == ((8, 8), (1797, 64))
    rows = np.column_stack([digits.x, digits.y])[:300]
    assert to_dataset(read_pasted(csv_text([], rows)), {}).picture == (8, 8)
    noise = np.random.default_rng(0).integers(0, 17, rows.shape)
    assert to_dataset(read_pasted(csv_text([], noise)), {}).picture is None


@pytest.mark.parametrize(
    ("name", "splits", "least"), [("iris", 20, 0.93), ("penguins", 10, 0.97), ("digits", 2, 0.96)]
)
def test_the_samples_train_as_they_come(name, splits, least):
    assert name in BUILT_IN
    assert kind_of(name) == "table"
    assert table_of(name) is table_of(name)
    scores = [engine.train(name, data_seed=seed).scores.test_score for seed in range(splits)]
    assert np.mean(scores) >= least


def test_a_file_trains_in_its_own_units(tmp_path):
    path = tmp_path / "line.csv"
    path.write_text(csv_text(["y", "x"], [(1000 + 5 * size, size) for size in SIZES]))
    net = engine.train(path, target="y", lr=0.01)
    assert net.predict([2])[0] == pytest.approx(1010, abs=3)
    with pytest.raises(ValueError, match="no data set or file “pengiuns”"):
        engine.train("pengiuns")


def test_what_a_file_declares_decides_and_is_saved(tmp_path):
    rows = [f"{i % 3}\t{'ab'[i % 2]}\t{size}\t{i % 7}" for i, size in enumerate(SIZES)]
    head = ["zone\tripe\tsize\tbatch", "d\td\tc\tc", "\tclass\t\tmeta"]
    (tmp_path / "t.tab").write_text("\n".join([*head, *rows]))
    engine.train(tmp_path / "t.tab", epochs=1).save(tmp_path / "t.heni")
    data = engine.HeniNet.load(tmp_path / "t.heni").run.setup.dataset()
    assert [(own.name, own.labels) for own in data.inputs] == [
        ("zone", tuple("012")),
        ("size", None),
    ]
    assert data.targets[0].name == "ripe"
