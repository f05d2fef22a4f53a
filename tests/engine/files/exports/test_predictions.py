import csv
import io

import numpy as np
import pytest

import engine
from engine import HeniNet
from engine.analysis.other_table import input_names
from engine.data.sources import table_of
from engine.data.tables.reading import read_pasted
from engine.files.exports.csv_text import csv_text
from engine.files.exports.predictions import predict_table
from engine.training.run import Run
from engine.training.setup import Setup
from tests.examples import XOR_X


def trained(text, **options):
    return (
        Run.begin(Setup(read_pasted(text), {"lr": 0.02, "epochs": 60, **options})).train().model()
    )


def predicted(model, text):
    return predict_table(model, read_pasted(text, expected=input_names(model)))


def saved_rows(predictions):
    return list(csv.DictReader(io.StringIO(predictions.csv())))


@pytest.fixture(scope="module")
def shop():
    rows = [f"{i % 7 + 0.5};{('red;=1+1', 'blue;-1')[i % 2]}" for i in range(40)]
    return trained("\n".join(["size;colour;y", *rows]))


def test_formulas_stay_text_and_numbers_stay_numbers():
    row = ["=1+1", "@a", "+x", "-2+3", "-1", "-1,5", -1, 0.25, None, np.nan, "a\rb"]
    read = list(csv.reader(io.StringIO(csv_text(["=h"], [row]))))
    assert read[0] == ["'=h"]
    assert read[1] == ["'=1+1", "'@a", "'+x", "'-2+3", "-1", "-1,5", "-1", "0.25", "", "", "a\nb"]


def test_columns_are_matched_by_name_and_kept(shop):
    rows = saved_rows(predicted(shop, "prediction,COLOUR,size\n007,Red,1.50\nx,blue,2"))
    assert list(rows[0].items())[:4] == [
        ("prediction (2)", "007"),
        ("COLOUR", "Red"),
        ("size", "1.50"),
        ("prediction", "'=1+1"),
    ]
    assert rows[1]["prediction"] == "-1"
    assert float(rows[1]["probability -1"]) > 0.9 > float(rows[1]["probability =1+1"])


def test_unseen_categories_gaps_and_stray_words_are_counted(shop):
    notes = " ".join(predicted(shop, "size,colour\n1,green\n,green\nbig,red\n2,red").notes)
    assert "not seen in training in 2 rows" in notes
    assert "2 in size" in notes
    assert "row 4 has “big”" in notes


@pytest.mark.parametrize(
    ("text", "cause"),
    [("size,hue\n1,red", "needs: colour"), ("size,colour\nbig,red", "row 2 has “big”")],
)
def test_a_table_that_does_not_fit_says_why(shop, text, cause):
    with pytest.raises(ValueError, match=cause):
        predicted(shop, text)


def test_categories_that_look_like_numbers_stay_categories():
    model = trained("code;y\n" + "007;a\n1,5;b\nother;c\nmore;c\n" * 10)
    assert predicted(model, "code\n007").answers.tolist() == [["a"]]
    assert predicted(model, "code\n1,5\n1,5").answers.tolist() == [["b"], ["b"]]


@pytest.mark.parametrize("text", ["a,9,3,1", "9,3,1", "a,9,,1", "9,,1", "9 3 1"])
def test_a_headerless_row_suits_a_headerless_model(text):
    rows = [f"{'ab'[i % 2]},{9 - 8 * (i % 2)},{i % 5},{i % 3}" for i in range(40)]
    assert predicted(trained("\n".join(rows), target=1), text).answers.tolist() == [["a"]]


def test_a_table_gets_the_answers_that_its_rows_get():
    net = engine.train("penguins", epochs=5)
    predictions = predict_table(net.run.model(), table_of("penguins"))
    assert np.allclose(predictions.probabilities, net.run.model().predict(net.run.problem.data.x))


@pytest.mark.parametrize("text", ["x2,x1\n1,0", "x₁;x₂\n0;1", "0,1"])
def test_a_gate_takes_a_table(text):
    net = engine.train("or")
    (row,) = saved_rows(predicted(net.run.model(), text))
    assert row["prediction"] == "1"
    assert float(row["probability 1"]) == pytest.approx(net.predict([0, 1])[0], abs=1e-5)
    with pytest.raises(ValueError, match="x2 needs a number, but row 3 has nothing"):
        predicted(net.run.model(), "x1,x2\n0,1\n1,")


def test_several_targets_get_a_column_each():
    net = HeniNet([2, 3, 2], epochs=5).fit(XOR_X, [[0.5, 10], [1.5, 20], [2.5, 35], [3.5, 40]])
    (row,) = saved_rows(predicted(net.run.model(), "x1,x2\n1,0"))
    answers = [float(row[f"prediction {name}"]) for name in ("y₁", "y₂")]
    assert answers == pytest.approx(net.predict([1, 0]))
