"""A lesson is a TOML file of words, settings and goals. Nothing in it is ever run."""

import tomllib
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from engine.data.sources import BUILT_IN
from engine.settings import OPTIONS, as_text
from engine.training.setup import Setup

MOST_BYTES = 100_000
FACTS = (
    *("epoch", "updates", "finished", "solved", "by_hand", "layers", "finding"),
    *(
        "train_loss",
        "test_loss",
        "train_score",
        "test_score",
        "validation_loss",
        "validation_score",
    ),
    *("raced", "seeds", "stage"),
)
PanelName = Literal[
    "data",
    "runs",
    "race",
    "seeds",
    "sweep",
    "simple",
    "landscape",
    "backprop",
    "layers",
    "results",
    "predict",
    "functions",
]


class Part(BaseModel):
    model_config = ConfigDict(defer_build=True, extra="forbid", frozen=True, allow_inf_nan=False)


class Goal(Part):
    """Conditions on settings and on FACTS. All must hold at once."""

    equals: dict[str, str | bool | int | float] = {}
    at_least: dict[str, float] = {}
    at_most: dict[str, float] = {}

    @model_validator(mode="after")
    def _check(self) -> "Goal":
        names = [*self.equals, *self.at_least, *self.at_most]
        if not names:
            raise ValueError("a goal needs at least one condition")
        for name in names:
            if name not in FACTS and name not in OPTIONS:
                raise ValueError(f"“{name}” is neither an option nor one of: {', '.join(FACTS)}")
        return self

    def reached(self, facts: Mapping[str, Any]) -> bool:
        def same(name: str, wanted: object) -> bool:
            value = facts.get(name)
            return value == wanted or (name in OPTIONS and as_text(name, value) == str(wanted))

        numbers = {name: value for name, value in facts.items() if isinstance(value, int | float)}
        return (
            all(same(*item) for item in self.equals.items())
            and all(
                name in numbers and numbers[name] >= least for name, least in self.at_least.items()
            )
            and all(
                name in numbers and numbers[name] <= most for name, most in self.at_most.items()
            )
        )


class Demonstration(Part):
    """What "Show me" does: change settings, set weights, and then one action."""

    settings: dict[str, Any] = {}
    weights: list[list[list[float]]] | None = None  # each layer's rows: one an input, then biases
    then: Literal["train", "race", "seeds", "last_stage", "apply", "nothing"] = "train"
    race: Literal["mode", "activation", "optimizer", "lr"] = "mode"


class Step(Part):
    text: str
    goal: Goal
    panel: PanelName | None = None
    row: int | None = Field(None, ge=1)  # for the Backprop panel to follow
    show_me: Demonstration | None = None


class Lesson(Part):
    title: str
    data: str = "xor"
    settings: dict[str, Any] = {}
    question: str
    choices: list[str] = Field(min_length=2, max_length=4)
    answer: int  # counted from 1
    steps: list[Step] = Field(min_length=1)
    explanation: str

    @model_validator(mode="after")
    def _check(self) -> "Lesson":
        if self.data not in BUILT_IN:
            raise ValueError(f"data must be one of: {', '.join(BUILT_IN)}")
        if not 1 <= self.answer <= len(self.choices):
            raise ValueError(f"answer must be a number from 1 to {len(self.choices)}")
        setup = self.setup.but()
        for step in self.steps:
            setup = setup.but(**step.show_me.settings) if step.show_me else setup
        return self

    @property
    def setup(self) -> Setup:
        return Setup(self.data, self.settings)


def read_lesson(path: Path) -> Lesson:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise ValueError(f"it is larger than {MOST_BYTES // 1000} kB")
        return Lesson.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in first["loc"])
        cause = f"{place}: " * bool(place) + first["msg"].removeprefix("Value error, ")
    except OSError as error:
        cause = str(error.strerror)
    except UnicodeDecodeError:
        cause = "it is not UTF-8 text"
    except (ValueError, RecursionError) as error:
        cause = str(error)
    raise ValueError(f"{path.name} is not a lesson that Heni can read: {cause.rstrip('.')}.")


def built_in_lessons() -> list[Lesson]:
    folder = Path(str(files("heni_assets"))) / "lessons"
    return [read_lesson(path) for path in sorted(folder.glob("*.toml"))]
