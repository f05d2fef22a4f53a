import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QMessageBox,
    QScrollArea,
    QScrollBar,
)

from heni_gui.drawer import PANELS
from tests.driver import Driver


def controls(user):
    kinds = (QAbstractButton, QComboBox, QAbstractSpinBox, QAbstractSlider)
    found = [own for kind in kinds for own in user.window.findChildren(kind) if own.isVisible()]
    return [
        own
        for own in found
        if not isinstance(own, QScrollBar) and not own.inherits("QTableCornerButton")
    ]


def test_every_control_has_a_name_a_tooltip_and_a_place_in_the_tab_order(user):
    user.data("drawn")
    user.more()
    for name in PANELS:
        user.panel(name)
        for control in controls(user):
            assert control.objectName() and control.accessibleName(), control
            assert "</p>" in control.toolTip(), control.objectName()
            by_arrow_keys = control.objectName().endswith(("_plus", "_minus"))
            assert by_arrow_keys or control.focusPolicy() & Qt.FocusPolicy.TabFocus


def test_no_part_flashes_up_as_a_window_of_its_own(qapp):
    shown = []

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and watched.isWidgetType() and watched.isWindow():
                shown.append(watched)
            return False

    watcher = Watcher()
    qapp.installEventFilter(watcher)
    user = Driver()
    for name in PANELS:
        user.panel(name)
    qapp.removeEventFilter(watcher)
    user.close()
    assert shown == [user.window]


def test_tab_goes_round_the_whole_window(user):
    user.panel("sweep")
    reached = []
    for _ in range(120):
        user.window.focusNextChild()
        reached.append(user.window.focusWidget().objectName())
    wanted = [
        "step_button",
        "activation",
        "speed",
        "data_xor",
        "epochs",
        "hidden",
        "graph",
        "tab_runs",
        "start_sweep",
        "hard",
        "log",
    ]
    assert sorted(wanted, key=reached.index) == wanted


@pytest.mark.parametrize("presenting", [False, True])
def test_every_panel_fits_at_1280_by_720(user, presenting):
    if presenting:
        user.act("presentation")
    user.train()
    for name in PANELS:
        page = user.panel(name).parentWidget().parentWidget()
        assert isinstance(page, QScrollArea)
        assert (page.horizontalScrollBar().maximum(), page.verticalScrollBar().maximum()) == (
            0,
            0,
        ), name
        assert user.window.size().toTuple() == (1280, 720)


def test_dark_colours_reach_everything_and_are_remembered(user):
    def lightness(driver):
        widgets = (driver.window, driver.graph, driver.window.loss.canvas)
        driver.window.loss.canvas.draw()
        return [own.grab().toImage().pixelColor(own.width() - 2, 2).lightness() for own in widgets]

    assert min(lightness(user)) > 200
    user.act("dark")
    user.settle()
    assert max(lightness(user)) < 60
    other = Driver()
    assert max(lightness(other)) < 60
    other.close()


def test_the_functions_panel_picks_out_the_activation_in_use(user):
    user.choose("activation", "ReLU")
    user.panel("functions")
    for axes in user.find("functions").figure.axes:
        assert max(axes.lines, key=lambda line: line.get_linewidth()).get_label() == "ReLU"
    assert "max(0, z)" in user.text("formulas")


@pytest.mark.parametrize(("action", "words"), [("about", "Heni 0."), ("guide", "press Train")])
def test_help(user, action, words):
    user.act(action)
    box = user.window.findChild(QMessageBox)
    assert words in box.text()
    box.close()
