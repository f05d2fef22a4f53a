"""The bar along the top: Train and its fellows, the main settings, the speed and the epoch."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from engine.options import Group
from engine.phrases import counted
from engine.settings import OPTIONS, options_in
from heni_gui.models.bundle import Models
from heni_gui.threads.worker import SPEEDS
from heni_gui.views.widgets.basics import (
    STRETCH,
    Line,
    Slider,
    box,
    button,
    column,
    describe,
    label,
    row,
    styled,
    with_menu,
)
from heni_gui.views.widgets.controls import control_for
from heni_gui.views.widgets.icons import icon

LETTER_WIDTH, NARROWEST_FIELD = 6, 72
ROOMY_WIDTH, NARROWEST = 1150, 770  # below the first, buttons lose their words
BUTTONS_WIDTH = 300  # then, with the gaps
BUTTONS = ("train", "step", "reset", "new_start")


def _width_of(name: str) -> int:
    """Room for its label, and for its longest choice beside the arrow."""
    option = OPTIONS[name]
    longest = max(map(len, option.choices.values()), default=0)
    return max(NARROWEST_FIELD, LETTER_WIDTH * len(option.label) + 4, LETTER_WIDTH * longest + 38)


class Transport(QFrame):
    def __init__(self, models: Models, actions: dict[str, QAction]) -> None:
        super().__init__()
        styled(self, "card")
        self._space = space = models.space
        self._appearance, self._actions = models.appearance, actions
        self._buttons = [self._button_for(actions[name]) for name in BUTTONS]
        stepper = self._buttons[1]
        with_menu(stepper).addActions([actions["step"], actions["step_update"]])
        stepper.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        self._fields: dict[str, QWidget] = {
            name: box(
                column(label(OPTIONS[name].label, "small"), control_for(space, name), spacing=2)
            )
            for name in options_in(Group.MAIN)
        }
        tip = "How fast training goes. Slow it down to watch single updates."
        self._speed = describe(Slider(len(SPEEDS) - 1), "speed", "Speed", tip)
        self._speed.valueChanged.connect(lambda index: space.set_speed(SPEEDS[index]))
        self._pace = Line("small", "pace")
        self._pace_box = box(column(self._pace, (self._speed, 1), spacing=2))
        self._updates, self._epoch = Line("small", "updates"), Line("figure", "epoch")
        self._clock = box(column(self._updates, (self._epoch, 1), spacing=2))
        fields = row(*self._fields.values(), self._pace_box, spacing=12)
        self.setLayout(row(row(*self._buttons), fields, STRETCH, self._clock, spacing=22, margin=8))
        for line in (self._updates, self._epoch):
            line.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

        for signal in (space.running_changed, space.run_changed, space.setup_changed):
            signal.connect(self._show_state)
        models.scene.figures_changed.connect(self._show_epoch)
        models.appearance.changed.connect(self._restyle)
        self._restyle()

    def _button_for(self, action: QAction) -> QToolButton:
        name = action.objectName()
        made = button(action.iconText(), f"{name}_button", "", role="primary" * (name == "train"))
        made.setDefaultAction(action)
        return made

    @property
    def _roomy(self) -> bool:
        return self.width() >= ROOMY_WIDTH * self._appearance.zoom

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._restyle()

    def minimumSizeHint(self) -> QSize:
        return QSize(round(NARROWEST * self._appearance.zoom), super().minimumSizeHint().height())

    def _restyle(self) -> None:
        zoom, style = self._appearance.zoom, Qt.ToolButtonStyle
        for name, made in zip(BUTTONS, self._buttons, strict=True):
            self._actions[name].setIcon(icon(name, self._appearance.theme.text))
            words = name == "train" or self._roomy
            made.setToolButtonStyle(
                style.ToolButtonTextBesideIcon if words else style.ToolButtonIconOnly
            )
            made.setIconSize(QSize(18, 18) * zoom)
            made.setFixedHeight(round(36 * zoom))
        self._buttons[0].setFixedWidth(round(92 * zoom))
        widths = {field: _width_of(name) for name, field in self._fields.items()}
        widths[self._clock] = 150 if self._roomy else 120
        giving: dict[QWidget, int] = {self._pace_box: 130}
        giving[self._fields["activation"]] = widths.pop(self._fields["activation"])
        room = self.width() / zoom - BUTTONS_WIDTH - sum(widths.values())
        squeeze = min(1, max(0.5, room / sum(giving.values())))
        for part, width in (widths | giving).items():
            part.setFixedWidth(round(width * (squeeze if part in giving else 1) * zoom))
        self._show_state()

    def _show_state(self) -> None:
        space, train = self._space, self._actions["train"]
        word = "Pause" if space.running else "Train"
        train.setText(f"&{word}")
        train.setIconText(word)
        train.setIcon(icon(word.lower(), "white"))
        self._buttons[0].setAccessibleName(word)
        for name in (*BUTTONS, "step_update"):
            self._actions[name].setEnabled(not space.error)
        for name, field in self._fields.items():
            field.setHidden(not space.offers(name))
        self._speed.show_value(SPEEDS.index(space.speed))
        self._pace.say(str(space.speed))
        self._show_epoch()

    def _show_epoch(self) -> None:
        space, moment = self._space, self._space.moment
        epoch, updates = (moment.epoch, moment.updates) if moment else (0, 0)
        epochs = space.setup.settings.epochs
        reached = max(1, epoch + (space.running or bool(moment and moment.row)))
        goal = f" / {-(-reached // epochs) * epochs:,}" if epochs and epoch < 100_000 else ""
        self._epoch.say(f"{epoch:,}{goal}")
        self._updates.say(
            f"Epoch ({counted(updates, 'update')})" if updates and self._roomy else "Epoch"
        )
