"""The controls above the graph: how many layers, and each layer's neurons and activation."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QWidget

from engine.data import features
from engine.net.activations import ACTIVATIONS
from engine.net.losses import OUTPUTS
from engine.plots.graph_layout import GraphLayout
from engine.settings import OPTIONS
from heni_gui.models import edits
from heni_gui.models.bundle import Models
from heni_gui.views.widgets.basics import (
    Count,
    button,
    column,
    describe,
    label,
    row,
    styled,
    with_menu,
)
from heni_gui.views.widgets.icons import icon

HEIGHT = 42
STEPPER_WIDTH = 88


class Stepper(QFrame):
    """− 4 +, where the number can also be typed."""

    def __init__(self, name: str, what: str, limits: tuple[int, int], act: Callable[[int], None]):
        super().__init__()
        self.count = describe(
            styled(Count(*limits), "count"), name, what, f"{what}. Type any number."
        )
        self.count.setButtonSymbols(Count.ButtonSymbols.NoButtons)
        self.count.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.count.valueChanged.connect(act)
        self._buttons = {
            "minus": button(
                "", f"{name}_minus", f"{what}: one fewer", partial(self._step, -1), "tiny"
            ),
            "plus": button("", f"{name}_plus", f"{what}: one more", partial(self._step, 1), "tiny"),
        }
        for made in self._buttons.values():
            made.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the arrow keys do the same
        self.setLayout(
            row(self._buttons["minus"], (self.count, 1), self._buttons["plus"], spacing=0)
        )

    def _step(self, step: int) -> None:
        self.count.setValue(self.count.value() + step)

    def show_count(self, value: int, colour: str, side: int) -> None:
        self.count.setMaximum(max(value, self.count.maximum()))
        self.count.show_value(value)
        self.count.setMinimumWidth(10)
        ends = {"minus": self.count.minimum(), "plus": self.count.maximum()}
        for name, made in self._buttons.items():
            made.setIcon(icon(name, colour))
            made.setFixedSize(side, 22)
            made.setIconSize(QSize(1, 1) * min(side, 16))
            made.setEnabled(value != ends[name])


class LayerControls(QFrame):
    def __init__(self, parent: QWidget, models: Models, index: int) -> None:
        super().__init__(parent)
        space, what = models.space, f"Neurons in hidden layer {index + 1}"
        resize = partial(edits.set_layer, space, index)
        self.stepper = Stepper(f"layer_{index}", what, (1, edits.MOST_NEURONS_OFFERED), resize)
        tip = f"The activation of hidden layer {index + 1} alone."
        self.activation = button("", f"activation_{index}", tip, role="tiny")
        menu = with_menu(self.activation)
        for name, activation in ACTIVATIONS.items():
            action = menu.addAction(activation.label)
            action.triggered.connect(lambda _=False, name=name: resize(activation=name))
        self.setLayout(column(self.stepper, self.activation, spacing=0))


class ShapeBar(QWidget):
    """Lies over the top of the graph, with each layer's controls above its column."""

    def __init__(self, parent: QWidget, models: Models) -> None:
        super().__init__(parent)
        self._models = models
        self._layers: list[LayerControls] = []
        self._features = button("Features ▾", "features", OPTIONS["features"].help, role="tiny")
        self._menu = with_menu(self._features)
        self._menu.aboutToShow.connect(self._list_features)
        self._inputs, self._outputs = label(role="small"), label(role="small")
        for part in (self._features, self._inputs, self._outputs):
            part.setParent(self)
        for caption in (self._inputs, self._outputs):
            caption.setAlignment(Qt.AlignmentFlag.AlignCenter)

    def _list_features(self) -> None:
        space = self._models.space
        self._menu.clear()
        inputs = () if space.data is None else space.data.inputs
        for name in features.available(inputs):
            action = self._menu.addAction(features.FEATURES[name].label(inputs).replace("&", "&&"))
            action.setCheckable(True)
            action.setChecked(name in edits.features_in_use(space))
            action.triggered.connect(lambda _=False, name=name: edits.toggle_feature(space, name))

    def arrange(self, layout: GraphLayout) -> None:
        space, zoom = self._models.space, layout.zoom
        settings, height = space.setup.settings, round(HEIGHT * zoom)
        self.setGeometry(0, 0, int(layout.right) + 200, height)
        apart = layout.xs[1] - layout.xs[0]
        width = int(min(STEPPER_WIDTH * zoom, max(apart - 10, min(apart - 1, 54 * zoom))))
        while len(self._layers) < len(settings.hidden):
            previous = self._layers[-1].activation if self._layers else self._features
            self._layers.append(LayerControls(self, self._models, len(self._layers)))
            QWidget.setTabOrder(previous, self._layers[-1].stepper.count)
            QWidget.setTabOrder(self._layers[-1].stepper.count, self._layers[-1].activation)
        for index, controls in enumerate(self._layers):
            controls.setVisible(index < len(settings.hidden))
            if index < len(settings.hidden):
                colour = self._models.appearance.theme.text
                controls.stepper.show_count(
                    settings.hidden[index], colour, min(24, int(width - 27 * zoom) // 2)
                )
                name = ACTIVATIONS[settings.activations[index]].short_label
                controls.activation.setText(f"{name} ▾" if width > 75 else name.split()[0])
                controls.setGeometry(int(layout.xs[index + 1]) - width // 2, 0, width, height)

        run, middle = space.run, height * 11 // 20
        switchable = space.data is not None and bool(features.available(space.data.inputs))
        inputs, outputs = (
            (run.architecture.dense.sizes[0], run.architecture.outputs) if run else (0, 0)
        )
        self._inputs.setText(f"{inputs:,} input{'s' * (inputs != 1)}" if run else "Inputs")
        function = OUTPUTS[run.architecture.output].label if run else ""
        self._outputs.setText(
            f"{outputs} output{'s' * (outputs != 1)}\n{function}" if run else "Output"
        )
        wide = round(76 * zoom)
        left = int(min(layout.xs[0] - wide / 2, layout.xs[1] - width / 2 - wide))
        self._inputs.setGeometry(left, 0, wide, middle)
        self._features.setGeometry(left, middle, wide, height - middle)
        self._features.setVisible(switchable)
        wide = round(62 * zoom)
        self._outputs.setGeometry(
            int(max(layout.xs[-1] - wide / 2, layout.xs[-2] + width / 2)), 0, wide, height
        )
