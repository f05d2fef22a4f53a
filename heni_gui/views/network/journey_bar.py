"""The controls above a picture's way: each convolution's filters, and each layer's neurons."""

from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from engine.net.activations import ACTIVATIONS
from engine.net.layers.pooling import POOLS
from engine.plots.journey_layout import Box, JourneyLayout
from engine.settings import KERNELS
from heni_gui.models import picture_edits
from heni_gui.models.bundle import Models
from heni_gui.views.network.shape_bar import HEIGHT, STEPPER_WIDTH, LayerControls, Stepper
from heni_gui.views.widgets.basics import button, column, with_menu


class ConvolutionControls(QFrame):
    def __init__(self, parent: QWidget, models: Models, index: int) -> None:
        super().__init__(parent)
        space, what = models.space, f"Filters in convolution {index + 1}"
        resize = partial(picture_edits.set_filters, space, index)
        self.stepper = Stepper(f"filters_{index}", what, (1, picture_edits.MOST_FILTERS), resize)
        tip = "The kernel's size, and the pooling that follows, for all convolutions."
        self.shape = button("", f"kernel_{index}", tip, role="tiny")
        menu = with_menu(self.shape)
        kernels = {side: f"Kernel of {side} × {side}" for side in KERNELS}
        pools = {kind: f"{name.replace('None', 'No')} pooling" for kind, name in POOLS.items()}
        for option, choices in (("kernel", kernels), ("pool", pools)):
            for value, words in choices.items():
                action = menu.addAction(words)
                action.setObjectName(f"{option}_{value}")
                change = partial(space.change, f"change the {option}", None, **{option: value})
                action.triggered.connect(lambda _=False, change=change: change())
            menu.addSeparator()
        self.setLayout(column(self.stepper, self.shape, spacing=0))


class JourneyBar(QWidget):
    def __init__(self, parent: QWidget, models: Models) -> None:
        super().__init__(parent)
        self._models = models
        self._convolutions: list[ConvolutionControls] = []
        self._layers: list[LayerControls] = []

    def arrange(self, layout: JourneyLayout) -> None:
        settings, height = self._models.space.setup.settings, round(HEIGHT * layout.zoom)
        self.setGeometry(0, 0, round(layout.room.x + layout.room.width), height)
        while len(self._convolutions) < len(settings.conv):
            self._convolutions.append(
                ConvolutionControls(self, self._models, len(self._convolutions))
            )
        while len(self._layers) < len(settings.hidden):
            self._layers.append(LayerControls(self, self._models, len(self._layers)))
        for controls in (
            *self._convolutions[len(settings.conv) :],
            *self._layers[len(settings.hidden) :],
        ):
            controls.hide()
        boxes = [own.box for own in layout.columns if own.kind == "convolution"]
        for own, box, filters in zip(self._convolutions, boxes, settings.conv, strict=False):
            own.shape.setText(f"{settings.kernel}×{settings.kernel} filters ▾")
            self._place(own, box, filters, layout.zoom)
        boxes = [own.box for own in layout.columns if own.kind in ("weights", "neurons")]
        layers = zip(self._layers, boxes, settings.hidden, settings.activations, strict=False)
        for layer, box, neurons, name in layers:
            layer.activation.setText(f"{ACTIVATIONS[name].short_label.split()[0]} ▾")
            self._place(layer, box, neurons, layout.zoom)

    def _place(
        self, controls: ConvolutionControls | LayerControls, box: Box, count: int, zoom: float
    ) -> None:
        width = int(min(STEPPER_WIDTH * zoom + 4, box.width + 10 * zoom))
        side = min(24, int(width - 27 * zoom) // 2)
        controls.stepper.show_count(count, self._models.appearance.theme.text, side)
        controls.setGeometry(round(box.middle - width / 2), 0, width, self.height())
        controls.show()
