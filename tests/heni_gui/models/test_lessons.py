"""Each lesson is played to its end, and what it claims is checked over 20 seeds."""

from functools import cache

import numpy as np
import pytest

import engine
from engine.backprop.update import explain
from engine.course.lesson import built_in_lessons, read_lesson
from engine.experiments.race import rivals
from engine.training.diagnosis.layer_stats import layer_stats
from engine.training.metrics import evaluate, solved
from engine.training.run import Run
from tests.examples import XOR_BY_HAND

LESSONS = dict(enumerate(built_in_lessons(), 1))
SEEDS = range(20)
OWN = """
title = "<b>Mine</b>"
question = "Will it?"
choices = ["Yes", "No"]
answer = 1
explanation = "It did."
[[steps]]
text = "Train."
goal = { equals = { solved = true } }
"""


@pytest.mark.parametrize("number", LESSONS)
def test_a_lesson_plays_to_its_end(user, number):
    lesson = LESSONS[number]
    user.full_speed()
    user.lesson(number)
    assert user.text("lesson_words") == lesson.question
    user.click(f"choice_{lesson.answer}")
    for index in range(len(lesson.steps)):
        user.settle()
        assert user.text("lesson_title").endswith(f"step {index + 1} of {len(lesson.steps)}")
        user.click("show_me")
    user.settle()
    assert user.text("lesson_title").endswith("you predicted it")
    assert user.text("lesson_words").split() == lesson.explanation.split()


def test_a_lesson_notices_what_the_student_does_alone(user):
    user.lesson(2)
    user.click("choice_3")
    user.type_weights(**XOR_BY_HAND)
    assert user.text("lesson_title").endswith("the answer: Yes, exactly")
    user.click("end_lesson")
    assert user.text("lesson_title") == ""


def test_a_lessons_settings_end_with_its_data_and_new_ends_the_lesson(user):
    user.lesson(2)
    user.type("epochs", 77)
    user.data("circle")
    assert user.space.setup.changes == {"epochs": 77}
    user.act("new")
    assert user.text("lesson_title") == ""


def test_one_step_does_not_count_as_having_trained(user):
    user.lesson(1)
    user.click("choice_1")
    user.click("step_button")
    user.settle()
    assert user.text("lesson_title").endswith("step 1 of 2")


def test_a_teachers_own_lesson_can_be_dropped_in(user, tmp_path):
    (tmp_path / "own.toml").write_text(OWN)
    user.drop(tmp_path / "own.toml")
    user.click("choice_1")
    user.train()
    assert (user.text("lesson_title"), user.text("lesson_words")) == (
        "<b>Mine</b> · you predicted it",
        "It did.",
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (OWN.replace("answer = 1", "answer = 3"), "answer must be"),
        (OWN.replace("solved", "sloved"), "steps 1 goal: “sloved”"),
        (OWN.replace('question = "Will it?"', ""), "question: Field required"),
        ("settings = { lr = -1 }" + OWN, "lr cannot be -1"),
        ('data = "/etc/hosts"' + OWN, "data must be one of"),
        (OWN + "[[", "line|end of document"),
        (OWN + "#" * 200_000, "larger than"),
    ],
    ids=range(7),
)
def test_a_faulty_lesson_is_explained(tmp_path, text, cause):
    (tmp_path / "own.toml").write_text(text)
    with pytest.raises(ValueError, match=cause):
        read_lesson(tmp_path / "own.toml")


def setup_at(number, step, seed):
    """As "Show me" leaves it at this step, counted from 1."""
    setup = LESSONS[number].setup.but(seed=seed)
    for own in LESSONS[number].steps[:step]:
        setup = setup.but(**own.show_me.settings)
    return setup


@cache
def run_at(number, step, seed):
    return Run.begin(setup_at(number, step, seed)).train()


def scores(*where):
    run = run_at(*where)
    return evaluate(run.problem, run.network())


def solves(*where):
    return solved(run_at(*where).problem, scores(*where))


def race(number, step, seed, option):
    setups = rivals(setup_at(number, step, seed), option, 375)
    return [Run.begin(setup).train().latest.record for setup in setups.values()]


def hidden_layer(seed):
    flat = run_at(1, 1, seed)
    return np.allclose(flat.model().predict(flat.problem.data.x), 0.5, atol=0.01) and solves(
        1, 2, seed
    )


def backprop(seed):
    run = Run.begin(setup_at(3, 0, seed))
    update = explain(run.problem, run.latest, run.settings, LESSONS[3].steps[0].row - 1)
    return update.gradient.parameters.all() and 0 < update.loss_after < update.loss


def modes(seed):
    stochastic, mini, batch = race(4, 1, seed, "mode")
    return stochastic.train < mini.train < batch.train and stochastic.updates == 375 * batch.updates


def rates(seed):
    crawl, leap, good = (run_at(5, step, seed).curve["train"] for step in (1, 2, 3))
    return (
        crawl[-1] > 0.5 and (np.diff(leap) > 0).mean() > 0.3 and good[-1] < 0.1 < leap[-20:].mean()
    )


def activations(seed):
    losses = [record.train for record in race(6, 2, seed, "activation")]
    return not solves(6, 1, seed) and np.argmax(losses) == 1


def vanishing(seed):
    run = run_at(7, 1, seed)
    layers = layer_stats(run.problem, run.network())
    starved = layers[0].gradient < layers[-1].gradient / 100
    return starved and scores(7, 1, seed).test_score < 0.7 and solves(7, 2, seed)


def symmetry(seed):
    first = run_at(8, 1, seed).network().dense.matrices[0]
    return np.allclose(first, first[:, :1]) and solves(8, 2, seed)


def luck(seed):
    two, four = engine.sweep("xor", {"hidden": [2, 4]}, 100, seed=100 * seed)
    return 35 <= two["solved"] <= 65 and four["solved"] >= 90


def overfitting(seed):
    curve, plain = run_at(10, 1, seed).curve, scores(10, 1, seed)
    cures = [scores(10, step, seed) for step in (2, 3)]
    cured = all(
        own.test_loss < plain.test_loss and own.train_loss > plain.train_loss for own in cures
    )
    return curve["test"][-1] > 1.5 * curve["test"].min() and cured


def features(seed):
    return not solves(11, 1, seed) and solves(11, 2, seed) and solves(11, 3, seed)


@pytest.mark.parametrize(
    "claim",
    [
        hidden_layer,
        backprop,
        modes,
        rates,
        activations,
        vanishing,
        symmetry,
        luck,
        overfitting,
        features,
    ],
)
def test_what_a_lesson_claims_holds_for_most_seeds(claim):
    assert sum(bool(claim(seed)) for seed in SEEDS) >= 18
    run_at.cache_clear()
