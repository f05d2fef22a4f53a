import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from engine.net.dense_part import BIAS
from tests.driver import Key
from tests.examples import XOR_BY_HAND


def blueness(widget, point):
    colour = QColor(widget.grab().toImage().pixel(point.toPoint()))
    return colour.blue() - colour.red()


def weights(user):
    return user.space.run.network(user.space.moment).weights


def test_xor_can_be_typed_in_by_hand(user):
    user.more()
    user.type("layer_0", 2)
    user.choose("activation", "ReLU")
    user.choose("output", "Linear")
    user.type_weights(**XOR_BY_HAND)
    assert [row[3] for row in user.cells("truth_table")] == ["0.000", "1.000", "1.000", "0.000"]
    user.click("layer_0_plus")
    user.act("undo")
    assert [row[3] for row in user.cells("truth_table")] == ["0.000", "1.000", "1.000", "0.000"]


def test_hovering_gives_four_digits(user):
    user.train()
    network = user.space.run.network()
    assert user.graph.describe_at(user.spot(0, 1, 3)).startswith(
        f"Weight x₂ → h₄ = {network.weights[0][1, 3]:#.4g}\n"
    )
    assert user.graph.describe_at(user.spot(1, BIAS, 0)).startswith(
        f"Bias of output = {network.biases[1][0]:#.4g}\n"
    )


def test_an_edge_is_coloured_by_its_sign_and_a_drag_is_one_undo(user):
    user.train()
    trained, spot = user.space.run, user.spot(1, 0, 0)
    before = weights(user)[1][0, 0]
    for direction in (1, -1):
        user.drag(
            user.graph, spot, spot + QPointF(100 * direction, 0), spot + QPointF(600 * direction, 0)
        )
        assert weights(user)[1][0, 0] == pytest.approx(before + 12 * direction, abs=0.01)
        user.key("graph", Key.Key_Escape)
        user.models.scene.select(None)
        assert direction * blueness(user.graph, spot) > 100
        user.act("undo")
        assert user.space.run is trained


def test_the_keyboard_edits_weights(user):
    user.graph.setFocus()
    for key in (Key.Key_Right, Key.Key_Down, Key.Key_Minus):
        QTest.keyClick(user.graph, key)
    QTest.keyClicks(user.find("weight_value"), "2.5")
    user.key("weight_value", Key.Key_Return)
    assert weights(user)[1][1, 0] == -2.5
    assert not user.find("weight_value").isVisible()


def test_pictures_and_boundary_agree_with_predict_the_same_way_up(user):
    user.data("moons")
    user.type("epochs", 100)
    user.train()
    model, canvas, side = (
        user.space.run.model(),
        user.window.main_plot.canvas,
        user.graph.diagram.layout.tile,
    )
    canvas.draw()
    checked = 0
    for place in ((-5.4, 4.9), (4.6, 5.3), (5.2, -4.4), (-4.7, -5.5), (1.1, -5.2), (-0.7, 5.4)):
        offset = QPointF(place[0], -place[1]) * side / 12
        hidden = np.tanh(np.array(place) @ model.network.weights[0] + model.network.biases[0])
        answer = 2 * model.predict(np.array([place]))[0, 0] - 1
        seen = [(canvas, canvas.position_of(canvas.plot.axes, place), answer)]
        seen += [
            (user.graph, user.tile(2, 0) + offset, answer),
            (user.graph, user.tile(0, 1) + offset, place[1]),
        ]
        seen += [
            (user.graph, user.tile(1, index) + offset, value) for index, value in enumerate(hidden)
        ]
        for widget, point, value in seen:
            if abs(value) > 0.7 and not (
                widget is user.graph and place[0] < -4 > place[1]
            ):  # the bias's dot
                assert np.sign(blueness(widget, point)) == np.sign(value)
                checked += 1
    assert checked > 25


def test_hovering_a_neuron_shows_it_in_the_big_plot(user):
    canvas = user.window.main_plot.canvas
    user.mouse(user.graph, "Move", user.tile(0, 0), held=False)
    canvas.draw()
    assert user.text("boundary_title") == "One neuron's output"
    right, left = (
        blueness(canvas, canvas.position_of(canvas.plot.axes, (x, 0.5))) for x in (1.2, -0.25)
    )
    assert right > 60 > 0 > left


def test_hard_colours_are_flat(user):
    user.click("hard")
    canvas = user.window.main_plot.canvas
    canvas.draw()
    places = [(x, y) for x in (-0.2, 0.5, 1.2) for y in (-0.2, 0.5, 1.2)]
    assert (
        len({blueness(canvas, canvas.position_of(canvas.plot.axes, place)) for place in places})
        == 2
    )


def test_features_are_switched_in_the_graph(user):
    user.data("circle")
    for place in (2, 3, 0, 1):
        user.drag(user.graph, user.tile(0, place))
    assert user.space.run.problem.inputs.names == ("x₁²", "x₂²")
    for place in (2, 3):
        user.drag(user.graph, user.tile(0, place))
    assert "Switch on at least one" in user.text("advice")
    assert not user.find("train_button").isEnabled()
    menu = user.find("features").menu()
    menu.aboutToShow.emit()
    menu.actions()[4].trigger()
    assert user.space.run.problem.inputs.names == ("x₁x₂",)


def test_each_layer_can_have_its_own_activation(user):
    user.click("hidden_plus")
    user.find("activation_1").menu().actions()[2].trigger()
    assert user.space.run.architecture.dense.activations == ("tanh", "relu")
    assert user.find("activation").currentText() == "Per layer"
    user.click("hidden_plus")
    assert user.space.run.architecture.dense.activations == ("tanh", "relu", "relu")


def test_eight_layers_of_512_are_shortened_and_fit(user):
    user.type("layer_0", 512)
    user.type("hidden", 8)
    user.settle()
    layout = user.graph.diagram.layout
    assert layout.sizes == (2, *[512] * 8, 1)
    assert max(layout.shown) <= 8
    assert layout.tile >= 17
    assert user.graph.width() <= user.graph.parentWidget().width()


def test_dead_neurons_are_marked(user):
    user.type("layer_0", 2)
    user.choose("activation", "ReLU")
    user.type_weights([[[1, -1], [1, -1]], [[1], [1]]], [[0, -1], [0]])
    assert "dead" in user.graph.describe_at(user.tile(1, 1))
    assert "dead" not in user.graph.describe_at(user.tile(1, 0))
