import pytest
from PySide6.QtWidgets import QMenu, QMessageBox

from engine.data.sources import BUILT_IN
from heni_gui.views.widgets import dialogs
from tests.driver import Key


def test_every_data_set_can_be_chosen_and_stepped(user):
    for name, title in BUILT_IN.items():
        user.data(name)
        user.click("step_button")
        user.settle()
        user.window.main_plot.canvas.draw()
        assert user.text("data_title").startswith(title)
        assert user.text("epoch").startswith("1 / ")
        user.click("data_card")
        assert user.find(f"data_{name}").isChecked()
        user.find(f"data_{name}").window().close()


def test_a_preset_gives_way_to_what_the_user_changed(user):
    user.more()
    user.data("spiral")
    assert (user.find("optimizer").currentText(), user.find("layer_0").value()) == ("Adam", 16)
    user.type("lr", 0.02)
    user.data("circle")
    assert (user.find("optimizer").currentText(), user.find("lr").currentText()) == (
        "Plain descent",
        "0.02",
    )
    assert "rate 0.02" in user.text("advice")
    user.click("fix")
    assert (user.find("lr").currentText(), user.text("advice")) == ("0.1", "")
    user.type("lr", 0.02)
    user.more()
    user.click("use_preset")
    user.choose("optimizer", "RMSProp")
    assert user.find("lr").currentText() == "0.003"


def test_a_column_chosen_while_other_data_is_on_its_way_is_ignored(user):
    user.data("penguins")
    user.choose("main_view", "Two-column")
    user.click("data_card")
    user.click("data_iris")
    user.choose("up", "year")
    user.settle()
    assert user.find("up").currentText() in [column.name for column in user.space.data.inputs]
    assert user.models.scene.axes is None


def test_regenerate_and_test_points(user):
    user.data("circle")

    def points():
        return user.window.main_plot.canvas.plot.moving[1].collection.get_offsets().tolist()

    before = points()
    assert len(before) == 375
    user.click("show_test")
    assert len(points()) == 500
    user.click("regenerate")
    assert points()[0] != before[0]
    assert "test" in user.text("score")


def test_drawing_says_what_to_do_next_and_can_be_undone(user):
    canvas = user.window.main_plot.canvas
    user.data("drawn")
    assert "Click in the plot" in user.text("advice")
    user.drag_in_plot(canvas, (-3, -3), (-3, 0), (-3, 3))
    assert "Add points of another class" in user.text("advice")
    user.click("pen_1")
    user.drag_in_plot(canvas, (3, 1))
    assert user.space.data.x[-1] == pytest.approx([3, 1], abs=0.06)
    user.train()
    assert user.text("score") == "100.0%"
    user.key("test_share", Key.Key_Right)
    assert "too few" in user.text("advice")
    user.act("undo")
    user.click("eraser")
    user.drag_in_plot(canvas, (-3, 0))
    assert len(user.space.data) == 3
    user.click("clear_points")
    for expected in (3, 4, 3, 0):
        user.act("undo")
        assert len(user.space.data) == expected


def test_a_drawing_waits_while_other_data_is_tried(user):
    user.data("drawn")
    user.key("boundary", Key.Key_Up)
    user.key("boundary", Key.Key_Return)
    user.data("xor")
    user.data("drawn")
    assert user.space.data.x.tolist() == [[0, 0.5]]


def test_a_half_adder_can_be_typed(user):
    user.act("add_targets")
    user.type_cell("truth_table", 3, 3, 1)
    assert user.text("data_title") == "Typed rows"
    user.train()
    answers = [[round(float(cell)) for cell in row[4:]] for row in user.cells("truth_table")]
    assert answers == [[0, 0], [1, 0], [1, 0], [0, 1]]
    user.choose("shown_target", "y₂")
    assert user.models.scene.frame.colouring.output == 1


def test_editing_a_gate_asks_before_it_replaces_typed_rows(user, monkeypatch):
    user.type_cell("truth_table", 0, 0, 7)
    user.data("and")
    monkeypatch.setattr(dialogs, "ask", lambda *_: QMessageBox.StandardButton.No)
    user.type_cell("truth_table", 1, 0, 9)
    user.data("typed")
    assert [row[0] for row in user.cells("truth_table")] == ["7", "0", "1", "1"]


def test_the_table_grows_and_shrinks_and_refuses_words(user):
    for action in user.find("table_size").findChild(QMenu).actions():
        if action.objectName().startswith("add"):
            action.trigger()
    assert (user.space.data.x.shape, user.space.data.y.shape) == ((5, 3), (5, 2))
    user.type_cell("truth_table", 0, 0, "one")
    assert "“one” is not a number" in user.text("advice")
    assert user.cells("truth_table")[0][0] == "0"
    for part in ("rows", "inputs", "targets"):
        user.act(f"remove_{part}")
    assert (user.space.data.x.shape, user.space.data.y.shape) == ((4, 2), (4, 1))
