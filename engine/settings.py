"""Every option, once. The form, the flags, the files and the docs all follow this table."""

from collections.abc import Callable, Mapping
from difflib import get_close_matches
from functools import partial
from typing import Annotated, Any

import numpy as np
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from engine.data.features import FEATURES
from engine.data.pictures.sets import LARGEST_SIDE, SMALLEST_SIDE
from engine.net.activations import ACTIVATIONS
from engine.net.architecture import Convolutions
from engine.net.initializers import AUTOMATIC, INITIALIZERS
from engine.net.layers.pooling import POOLS
from engine.net.losses import LOSSES, OUTPUTS
from engine.net.optimizers import OPTIMIZERS
from engine.net.schedules import SCHEDULES
from engine.option_text import (
    read_activation,
    read_column,
    read_columns,
    read_features,
    read_sizes,
    read_targets,
)
from engine.options import (
    GENERATED,
    TABLES,
    WITH_PIXELS,
    Columns,
    Control,
    Group,
    Number,
    Option,
    Pick,
    Share,
    Switch,
    Text,
    Whole,
)

MOST_LAYERS = 100
MOST_ASIDE = 0.951  # of the rows
VALIDATION_OF_REST = 0.2  # the most that a preset takes of the rows that the test leaves


def _pick(table: Mapping[str, Any], auto: bool = False) -> Pick:
    labels = {name: getattr(entry, "label", entry) for name, entry in table.items()}
    return Pick({"auto": "Automatic", **labels} if auto else labels)


def _of_a_table(
    label: str, help: str, control: Control, read: Callable[[Any], Any] | None = None
) -> Option:
    return Option(
        label, help, "data", Group.TABLE, control, TABLES, read=read, of_one_data_set=True
    )


_of_pictures = partial(Option, data=WITH_PIXELS, of_one_data_set=True, suits="pixels")


def _has_convolution(settings: "Settings", _kind_of_data: str) -> bool:
    return bool(settings.conv)


def _has_hidden_layer(settings: "Settings", _kind_of_data: str) -> bool:
    return bool(settings.hidden)


FEW_ROWS = ("gate", "typed")  # kinds of data that have none to spare
KERNELS = (3, 5, 7)
RATES = (0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10)
PENALTIES = (0, 0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1)
MODES = {"stochastic": "Stochastic", "minibatch": "Mini-batch", "batch": "Batch"}
TASKS = {"classification": "Classification", "regression": "Regression"}
SPLITS = {"random": "At random", "time": "By time"}
CLASS_WEIGHTS = {"none": "None", "balanced": "Balanced"}
PRECISIONS = {"float64": "64-bit (float64)", "float32": "32-bit (float32)"}
Seed = Annotated[int, Field(ge=0, lt=2**63)]


# One option a paragraph reads better than the formatter's one argument a line.
# fmt: off
class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    hidden: Annotated[tuple[int, ...], Option(
        "Layer sizes", "Neurons in each hidden layer: 4, 8x8 or none.",
        "restart", Group.NETWORK, Text(), short="hidden", read=partial(read_sizes, "hidden"),
        joiner="x", redraws_start=True)] = (4,)
    conv: Annotated[tuple[int, ...], _of_pictures(
        "Convolutions", "Filters in each convolution, for pictures: 8x16 or none.",
        "restart", Group.NETWORK, Text(), short="conv", read=partial(read_sizes, "conv"),
        joiner="x", redraws_start=True)] = ()
    kernel: Annotated[int, _of_pictures(
        "Kernel", "The side of the patch that a filter sees: 3, 5 or 7.",
        "restart", Group.NETWORK, Number(KERNELS), needs=_has_convolution, redraws_start=True)] = 3
    pool: Annotated[str, _of_pictures(
        "Pooling", "After each convolution, four cells become their largest or their average.",
        "restart", Group.NETWORK, Pick(POOLS), needs=_has_convolution,
        redraws_start=True)] = "max"
    activation: Annotated[str | tuple[str, ...], Option(
        "Activation", "The bend in each hidden neuron. One for all, or one a layer: relu/tanh.",
        "restart", Group.MAIN, _pick(ACTIVATIONS), needs=lambda own, _: own.hidden or own.conv,
        read=read_activation, joiner="/")] = "tanh"
    mode: Annotated[str, Option(
        "Gradient mode", "Update after each row, after each small batch, or once an epoch.",
        "live", Group.MAIN, Pick(MODES))] = "minibatch"
    batch_size: Annotated[int, Field(ge=1, le=10**6), Option(
        "Batch size", "Rows in one mini-batch.",
        "live", Group.MAIN, Whole(), needs=lambda own, _: own.mode == "minibatch")] = 10
    lr: Annotated[float, Field(gt=0, le=1e12), Option(
        "Learning rate", "How far each update moves the weights. Left alone, it follows the "
        "optimizer.",
        "live", Group.MAIN, Number(RATES), short="rate")] = OPTIMIZERS["sgd"].usual_rate
    epochs: Annotated[int | None, Field(ge=1, le=10**9), Option(
        "Epochs", "Passes over the training rows before training stops.",
        "live", Group.TRAINING, Whole(100), unset="never")] = 1000
    seed: Annotated[Seed, Option(
        "Seed", "Chooses the starting weights and the order of the rows.",
        "restart", Group.TRAINING, Whole(), redraws_start=True)] = 0
    optimizer: Annotated[str, Option(
        "Optimizer", "The rule that turns a gradient into a step.",
        "restart", Group.LEARNING, _pick(OPTIMIZERS))] = "sgd"
    schedule: Annotated[str, Option(
        "Schedule", "Cosine lowers the rate smoothly to 0 over the epochs, and then starts again.",
        "live", Group.LEARNING, _pick(SCHEDULES))] = "constant"
    l1: Annotated[float, Field(ge=0, le=1e6), Option(
        "L1 penalty", "Pulls weights to exactly zero, so that few are used.",
        "live", Group.OVERFITTING, Number(PENALTIES), short="L1")] = 0.0
    l2: Annotated[float, Field(ge=0, le=1e6), Option(
        "L2 penalty", "Keeps weights small, which smooths the answer.",
        "live", Group.OVERFITTING, Number(PENALTIES), short="L2")] = 0.0
    dropout: Annotated[float, Field(ge=0, le=0.95), Option(
        "Dropout", "Share of hidden neurons switched off at random for each training row.",
        "live", Group.OVERFITTING, Share(0.9), needs=_has_hidden_layer)] = 0.0
    shift: Annotated[int, Field(ge=0, le=LARGEST_SIDE // 2), _of_pictures(
        "Shift", "Training pictures move by up to so many pixels, at random.",
        "live", Group.OVERFITTING, Whole())] = 0
    flip: Annotated[bool, _of_pictures(
        "Mirror", "Half the training pictures are mirrored, at random. Not for digits or letters.",
        "live", Group.OVERFITTING, Switch())] = False
    class_weight: Annotated[str, Option(
        "Class weights", "Balanced gives each class the same share of the loss, however few its "
        "rows.",
        "restart", Group.LEARNING, Pick(CLASS_WEIGHTS), of_one_data_set=True,
        suits="classes")] = "none"
    init: Annotated[str, Option(
        "Initializer", "How the starting weights are drawn. Automatic is He for ReLU and its "
        "kin, else Glorot. Quiet output is that with the last layer ten times smaller.",
        "restart", Group.LEARNING, _pick(AUTOMATIC | INITIALIZERS), redraws_start=True)] = "auto"
    init_scale: Annotated[float, Field(ge=0, le=1000), Option(
        "Start scale", "Multiplies the starting weights.",
        "restart", Group.LEARNING, Number((0.01, 0.1, 0.25, 0.5, 1, 2, 5, 10)),
        redraws_start=True)] = 1.0
    train_biases: Annotated[bool, Option(
        "Train biases", "Whether biases learn too, or stay as they start.",
        "live", Group.LEARNING, Switch())] = True
    target_loss: Annotated[float | None, Field(ge=0), Option(
        "Target loss", "Stop when the training loss falls to this.",
        "live", Group.STOPPING, Number((None, 0.1, 0.03, 0.01, 0.003, 0.001)), unset="off")] = None
    patience: Annotated[int | None, Field(ge=1, le=10**9), Option(
        "Patience", "Stop when the validation loss has not improved for this many epochs, and "
        "show the best one.",
        "data", Group.STOPPING, Whole(5), unset="off",
        needs=lambda own, kind: own.patience or kind not in FEW_ROWS)] = None
    threshold: Annotated[float, Field(gt=0, lt=1), Option(
        "Threshold", "With two classes, the later one is the answer when its probability is above "
        "this. It changes no weight.",
        "live", Group.ANSWERS, Number((0.1, 0.3, 0.5, 0.7, 0.9)), of_one_data_set=True,
        suits="two classes")] = 0.5
    task: Annotated[str, Option(
        "Task", "Whether the target holds classes or amounts.",
        "data", Group.ENDS, _pick(TASKS, auto=True), of_one_data_set=True)] = "auto"
    output: Annotated[str, Option(
        "Output", "The function in the last layer. Automatic follows the task.",
        "data", Group.ENDS, _pick(OUTPUTS, auto=True), of_one_data_set=True)] = "auto"
    loss: Annotated[str, Option(
        "Loss", "How wrongness is measured. Automatic follows the task.",
        "data", Group.ENDS, _pick(LOSSES, auto=True), of_one_data_set=True)] = "auto"
    scale: Annotated[bool | None, Option(
        "Scale inputs", "Standardise the inputs, and a regression's target. Left alone, it is "
        "on for tables and arrays.",
        "data", Group.ENDS, Switch(), unset="auto", of_one_data_set=True)] = None
    log_target: Annotated[bool, Option(
        "Log target", "Learn the logarithm of a skewed amount. Answers are in its own units, and "
        "never negative.",
        "data", Group.ENDS, Switch(), of_one_data_set=True, suits="amounts")] = False
    precision: Annotated[str, Option(
        "Arithmetic", "How exactly numbers are held. Automatic is float64, but float32 for large "
        "networks and data.",
        "restart", Group.ENDS, _pick(PRECISIONS, auto=True))] = "auto"
    picture_size: Annotated[int | None, Field(ge=SMALLEST_SIDE, le=LARGEST_SIDE), Option(
        "Picture size", "The side that pictures are brought to. Left alone, it is 32, or their own "
        "if all have one small size.",
        "data", Group.ENDS, Number((None, 14, 28, 32, 48, 64)), frozenset({"pictures"}),
        unset="auto", of_one_data_set=True)] = None
    grey: Annotated[bool | None, Option(
        "Grey", "Whether pictures lose their colours. Left alone, they keep any that they have.",
        "data", Group.ENDS, Switch(), frozenset({"pictures"}), unset="auto",
        of_one_data_set=True)] = None
    points: Annotated[int, Field(ge=1, le=100_000), Option(
        "Points", "How many points are generated.",
        "data", Group.DATA, Whole(50), GENERATED)] = 500
    noise: Annotated[float, Field(ge=0, le=1), Option(
        "Noise", "How far generated points stray from their pattern.",
        "data", Group.DATA, Share(0.5), GENERATED)] = 0.0
    validation_share: Annotated[float, Field(ge=0, le=0.9), Option(
        "Validation share", "Share of rows kept out of training, to watch and to choose by. The "
        "test rows then stay unseen until you ask.",
        "data", Group.DATA, Share(0.5), of_one_data_set=True,
        needs=lambda own, kind: own.validation_share or kind in ("table", "pictures"))] = 0.0
    test_share: Annotated[float, Field(ge=0, le=0.9), Option(
        "Test share", "Share of rows kept out of training, to test on.",
        "data", Group.DATA, Share(0.9), of_one_data_set=True,
        needs=lambda own, kind: own.test_share or kind not in FEW_ROWS)] = 0.25
    split: Annotated[str, Option(
        "Split", "Which rows are set aside. Automatic takes the latest if the rows are at regular "
        "times, and else any at random.",
        "data", Group.ENDS, _pick(SPLITS, auto=True), WITH_PIXELS - {"sketched"},
        needs=lambda own, _: own.sets_rows_aside, of_one_data_set=True)] = "auto"
    lags: Annotated[int, Field(ge=0, le=2000), Option(
        "Lags", "How many past values of the target are inputs.",
        "data", Group.DATA, Whole(), TABLES, of_one_data_set=True, suits="a past")] = 0
    data_seed: Annotated[Seed, Option(
        "Data seed", "Chooses the generated points and the test rows.",
        "data", Group.ENDS, Whole(),
        needs=lambda own, kind: own.sets_rows_aside or kind == "generated")] = 0
    features: Annotated[tuple[str, ...] | None, Option(
        "Features", "What the network is fed, for data with one or two inputs.",
        "data", Group.NETWORK, Pick({name: name for name in FEATURES}), unset="auto",
        read=read_features, of_one_data_set=True, redraws_start=True)] = None
    target: Annotated[str | tuple[str, ...] | None, _of_a_table(
        "Target", "The table's column to predict: a name, or a number from 1. There may be "
        "several.", Columns(), read_targets)] = None
    ignore: Annotated[tuple[str, ...], _of_a_table(
        "Left out", "Columns to leave out.", Columns(), read_columns)] = ()
    use: Annotated[tuple[str, ...], _of_a_table(
        "Used", "Columns to use although Heni would leave them out.", Columns(), read_columns)] = ()
    categorical: Annotated[tuple[str, ...], _of_a_table(
        "Categories", "Columns to read as categories.", Columns(), read_columns)] = ()
    numeric: Annotated[tuple[str, ...], _of_a_table(
        "Numbers", "Columns to read as numbers; a word in one counts as missing.",
        Columns(), read_columns)] = ()
    sheet: Annotated[str | None, _of_a_table(
        "Sheet", "The workbook's sheet: a name, or a number from 1.", Text(), read_column)] = None
    encoding: Annotated[str | None, _of_a_table(
        "Encoding", "How a text file's bytes are read, such as cp1250. Left alone, it is Unicode "
        "or else this system's code page.", Text())] = None
    # fmt: on

    @model_validator(mode="before")
    @classmethod
    def _rate_follows_optimizer(cls, values: dict[str, Any]) -> dict[str, Any]:
        optimizer = OPTIMIZERS.get(str(values.get("optimizer")))
        return {"lr": optimizer.usual_rate, **values} if optimizer else values

    @field_validator("*", mode="before")
    @classmethod
    def _read_as_people_write(cls, value: Any, info: ValidationInfo) -> Any:
        option = OPTIONS[str(info.field_name)]
        if isinstance(value, np.ndarray | np.generic):
            value = value.tolist()
        if isinstance(value, str) and value and value == option.unset:
            return None
        return option.read(value) if option.read and value is not None else value

    @model_validator(mode="after")
    def _check(self) -> "Settings":
        for name, option in OPTIONS.items():
            value = getattr(self, name) if option.choices else None
            for choice in [value] if isinstance(value, str) else value or ():
                if choice not in option.choices:
                    known = ", ".join(option.choices)
                    hint = " The sigmoid is called logistic." * (choice == "sigmoid")
                    raise ValueError(f"{name} cannot be “{choice}”. Choose from: {known}.{hint}")
        if self.validation_share + self.test_share > MOST_ASIDE:
            raise ValueError(
                f"A validation share of {self.validation_share:g} and a test share of "
                f"{self.test_share:g} leave too few rows to train on. Lower one of them."
            )
        if min(self.hidden, default=1) < 1:
            raise ValueError(f"A layer needs at least one neuron, but hidden is {self.hidden}.")
        if min(self.conv, default=1) < 1:
            raise ValueError(f"A convolution needs at least one filter, but conv is {self.conv}.")
        if self.kernel not in KERNELS:
            raise ValueError(f"kernel cannot be {self.kernel}. Choose 3, 5 or 7.")
        for name, sizes in (("hidden", self.hidden), ("conv", self.conv)):
            if len(sizes) > MOST_LAYERS:
                raise ValueError(f"{name} has {len(sizes)} layers; the limit is {MOST_LAYERS}.")
        if len(self.activations) != len(self.hidden):
            raise ValueError(
                f"activation names {len(self.activations)} functions for "
                f"{len(self.hidden)} hidden layers. Give one, or one for each layer."
            )
        return self

    @property
    def activations(self) -> tuple[str, ...]:
        chosen = self.activation
        return (chosen,) * len(self.hidden) if isinstance(chosen, str) else chosen

    @property
    def convolutions(self) -> Convolutions:
        """They bend as the first hidden layer does."""
        chosen = self.activation
        first = chosen if isinstance(chosen, str) else next(iter(chosen), "tanh")
        return Convolutions(self.conv, self.kernel, self.pool, first)

    @property
    def sets_rows_aside(self) -> bool:
        return bool(self.test_share or self.validation_share or self.patience)

    def batch_rows(self, rows: int) -> int:
        """How many of the training rows make one update."""
        return min(rows, {"stochastic": 1, "batch": rows}.get(self.mode, self.batch_size))

    def rate_at(self, epoch: float) -> float:
        """The learning rate after so many epochs."""
        done = epoch % self.epochs / self.epochs if self.epochs else 0.0
        return self.lr * SCHEDULES[self.schedule].share(done)

    def but(self, **changes: Any) -> "Settings":
        return make_settings({**dict(self), **changes})

    def changes_from(self, other: "Settings") -> dict[str, Any]:
        return {name: value for name, value in self if value != getattr(other, name)}


OPTIONS: dict[str, Option] = {
    name: next(item for item in info.metadata if isinstance(item, Option))
    for name, info in Settings.model_fields.items()
}
COLUMN_LISTS = ("ignore", "use", "categorical", "numeric")
TABLE_OPTIONS = tuple(name for name, option in OPTIONS.items() if option.group is Group.TABLE)
READING_OPTIONS = ("sheet", "encoding")  # these act as a file is read, and never afterwards


def options_in(group: Group) -> list[str]:
    return [name for name, option in OPTIONS.items() if option.group is group]


def make_settings(values: Mapping[str, Any]) -> Settings:
    """Settings from keywords or text, or a ValueError in plain words."""
    for name in values:
        if name not in OPTIONS:
            close = get_close_matches(name, OPTIONS, 1)
            hint = f"Did you mean {close[0]}?" if close else f"Choose from: {', '.join(OPTIONS)}."
            raise ValueError(f"There is no option “{name}”. {hint}")
    try:
        return Settings(**values)
    except ValidationError as error:
        first = error.errors()[0]
        if first["type"] == "value_error":
            raise ValueError(str(first["ctx"]["error"])) from None
        reason = first["msg"].replace("Input should", "it should")
        name = str(first["loc"][0])
        reason += f", or be “{OPTIONS[name].unset}”" * bool(OPTIONS[name].unset)
        raise ValueError(f"{name} cannot be {first['input']!r}: {reason}.") from None


def read_options(values: Mapping[str, Any]) -> dict[str, Any]:
    """Those that say how a file is read, checked."""
    names = (*READING_OPTIONS, "picture_size", "grey")
    return dict(make_settings({name: values[name] for name in names if name in values}))


def layered(preset: Mapping[str, Any], changes: Mapping[str, Any]) -> Settings:
    """The defaults, then the data's preset, then what the user changed."""
    values = {**preset, **changes}
    if "lr" not in changes and values.get("optimizer", "sgd") != preset.get("optimizer", "sgd"):
        values.pop("lr", None)  # the preset's rate was chosen for the preset's optimizer
    settings = make_settings({**values, "validation_share": changes.get("validation_share", 0)})
    if "validation_share" in changes or not (settings.test_share and "validation_share" in preset):
        return settings  # so a test share of 0 alone trains on every row
    room = round(VALIDATION_OF_REST * (1 - settings.test_share), 2)
    return settings.model_copy(update={"validation_share": min(preset["validation_share"], room)})


def as_text(name: str, value: Any) -> str:
    """A value as it is written on the command line."""
    if value is None:
        return OPTIONS[name].unset or "none"
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return OPTIONS[name].joiner.join(map(str, value)) or "none"
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def in_words(name: str, value: Any) -> str:
    """A setting as a short phrase: "ReLU", "rate 0.3"."""
    option = OPTIONS[name]
    if name in ("activation", "mode", "optimizer") and isinstance(value, str):
        return option.choices[value].split(" (")[0]
    return f"{option.short or option.label.lower()} {as_text(name, value)}"
