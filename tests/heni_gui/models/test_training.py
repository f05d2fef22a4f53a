import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt, QThread
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import engine
from engine.options import Group
from engine.settings import OPTIONS, TABLE_OPTIONS, as_text, options_in
from heni_gui.threads.worker import Worker
from heni_gui.views.widgets.controls import OptionSlider
from heni_gui.window import MainWindow
from tests.driver import Key, spin
from tests.tables import series_file


def endless(user):
    user.type("epochs", 0)
    user.full_speed()
    user.start_training()


def test_a_newcomer_presses_train_and_xor_is_learnt(user):
    assert user.text("epoch") == "0 / 1,000"
    assert user.window.drawer.current is None
    user.click("train_button")
    assert user.text("train_button") == "Pause"
    user.settle()
    assert (user.text("epoch"), user.text("score"), user.text("train_button")) == (
        "1,000 / 1,000",
        "4 / 4",
        "Train",
    )
    assert [round(float(row[3])) for row in user.cells("truth_table")] == [0, 1, 1, 0]
    assert user.window.main_plot.canvas.frames > 10
    assert user.text("advice") == ""
    assert np.array_equal(user.space.run.latest.state, engine.train("xor").run.latest.state)


def test_train_after_the_last_epoch_goes_on(user):
    user.type("epochs", 50)
    user.train()
    user.train()
    assert user.text("epoch") == "100 / 100"
    assert user.window.loss.canvas.plot.moving[0].get_xdata()[-1] == 100


def test_steps_are_one_epoch_or_one_update_however_fast_they_come(user):
    user.choose("mode", "Stochastic")
    for _ in range(3):
        user.click("step_button")
    user.act("step_update")
    user.settle()
    assert (user.text("epoch"), user.text("updates")) == ("3 / 1,000", "Epoch (13 updates)")


def test_reset_keeps_the_start_and_new_start_does_not(user):
    start = user.cells("truth_table")
    endless(user)
    user.click("reset_button")
    user.settle()
    assert (user.text("epoch"), user.cells("truth_table")) == ("0", start)
    user.click("new_start_button")
    assert user.find("seed").value() == 1
    assert user.cells("truth_table") != start


def test_space_trains_and_pauses(user):
    user.type("epochs", 0)
    QTest.keyClick(user.find("epochs"), Key.Key_Space)
    user.wait(lambda: user.space.run.latest.updates)
    QTest.keyClick(user.window, Key.Key_Space)
    user.settle()
    paused = user.text("epoch")
    spin(50)
    assert paused == user.text("epoch") == f"{user.space.run.latest.epoch:,}"


def test_the_slowest_speed_shows_every_update(user):
    user.key("speed", Key.Key_Home)
    assert user.text("pace") == "2 updates/s"
    seen = []
    user.space.moment_changed.connect(lambda: seen.append(user.space.moment.updates))
    user.click("train_button")
    user.wait(lambda: 2 in seen)
    assert set(seen) - {0} == {1, 2}


def test_live_settings_change_in_mid_run_and_are_marked(user):
    endless(user)
    run = user.space.run
    user.type("lr", "0,05")
    user.wait(lambda: run.changes)
    user.choose("mode", "Mini-batch")
    user.type("batch_size", 2)
    user.wait(lambda: run.latest.batch_rows == 2)
    assert user.space.run is run
    assert run.changes[0].words == "rate 0.05"
    user.click("train_button")
    user.settle()
    assert "rate 0.05" in [
        text.get_text().strip() for text in user.window.loss.canvas.plot.axes.texts
    ]


def test_a_change_of_shape_in_mid_run_starts_again(user):
    endless(user)
    user.click("layer_0_plus")
    user.click("hidden_plus")
    user.click("layer_1_minus")
    assert user.text("network_size").startswith("2-5-4-1")
    assert user.space.run.latest.epoch == 0
    user.wait(lambda: user.space.run.latest.epoch)
    user.click("hidden_minus")
    user.click("hidden_minus")
    assert user.text("network_size") == "2-1 · 3 parameters"


def test_a_number_still_being_typed_is_entered_by_clicking_train(user):
    epochs = user.reach("epochs")
    epochs.setFocus()
    epochs.selectAll()
    QTest.keyClicks(epochs, "7")
    user.train()
    assert user.text("epoch") == "7 / 7"


@pytest.mark.parametrize(
    "busy_with", ["training", "preparing", "start_race", "start_seeds", "start_sweep"]
)
def test_closing_at_any_moment_ends_every_thread(user, busy_with):
    user.data("spiral")
    if busy_with == "training":
        endless(user)
    elif busy_with == "preparing":
        user.type("layer_0", 512)
    else:
        user.panel(busy_with.removeprefix("start_"))
        user.click(busy_with)
    assert user.window.close()
    assert not any(thread.isRunning() for thread in user.window.findChildren(QThread))


def test_a_window_deleted_without_closing_takes_its_thread_along(qtbot):
    window = MainWindow()
    worker = window.findChild(Worker)
    window.models.space.train()
    ended = []
    worker.finished.connect(lambda: ended.append(True), Qt.ConnectionType.DirectConnection)
    with qtbot.waitSignal(worker.destroyed):
        window.deleteLater()
    assert ended


def test_divergence_is_explained_and_its_fix_can_be_undone(user):
    user.data("plane")
    user.choose("activation", "Linear")
    user.type("lr", 10)
    user.train()
    broken = user.space.run
    assert "diverged" in user.text("advice")
    assert "nan" not in user.text("loss_figures")
    user.click("fix")
    user.settle()
    assert user.space.run.latest.record.train < 0.01
    user.act("undo")
    user.settle()
    assert (user.space.run, user.find("lr").currentText()) == (broken, "10")


def test_undoing_a_live_change_leaves_the_present_run_alone(user):
    user.train()
    user.type("lr", 0.5)
    user.click("reset_button")
    run = user.space.run
    user.act("undo")
    assert (user.space.run, user.find("lr").currentText()) == (run, "0.25")


def test_a_bad_number_is_named_and_put_back(user):
    for typed, message in (("fast", "“fast” is not a number"), ("-1", "lr cannot be -1")):
        user.type("lr", typed)
        assert message in user.text("advice")
        assert user.find("lr").currentText() == "0.25"


def test_every_option_has_a_control_that_sets_it_and_can_be_undone(user, tmp_path):
    user.data("circle")
    user.more()
    user.panel("results")
    names = [name for name in OPTIONS if name not in (*TABLE_OPTIONS, *options_in(Group.NETWORK))]
    for name in sorted(names, key=lambda name: not user.space.offers(name)):
        user.settle()
        if name in ("shift", "flip", "picture_size", "grey"):
            user.data("fashion")
        elif not user.space.offers(name):
            user.drop(series_file(tmp_path / "series.csv"))
            user.click("use_table")
            user.settle()
        before, control = user.space.setup.settings, user.reach(name)
        if name in ("train_biases", "log_target", "flip"):
            user.click(name)
        else:
            QTest.keyClick(
                control,
                Key.Key_Up
                if isinstance(control, OptionSlider) or hasattr(control, "stepUp")
                else Key.Key_Down,
            )
        if user.space.setup.settings == before:  # it stood on its last choice
            QTest.keyClick(control, Key.Key_Up)
        changed = user.space.setup.settings
        assert name in changed.changes_from(before), name
        user.act("undo")
        assert user.space.setup.settings == before
        user.act("redo")
        assert as_text(name, getattr(user.space.setup.settings, name)) == as_text(
            name, getattr(changed, name)
        )
        user.act("undo")


def test_the_wheel_never_changes_a_value(user):
    user.data("circle")
    before = user.space.setup
    for name in ("points", "noise", "lr", "activation", "layer_0"):
        none = (
            Qt.MouseButton.NoButton,
            Qt.KeyboardModifier.NoModifier,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        wheel = QWheelEvent(QPointF(5, 5), QPointF(5, 5), QPoint(), QPoint(0, -120), *none)
        user.find(name).setFocus()
        QApplication.sendEvent(user.find(name), wheel)
    assert user.space.setup is before


def test_the_loss_axis_can_be_logarithmic(user):
    user.train()
    user.click("log")
    canvas = user.window.loss.canvas
    canvas.draw()
    assert "0.01" in [label.get_text() for label in canvas.plot.axes.get_yticklabels()]


def test_outputs_of_one_half_are_not_counted_as_right(user):
    user.click("hidden_minus")
    user.train()
    assert [row[-1] for row in user.cells("truth_table")] == ["0.500 ?"] * 4
    assert user.text("score") == "0 / 4"
    assert "cannot decide on any row" in user.text("advice")
