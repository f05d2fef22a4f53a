import pytest

from engine.experiments.suggestions import suggested_values
from engine.experiments.sweep import plan
from engine.settings import OPTIONS, TABLE_OPTIONS, as_text
from engine.training.setup import Setup


@pytest.mark.parametrize("data", ["circle", "wave", "iris"])
@pytest.mark.parametrize("name", [name for name in OPTIONS if name not in TABLE_OPTIONS])
def test_the_value_in_use_is_among_the_suggestions(name, data):
    setup = Setup(data)
    values = suggested_values(name, setup.settings, setup.dataset())
    assert as_text(name, getattr(setup.settings, name)) in values or name in ("scale", "grey")


def test_suggestions_lie_around_the_value_in_use():
    setup = Setup("iris")
    assert suggested_values("hidden", setup.settings) == ["3", "6", "12", "24"]
    assert suggested_values("hidden", Setup().settings) == ["2", "3", "4", "8"]
    rates = suggested_values("lr", setup.settings)
    assert [trial.values["lr"] for trial in plan(setup, {"lr": rates}, 1)] == [
        0.001,
        0.003,
        0.01,
        0.03,
        0.1,
    ]
