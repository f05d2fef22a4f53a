import csv

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication, QLabel, QPushButton

from heni_gui.drawer import PANELS
from heni_gui.views.widgets.cell_styles import ALERT
from tests.tables import table_file

NAMES = ["id", r"$\frac{", "<b>", "shade", "fruit"]


def fruit_rows(count=120):
    random = np.random.default_rng(0)
    kinds = ["=1+1", "pear"]
    return [
        [
            row + 1,
            round(random.normal(10 * (row % 2)), 2),
            round(random.normal(), 2),
            "ab"[row // 2 % 2] * 3,
            kinds[row % 2],
        ]
        for row in range(count)
    ]


@pytest.fixture
def fruit(tmp_path):
    path = tmp_path / "fruit.csv"
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([NAMES, *fruit_rows()])
    return path


def use(user, path):
    user.drop(path)
    user.click("use_table")
    user.settle()


def test_from_a_dropped_file_to_a_saved_prediction(user, fruit, files, tmp_path):
    user.drop(fruit)
    assert user.find("target").currentText() == "fruit"
    assert [row[1] for row in user.cells("columns")] == [
        "Left out",
        "Input",
        "Input",
        "Input",
        "Target",
    ]
    assert user.cells("preview")[0][4] == "=1+1"
    user.click("use_table")
    user.train()
    assert user.text("score") == "100.0% · validation 100.0%"
    user.choose("main_view", "Two-column")
    assert "shade is held at" in user.text("held")

    user.panel("results")
    assert "Always guessing" in user.text("results_summary")
    assert user.cells("results_table") == [
        ["=1+1", "100%", "100%", "9"],
        ["pear", "100%", "100%", "9"],
    ]
    files.append(tmp_path / "report.html")
    user.click("save_report")
    user.settle()
    assert "100.0%" in (tmp_path / "report.html").read_text(encoding="utf-8")
    user.choose("results_list", "Inputs")
    assert user.cells("results_table")[0][0] == NAMES[1]

    user.panel("predict")
    user.type_cell("one_row", 0, 1, "10,5")
    user.choose_in_cell("one_row", 2, 1, "bbb")
    user.settle()
    assert user.text("prediction") == "fruit = pear"
    assert not user.text("prediction_remark")
    user.type_cell("one_row", 0, 1, "105")
    user.settle()
    assert "Far outside the training rows" in user.text("prediction_remark")
    assert user.find("one_row").item(0, 1).data(ALERT)
    files += [fruit, tmp_path / "out.csv"]
    user.click("predict_table")
    user.settle()
    assert [row[0] for row in user.cells("predicted")] == ["=1+1", "pear"] * 60
    user.click("save_predictions")
    user.settle()
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        saved = list(csv.DictReader(file))
    assert [row["prediction"] for row in saved] == ["'=1+1", "pear"] * 60


def test_a_prediction_never_replaces_its_input(user, fruit, files):
    use(user, fruit)
    user.act("step")
    before = fruit.read_bytes()
    user.panel("predict")
    files += [fruit, fruit]
    user.click("predict_table")
    user.settle()
    user.click("save_predictions")
    user.settle()
    assert "is the file that was read" in user.text("advice")
    assert fruit.read_bytes() == before


def test_users_words_stay_text_in_every_panel(user, fruit):
    use(user, fruit)
    user.click("step_button")
    for name in PANELS:
        user.panel(name)
        for label in user.window.findChildren(QLabel):
            assert "<b>" not in label.text() or label.textFormat() == Qt.TextFormat.PlainText
    user.choose("main_view", "Two-column")
    canvas = user.window.main_plot.canvas
    canvas.draw()
    assert canvas.plot.axes.get_ylabel() == "<b>"
    user.choose("across", "shade")
    user.choose("up", "shade")
    canvas.draw()
    assert [label.get_text() for label in canvas.plot.axes.get_yticklabels()] == ["aaa", "bbb"]


def test_roles_can_be_changed_in_the_preview(user, fruit):
    use(user, fruit)
    user.click("columns_button")
    user.choose_in_cell("columns", 3, 1, "Left out")
    user.choose("target", "<b>")
    assert user.find("task").currentText() == "Automatic (regression)"
    user.key("columns", Qt.Key.Key_Return)
    user.settle()
    assert [own.name for own in user.space.data.inputs] == [NAMES[1], "fruit"]
    assert user.text("score_name") == "R²"
    user.act("undo")
    user.settle()
    assert user.text("score_name") == "Accuracy"


def test_the_only_target_keeps_its_role_and_a_kind_can_be_chosen(user, fruit):
    user.drop(fruit)
    user.choose_in_cell("columns", 4, 1, "Input")
    assert user.cells("columns")[4][1] == "Target"
    assert "Choose another target first" in user.text("problem")
    user.choose_in_cell("columns", 2, 2, "Category")
    user.click("use_table")
    user.settle()
    assert user.space.setup.settings.categorical == (NAMES[2],)


def test_cells_can_be_pasted(user):
    QApplication.clipboard().setText(
        "\n".join("\t".join(map(str, row)) for row in [NAMES, *fruit_rows()])
    )
    user.act("paste")
    user.settle()
    user.click("use_table")
    user.settle()
    assert (user.text("data_title"), user.text("data_size")) == (
        "Pasted table",
        "120 rows · split at random",
    )


def test_a_workbooks_sheet_can_be_chosen(user, files, tmp_path):
    book = openpyxl.Workbook()
    for sheet, count in ((book.active, 40), (book.create_sheet("more"), 80)):
        for row in [NAMES[:4], *(row[:4] for row in fruit_rows(count))]:
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    files.append(tmp_path / "book.xlsx")
    user.click("data_card")
    user.click("data_open")
    user.settle()
    user.choose("sheet", "more")
    user.settle()
    assert len(user.cells("preview")) == 80


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"\x89PNG\x00\x01" * 9, "not a"), (b"a\n1\n2\n3\n", "column")],
)
def test_a_bad_table_is_named_and_the_run_is_kept(user, tmp_path, content, cause):
    user.train()
    run = user.space.run
    (tmp_path / "bad.csv").write_bytes(content)
    user.drop(tmp_path / "bad.csv")
    assert cause in (user.text("advice") or user.text("problem"))
    assert user.space.run is run


def test_reading_can_be_cancelled(user, fruit):
    user.window.files.open(fruit)
    user.click("cancel_reading")
    user.settle()
    assert not user.window.findChild(QPushButton, "use_table")


def test_a_drawn_digit_is_recognised(user):
    user.data("digits")
    user.train()
    user.panel("predict")
    ring = [
        QPointF(75 + 30 * np.cos(turn), 75 + 50 * np.sin(turn)) for turn in np.linspace(0, 6.3, 20)
    ]
    for digit, stroke in (("0", ring), ("1", [QPointF(40, 20), QPointF(40, 120)])):
        user.click("clear_pad")
        user.drag(user.find("pad"), *stroke)
        user.settle()
        assert user.text("picture_answer") == digit


def test_the_preview_names_a_guessed_encoding_and_can_change_it(user, tmp_path):
    text = "waga,owoc\n" + "".join(f"{i}.5,{('jabłko', 'gruszka')[i % 2]}\n" for i in range(20))
    (tmp_path / "owoce.csv").write_bytes(text.encode("cp1250"))
    user.drop(tmp_path / "owoce.csv")
    assert "cp1252, which gives “jab³ko”" in user.find("notes").toPlainText()
    user.choose("encoding", "Central European")
    user.settle()
    assert user.cells("preview")[0][1] == "jabłko"
    user.click("use_table")
    user.settle()
    assert user.space.run.problem.target.labels == (("gruszka", "jabłko"),)


def test_text_that_fits_no_guess_asks_for_its_encoding(user, tmp_path):
    (tmp_path / "t.csv").write_bytes("a,b\n1,šťáva\n2,voda\n".encode("cp1250"))
    user.drop(tmp_path / "t.csv")
    user.act("read_as_cp1250")
    user.settle()
    assert user.cells("preview")[0][1] == "šťáva"


def test_several_targets_can_be_chosen(user, fruit):
    user.drop(fruit)
    user.choose("target", NAMES[1])
    user.choose_in_cell("columns", 2, 1, "Target")
    user.click("use_table")
    user.settle()
    assert user.space.run.problem.target.names == (NAMES[1], NAMES[2])


def test_predict_begins_with_every_digit_of_a_typical_value(user, tmp_path):
    times = 1_700_000_000 + 96.25 * np.arange(40)
    use(user, table_file(tmp_path / "t.csv", when=times, reading=times + 0.5))
    user.train()
    user.panel("predict")
    (typical,) = user.space.run.problem.inputs.typical
    assert float(user.cells("one_row")[0][1]) == typical
    answer = user.space.run.model().predict(np.array([[typical]])).item()
    assert float(user.text("prediction").split()[-1]) == pytest.approx(answer, abs=0.06)
    user.type_cell("one_row", 0, 1, "$1,700,000,100.5")
    user.settle()
    assert float(user.text("prediction").split()[-1]) == pytest.approx(1_700_000_101, abs=200)
