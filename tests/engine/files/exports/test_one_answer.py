"""A raw row gives one prediction from a table, from Python and from the exported script."""

import runpy

import numpy as np
import pandas as pd
import pytest

import engine
from engine.analysis.other_table import input_names, read_to_predict
from engine.data.tables.reading import read_pasted
from engine.files.exports.predictions import predict_table
from tests.tables import table_file, text_of

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
CLEAN = {"price": 3.5, "share": 0.07, "range": 306, "club": "Infinity", "agent": "007"}
# Each raw cell, and the clean cell that it stands for.
CELLS = [
    *(("price", cell, 3.5) for cell in ("$3.5", " 3.50 ", "3,5", "3.5 $", "３.５")),
    *(("price", cell, None) for cell in ("-", "#DIV/0!", "NA", "", "none")),
    ("price", "(2)", -2),
    ("price", "1,234.5", 1234.5),
    ("share", "7%", 0.07),
    ("range", "306 km", 306),
    ("range", "306KM", 306),
    ("club", " INFINITY", "Infinity"),
    ("club", "#DIV/0!", None),
    ("club", "inf", "never seen"),
    ("agent", "3.0", "3"),
    ("agent", "12", "012"),
    ("agent", "7", "never seen"),  # it could be 007 or 07
    ("agent", "0012", "never seen"),
]


@pytest.fixture(scope="module")
def net(tmp_path_factory):
    random = np.random.default_rng(0)
    path = table_file(
        tmp_path_factory.mktemp("table") / "t.csv",
        price=[f"${price:.2f}" for price in random.uniform(0, 9, 60)],
        share=[f"{share}%" for share in random.integers(100, size=60)],
        range=[f"{km} km" for km in random.integers(100, 500, 60)],
        club=["Infinity", "Zero", "Zero"] * 20,
        agent=["007", "07", "012", "3"] * 15,
        y=random.normal(size=60),
    )
    return engine.train(path, target="y", epochs=5)


@pytest.fixture(scope="module")
def ways(net, tmp_path_factory):
    script = tmp_path_factory.mktemp("script") / "net.py"
    net.export(script)
    exported, model = runpy.run_path(str(script))["predict"], net.run.model()

    def from_a_table(rows):
        text = text_of(**{name: [row[name] for row in rows] for name in CLEAN})
        return predict_table(model, read_pasted(text, expected=input_names(model))).answers

    return [
        from_a_table,
        lambda rows: net.predict([list(row.values()) for row in rows]),
        lambda rows: net.predict(pd.DataFrame(rows).iloc[:, ::-1].rename(columns=str.upper)),
        lambda rows: exported([list(row.values()) for row in rows]),
        lambda rows: exported(pd.DataFrame(rows).iloc[:, ::-1]),
    ]


@pytest.mark.parametrize(("column", "raw", "clean"), CELLS)
def test_a_raw_row_gives_one_prediction(net, ways, column, raw, clean):
    expected = net.predict(list((CLEAN | {column: clean}).values()))
    for predict in ways:
        assert predict([CLEAN | {column: raw}])[0] == pytest.approx(expected, abs=1e-9)


def test_each_label_has_its_own_prediction(ways):
    rows = [CLEAN | {"agent": agent} for agent in ("007", "07", "012", "never seen")]
    rows += [CLEAN | {"club": club} for club in ("Zero", "never seen")]
    for predict in ways:
        assert len(np.unique(predict(rows))) == len(rows)


@pytest.mark.parametrize(
    ("column", "word"),
    [("price", "big"), ("price", "inf"), ("range", "190 mi"), ("price", "3.5 €")],
)
def test_a_word_is_refused_alone_and_missing_among_numbers(net, ways, column, word):
    expected = net.predict(list((CLEAN | {column: None}).values()))
    for predict in ways:
        with pytest.raises(ValueError, match=f"{column} needs a number, but row . has “{word}”"):
            predict([CLEAN | {column: word}])
        assert predict([CLEAN | {column: word}, CLEAN, CLEAN])[0] == pytest.approx(expected)


def test_a_data_frame_with_misplaced_columns_is_not_read_by_order(net):
    frame = pd.DataFrame([CLEAN]).rename(columns={"price": "cost"}).iloc[:, ::-1]
    with pytest.raises(ValueError, match="needs: price"):
        net.predict(frame)


@pytest.mark.parametrize(("cell", "number"), [("1.234", 1234), ("1,234", 1.234)])
def test_the_training_tables_decimal_mark_settles_a_doubt_everywhere(tmp_path, cell, number):
    (tmp_path / "de.csv").write_text("a;y\n" + "".join(f"{i},25;{i * i}\n" for i in range(20)))
    net = engine.train(tmp_path / "de.csv", target="y", epochs=2)
    table = read_to_predict(net.run, table_file(tmp_path / "new.csv", a=[cell]))
    assert predict_table(net.run.model(), table).answers[0] == net.predict([number])
    assert net.predict([cell]) == net.predict([number])


def test_a_plain_number_for_a_percentage_is_pointed_out(net):
    with pytest.warns(UserWarning, match="“55” without a % sign is 5500%"):
        net.predict(list((CLEAN | {"share": 55}).values()))
    text = text_of(**{name: [cell] for name, cell in (CLEAN | {"share": 55}).items()})
    assert "5500%" in " ".join(predict_table(net.run.model(), read_pasted(text)).notes)


def test_a_network_of_built_in_data_reads_written_numbers_too():
    net = engine.train("circle", epochs=1)
    assert net.predict(["$3.5", "7%"]) == net.predict([3.5, 0.07])
