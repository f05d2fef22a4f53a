"""What a table's cells are taken to mean: labels, units, percentages and gaps."""

import io

import numpy as np
import pandas as pd
import pytest

import engine
from engine import HeniNet
from engine.data.tables import reading
from engine.data.tables.reading import read_pasted
from engine.data.tables.roles import to_dataset, understand
from tests.tables import table, table_file

ROWS = 60
SIZES = [round(np.sin(i) * 9, 2) for i in range(ROWS)]
ANSWERS = ["yes", "no"] * (ROWS // 2)
LABELS_THAT_DIFFER = [
    ["007", "07", "012"],
    ["4000000000000001", "4000000000000002", "4000000000000003"],
    ["12345678901234567890", "12345678901234567891", "12345678901234567892"],
    ["AA", "Aa", "aa"],
    ["m²", "m2", "m³"],
    ["Maße", "Masse", "Masten"],
    ["1e1", "1_0", "ten"],
]


@pytest.mark.parametrize("large", [False, True])
@pytest.mark.parametrize("labels", [*LABELS_THAT_DIFFER, ["3.1", "3.10", "3.2"]], ids=str)
def test_labels_that_differ_are_never_merged(labels, large, monkeypatch):
    if large:
        monkeypatch.setattr(reading, "EXACT_BYTES", 0)
    own = table(size=SIZES, code=labels * 20)
    assert understand(own, {"target": "code"}).classes == dict.fromkeys(labels, 20)
    data = to_dataset(own, {"target": "size", "categorical": ["code"]})
    assert [data.inputs[0].show(place) for place in data.x[:3, 0]] == labels


def test_long_codes_stay_apart_in_python():
    y = np.array([2**60, 2**60 + 1, 2**60 + 2] * 10)
    x = (y - 2**60)[:, None]
    net = HeniNet([1, 6, 3], epochs=200).fit(x, y)
    assert np.array_equal(net.predict(x, rnd=True), y)


def test_spellings_that_are_merged_are_named():
    own = table(size=SIZES, kind=["1", "1.0", "1", "Red", "red", "red"] * 10)
    understood = understand(own, {"target": "kind"})
    assert understood.classes == {"1": 30, "red": 30}
    assert "In kind, “1.0” is taken to be “1”." in understood.notes


def test_numbers_among_lettered_codes_are_left_out_like_names():
    tickets = [f"PC {17000 + i}" if i % 4 == 0 else str(34000 + 7 * i) for i in range(ROWS)]
    understood = understand(table(ticket=tickets, size=SIZES, y=ANSWERS), {})
    assert (understood.inputs, understood.problem) == (("size",), "")


@pytest.mark.parametrize(
    ("form", "factor"),
    [
        ("{} km", 1),
        ("{}kg", 1),
        ("{} °C", 1),
        ("{} km/h", 1),
        ("{} m²", 1),
        ("EUR {}", 1),
        ("{}%", 0.01),
    ],
)
def test_a_number_may_have_its_unit_beside_it(form, factor):
    data = to_dataset(table(a=[form.format(size) for size in SIZES], y=ANSWERS), {})
    assert data.inputs[0].labels is None
    np.testing.assert_allclose(data.x[:, 0], np.multiply(SIZES, factor), rtol=1e-15)


def test_a_unit_may_be_plural_and_follow_a_decimal_comma():
    text = "age;y\n" + "1 year;a\n2,5 Years;b\n1.200,5 years;a\n" * 4
    assert to_dataset(read_pasted(text), {}).x[:3, 0].tolist() == [1, 2.5, 1200.5]


@pytest.mark.parametrize(
    ("cells", "named"),
    [
        ([f"{100 + i} {'km' if i % 3 else 'mi'}" for i in range(ROWS)], "“100 mi” in row 2"),
        ([f"{i}.5k" if i % 3 == 0 else f"{900 + i}" for i in range(ROWS)], "“0.5k” in row 2"),
        ([f"{i}%" if i != 55 else "55" for i in range(ROWS)], "“55” in row 57 has no % sign"),
    ],
)
def test_mixed_units_are_never_taken_for_one(cells, named):
    assert named in understand(table(a=cells, size=SIZES, y=ANSWERS), {}).problem


def test_classes_keep_their_unit_in_their_name():
    classes = understand(table(size=SIZES, y=["1 star", "2 stars", "3 stars"] * 20), {}).classes
    assert list(classes) == ["1 star", "2 stars", "3 stars"]


@pytest.mark.parametrize(("gap", "label"), [("NA", "NA"), ("", "(missing)"), ("?", "?")])
def test_a_category_that_is_often_missing_is_a_category(tmp_path, gap, label):
    alley = ["gravel", "gravel", "paved", gap, gap, gap] * 10
    y = ["no" if cell == gap else "yes" for cell in alley]
    net = engine.train(table_file(tmp_path / "t.csv", size=SIZES, alley=alley, y=y), target="y")
    assert net.run.problem.inputs.names[1:] == ("alley=gravel", "alley=paved", f"alley={label}")
    rows = [[1, cell] for cell in ("gravel", "NA", "", None, np.nan)]
    assert net.predict(rows, rnd=True).tolist() == ["yes", "no", "no", "no", "no"]


def test_a_few_gaps_are_no_category_but_an_unticked_box_is():
    sex = ["NA", "NA", *["f", "m"] * 29]
    data = to_dataset(table(sex=sex, cycles=["Yes", "", ""] * 20, car=[1, ""] * 30, y=SIZES), {})
    labels = [column.labels for column in data.inputs]
    assert labels == [("f", "m"), ("Yes", "(missing)"), ("1", "(missing)")]


def test_rounding_noise_is_no_input():
    noisy = [0.3, 0.1 + 0.2] * 30
    assert understand(table(a=noisy, size=SIZES, y=ANSWERS), {}).inputs == ("size",)
    assert "only one value" in understand(table(size=SIZES, y=noisy), {"target": "y"}).problem
    net = HeniNet([2, 4, 1], epochs=20).fit(np.column_stack([noisy, SIZES]), ANSWERS)
    one, other = net.predict([[0.3, 1], [0.1 + 0.2, 1]])
    assert one == pytest.approx(other, abs=1e-12)


def test_small_differences_between_large_numbers_are_no_noise():
    times = 1.7e12 + np.arange(ROWS)
    net = HeniNet([1, 1], epochs=100).fit(times[:, None], np.arange(ROWS) >= 30)
    assert net.scores.train_score > 0.95


def test_full_width_letters_are_the_same_label():
    assert understand(table(a=SIZES, y=["ｙｅｓ", *ANSWERS[1:]]), {}).classes == {
        "no": 30,
        "yes": 30,
    }


def test_points_that_may_be_thousands_between_semicolons_are_named():
    assert "“26.660” (row 2) could mean two" in read_pasted("a;price\n4;26.660\n5;12.160").notes[0]
    assert not read_pasted("a;price\n4.5;26.660\n5;12.160").notes


@pytest.mark.parametrize("cells", ["0.0 -0.0 1 1.0", "0 0,0 1 1,0", "5 5 1,000 1000"])
def test_one_number_written_two_ways_is_one_class(cells):
    own = table(size=SIZES, y=cells.split() * 15)
    assert list(understand(own, {}).classes.values()) == [30, 30]


@pytest.mark.parametrize("labels", [["Co", "CO", "Fe"], ["5 mW", "5 MW", "9 W"]])
def test_common_symbols_keep_their_case(labels):
    assert understand(table(size=SIZES, y=labels * 20), {}).classes == dict.fromkeys(labels, 20)


def test_declared_labels_are_taken_as_they_are():
    head = "@relation r\n@attribute a numeric\n@attribute y {NA,red,Red}\n@data\n"
    own = read_pasted(head + "1,NA\n2,red\n3,Red\n4,?\n" * 3)
    assert understand(own, {}).classes == {"NA": 3, "red": 3, "Red": 3}


@pytest.mark.parametrize(("form", "other"), [("${}", "¥1200"), ("{}m", "2M")])
def test_another_currency_or_a_like_unit_is_a_stray_word(form, other):
    data = to_dataset(table(a=[*map(form.format, range(1, ROWS)), other], y=ANSWERS), {})
    assert np.isnan(data.x[:, 0]).tolist() == [False] * (ROWS - 1) + [True]


@pytest.mark.parametrize(
    "head", ["a,b,y\n", "a,b,y\nd,d,d\n,,class\n", "a,b,y\nResponse,Response,Response\n"]
)
def test_the_index_that_pandas_writes_changes_nothing(head):
    text = head + "off,off,no\noff,on,yes\non,off,yes\non,on,no\n"
    data = to_dataset(read_pasted(pd.read_csv(io.StringIO(text)).to_csv()), {})
    assert ([own.name for own in data.inputs], len(data), data.is_truth_table) == (
        ["a", "b"],
        4,
        True,
    )
