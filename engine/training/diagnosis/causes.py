"""The rules that say why a network fits its training rows worse than the data allows."""

from collections.abc import Callable

import numpy as np

from engine.arrays import Array
from engine.data.task import Task
from engine.digits import from_to
from engine.net.initializers import AUTOMATIC
from engine.phrases import counted
from engine.training.diagnosis import fixes
from engine.training.diagnosis.evidence import HIGH_RATE, PLATEAU_UPDATES, SMALL_ERROR, Evidence
from engine.training.diagnosis.finding import Finding, brief, found
from engine.training.diagnosis.fixes import Fix
from engine.training.diagnosis.layer_stats import LayerStats, flat_ends
from engine.training.diagnosis.standing import Standing
from engine.training.metrics import score, score_name
from engine.training.simple_fits import straight_outputs

FEWEST_UPDATES = 20  # a student who steps through the first updates is left in peace
EARLY, HALF, LATE = 0.1, 0.5, 1.0  # shares of the run's time
STILL, FLAT, SLOW = 0.01, 0.05, 0.2  # Evidence.fall
SMOOTH, JUMPY = 0.002, 0.025  # Evidence.jitter
WILD_RATE = 30  # times the usual rate: enough to wreck a network in one step
BLOW_UP = 2  # times the loss at the start
SMALL_INPUT, LARGISH_INPUT, LARGE_INPUT = 0.05, 5, 20
TWIN_TOLERANCE = 1e-6
SOME_DEAD, MOST_DEAD = 0.5, 0.85  # shares of a layer's neurons
MOSTLY_FLAT = 0.7  # share of a layer's activations
VANISHED = 0.03  # the first layer's δ over the output's
SMALL_START, LARGE_START = 0.3, 3  # init_scale
STRONG_DROPOUT = 0.2
BEHIND = 0.01  # of a score
NARROW = 2  # neurons
Rule = Callable[[Evidence], Finding | None]


def in_trouble(seen: Evidence) -> bool:
    """Poor, and not on its way: the loss has slowed, jumps about, or is out of time."""
    goal = seen.settings.target_loss or 0.0
    if seen.updates < FEWEST_UPDATES or len(seen.losses) < 2 or seen.loss <= goal:
        return False
    stalled = seen.fall < SLOW or seen.jitter > JUMPY or seen.finished
    return stalled and seen.poor(seen.outputs)


def diverged(seen: Evidence) -> Finding:
    settings = seen.settings
    text = f"Training diverged in epoch {seen.run.latest.epoch + 1:,}: "
    if settings.init_scale > 1 and not seen.rate_is_high:
        text += f"from a start scaled by {settings.init_scale:g}, the weights grew without bound."
        return found("diverged", text, fixes.usual_start(seen))
    if settings.lr * settings.l2 > 1 and not seen.rate_is_high:
        text += f"an L2 penalty of {settings.l2:g} throws each weight further past zero."
        return found("diverged", text, fixes.NO_PENALTY)
    text += f"at rate {settings.lr:g} each step overshot further than the last."
    return found("diverged", text, fixes.lower_rate(seen))


def _twins(matrix: Array) -> bool:
    """Whether a layer's neurons are copies of one, or its only neuron has no weights."""
    if matrix.shape[1] == 1:
        return not matrix[:-1].any()
    return bool(np.ptp(matrix, axis=1).max() <= TWIN_TOLERANCE * np.abs(matrix).max())


def _symmetric(seen: Evidence) -> Finding | None:
    if seen.settings.conv and _twins(seen.start.arrays[0]) and _twins(seen.network.arrays[0]):
        text = "The first filters all started with the same weights, so they act as one."
        return found("symmetric_start", text, fixes.usual_start(seen))
    pairs = zip(seen.start.dense.matrices[:-1], seen.network.dense.matrices, strict=False)
    for layer, (first, now) in enumerate(pairs, 1):
        if _twins(first) and _twins(now):
            count = now.shape[1]
            text = (
                f"The {count} neurons of hidden layer {layer} started with the same weights, so "
                "they get the same updates and act as one."
                if count > 1
                else f"The weights of hidden layer {layer} start at 0, and no gradient moves them."
            )
            return found("symmetric_start", text, fixes.usual_start(seen))
    return None


def _straight(seen: Evidence) -> Finding | None:
    if set(seen.settings.activations) - {"linear"} or seen.settings.conv:
        return None
    best = straight_outputs(seen.x, seen.y, seen.run.architecture)
    if not seen.poor(best):
        return None
    problem = seen.run.problem
    reached = score(problem, seen.outputs, seen.y) or 0.0
    why = "With only linear layers" if seen.settings.hidden else "Without a hidden layer"
    what = (
        "fit a straight line" if problem.target.task is Task.AMOUNTS else "draw straight boundaries"
    )
    text = f"{why} the network can only {what}, and this data needs a bend: "
    if problem.target.task is not Task.AMOUNTS and problem.target.undecided(seen.outputs).all():
        text += "it cannot decide on any row."
    else:
        text += f"{score_name(problem)} is {brief(round(reached, 2) + 0.0)}."
    return found("needs_hidden_layer", text, fixes.bent(seen))


def unscaled(seen: Evidence, large: float = LARGE_INPUT) -> Finding | None:
    problem = seen.run.problem
    if problem.inputs.mean is not None:
        return None
    sizes, spreads = np.sqrt(np.square(seen.x).mean(axis=0)), seen.x.std(axis=0)
    if sizes.max() > large and problem.data.picture:
        name, values = "A pixel", seen.x
    elif sizes.max() > large:
        name, values = problem.inputs.names[sizes.argmax()], seen.x[:, sizes.argmax()]
    elif np.abs(seen.y).mean() > LARGE_INPUT:
        name, values = "The target", seen.y
    elif 0 < spreads.max() < SMALL_INPUT:
        name, values = problem.inputs.names[spreads.argmax()], seen.x[:, spreads.argmax()]
    else:
        return None
    text = (
        f"{name[:30]} runs from {from_to(values.min(), values.max())}, but a network learns best "
        "from numbers around −1 to 1."
    )
    return found("unscaled_inputs", text, fixes.SCALED)


def _flattest(seen: Evidence, layers: list[LayerStats]) -> tuple[float, str]:
    """The largest share of a layer's activations that is saturated, and that in words."""
    architecture = seen.run.architecture
    # Cross-entropy cancels the output's slope, so only a squared loss suffers from a flat one.
    names = (
        *architecture.dense.activations,
        architecture.output if architecture.loss == "squared" else None,
    )
    shares = [flat_ends(s.activations, name).mean() for s, name in zip(layers, names, strict=True)]
    layer = int(np.argmax(shares))
    where = (
        f"hidden layer {layer + 1}" if layer < len(architecture.dense.activations) else "the output"
    )
    return shares[layer], f"{shares[layer]:.0%} of the activations in {where}"


def _saturated(seen: Evidence) -> Finding | None:
    """Saturated from the start. Neurons that get there by learning are seldom the cause."""
    share, which = _flattest(seen, seen.layers)
    if min(share, _flattest(seen, seen.first_layers)[0]) < MOSTLY_FLAT:
        return None
    text = f"Large weights hold {which} where the curve is flat, so little gradient gets through."
    usual = seen.settings.init in AUTOMATIC and seen.settings.init_scale == seen.usual.init_scale
    if usual and seen.run.setup.start is None:  # then it is the inputs that are large
        return unscaled(seen, LARGISH_INPUT)
    return found("saturated", text, fixes.usual_start(seen))


def _saturated_earlier(seen: Evidence) -> Finding | None:
    """Lowering a wild rate in mid-run does not undo what it did."""
    rate, wildest = seen.settings.lr, max(kept.settings.lr for kept in seen.run.checkpoints)
    share, which = _flattest(seen, seen.layers)
    if share < MOSTLY_FLAT or seen.rate_is_high or wildest < HIGH_RATE * seen.usual.lr:
        return None
    text = f"Steps at rate {wildest:g}, earlier in this run, saturated {which}."
    return found("saturated", text, Fix(f"Start again at rate {rate:g}", {"lr": rate}))


def _deadest(layers: list[LayerStats]) -> tuple[float, str]:
    """The largest share of a layer's neurons that is dead, and those neurons in words."""
    layer = int(np.argmax([stats.dead.mean() for stats in layers]))
    dead = layers[layer].dead
    verb = "is" if dead.sum() == 1 else "are"
    return dead.mean(), f"{dead.sum()} of {len(dead)} neurons in hidden layer {layer + 1} {verb}"


def _dead(seen: Evidence, at_least: float = MOST_DEAD) -> Finding | None:
    share, which = _deadest(seen.layers)
    for number, dead in enumerate(seen.dead_filters, 1):
        if dead.mean() >= max(share, at_least):
            share, which = (
                dead.mean(),
                f"{dead.sum()} of {len(dead)} filters in convolution {number} are",
            )
    if share < at_least or (seen.penalised and not seen.rate_is_high):
        return None
    text = f"{which} dead: off for every row, with no gradient to bring them back."
    if seen.rate_is_high and share > _deadest(seen.first_layers)[0]:
        text = f"{which} dead: steps at rate {seen.settings.lr:g} switched them off for good."
        return found("dead_neurons", text, fixes.lower_rate(seen))
    if seen.settings.init_scale > 1:
        return found("dead_neurons", text, fixes.usual_start(seen))
    return found("dead_neurons", text, fixes.swapped(seen.settings, {"relu", "silu"}, "tanh"))


def killed(seen: Evidence) -> Finding | None:
    """A high rate that has killed a layer is a fault even where the few survivors do passably."""
    imperfect = seen.loss > SMALL_ERROR * seen.guess_loss
    return _dead(seen) if seen.rate_is_high and imperfect else None


def _some_dead(seen: Evidence) -> Finding | None:
    return _dead(seen, SOME_DEAD) if seen.fall < FLAT and seen.waited(HALF) else None


def _rate_too_high(seen: Evidence) -> Finding | None:
    rate, losses = f"Rate {seen.settings.lr:g} is too high", seen.losses
    share, which = _flattest(seen, seen.layers)
    high, times = seen.rate_is_high, seen.settings.lr / seen.usual.lr
    stalled = seen.fall < SLOW or (high and seen.finished)
    suspect = high or (seen.waited(HALF) and not (_hindrance(seen) or seen.settings.dropout))
    if seen.jitter > JUMPY and stalled and suspect:
        low, top = brief(seen.recent.min()), brief(seen.recent.max())
        text = f"{rate}: the steps overshoot, and the loss jumps between {low} and {top}."
    elif high and losses.max() > BLOW_UP * losses[0] and not seen.penalised:
        text = f"{rate}: the loss shot up from {brief(losses[0])} to {brief(losses.max())}."
    elif high and share >= MOSTLY_FLAT and seen.jitter > SMOOTH:
        text = f"{rate}: its long steps have saturated {which}."
    elif times >= WILD_RATE and seen.fall < FLAT and seen.waited(HALF):
        text = f"{rate}, {brief(times)} times the usual: {_crawl(seen)}."
    else:
        return None
    return found("rate_too_high", text, fixes.lower_rate(seen))


def _passed_back(layers: list[LayerStats]) -> float:
    return layers[0].delta / layers[-1].delta if layers[-1].delta else 1.0


def _vanishing(seen: Evidence) -> Finding | None:
    settings = seen.settings
    if len(settings.hidden) < 2 or not seen.waited(EARLY):
        return None
    share = _passed_back(seen.layers)
    if max(share, _passed_back(seen.first_layers)) > VANISHED:
        return None
    if settings.init_scale <= SMALL_START or seen.run.setup.start is not None:
        fix = fixes.usual_start(seen)
    elif "logistic" in settings.activations:
        fix = fixes.swapped(settings, {"logistic"}, "tanh")
    else:
        fix = fixes.shallower(settings)
    left = f"only 1/{brief(round(1 / share))}" if share > 1e-30 else "none"
    text = (
        f"The gradient fades on its way back through {len(settings.hidden)} hidden layers: "
        f"{left} of the output's error reaches the first."
    )
    return found("vanishing_gradient", text, fix)


def _hindrance(seen: Evidence) -> tuple[str, Fix] | None:
    """A setting that holds the network back, in words, and its fix."""
    settings = seen.settings
    if not settings.train_biases:
        return "the biases may not move", Fix("Train the biases", {"train_biases": True})
    if seen.penalised:
        return "the penalty holds the weights too small", fixes.NO_PENALTY
    if settings.hidden and settings.dropout >= STRONG_DROPOUT:
        why = f"dropout of {settings.dropout:g} is too much for this network"
        return why, Fix("Switch dropout off", {"dropout": 0.0})
    if not SMALL_START < settings.init_scale < LARGE_START and seen.run.setup.start is None:
        why = f"the starting weights are {settings.init_scale:g} times their usual size"
        return why, fixes.usual_start(seen)
    if (neurons := min(settings.hidden, default=NARROW + 1)) <= NARROW:
        why = f"a hidden layer of {neurons} leaves the network too little room"
        return why, fixes.stronger(seen)
    return None


def _crawl(seen: Evidence) -> str:
    since, loss = f"since epoch {seen.epochs[seen.halfway]:,.0f}", brief(seen.loss)
    if seen.fall > SLOW:
        return f"the loss is still {loss} after {seen.run.latest.epoch:,} epochs"
    if seen.fall < STILL:
        return f"the loss has stayed near {loss} {since}"
    return f"the loss has fallen only {seen.fall:.0%} {since}, to {loss}"


def _rate_too_low(seen: Evidence) -> Finding | None:
    if seen.jitter > SMOOTH or seen.rate_is_high:
        return None
    text = f"Rate {seen.settings.lr:g} is too low"
    if seen.rate_is_low and seen.fall < SLOW and (seen.waited(EARLY) or seen.finished):
        text += f": {_crawl(seen)}."
    elif seen.finished and (
        seen.rate_is_low or (seen.waited(LATE) and seen.fall > FLAT and not _hindrance(seen))
    ):
        text += f" to finish in {seen.run.latest.epoch:,} epochs: the loss is "
        text += f"{brief(seen.loss)} and still falling smoothly."
    else:
        return None
    return found("rate_too_low", text, fixes.higher_rate(seen))


def _trails_a_line(seen: Evidence) -> bool:
    """On the training rows too, or more training would only memorise."""
    problem = seen.run.problem
    if not problem.data.is_sample:
        return False
    parts = (Standing(problem, seen.network, part) for part in (problem.held_out, "train"))
    return all(own.is_clearly_behind(own.line, BEHIND) for own in parts)


def too_few_epochs(seen: Evidence) -> Finding | None:
    run, fix = seen.run, fixes.longer(seen)
    if (
        run.stop != "epochs"
        or not seen.finished
        or fix is None
        or seen.rate_is_low
        or _hindrance(seen)
    ):
        return None
    # A schedule flattens the curve's end, however much is left to learn.
    is_cut_off = (
        seen.fall > STILL
        or seen.settings.schedule != "constant"
        or run.latest.updates < PLATEAU_UPDATES
    )
    if not (is_cut_off and (seen.poor(seen.outputs) or _trails_a_line(seen))):
        return None
    made = f"{counted(run.latest.epoch, 'epoch')} made only {counted(run.latest.updates, 'update')}"
    return found(
        "too_few_epochs", f"Too few epochs: {made}, and the loss is still {brief(seen.loss)}.", fix
    )


def _stuck(seen: Evidence) -> Finding | None:
    hindrance = _hindrance(seen)
    held_back = hindrance and (seen.ran_out or (seen.finished and seen.fall < SLOW))
    if not (seen.waited(LATE) and (seen.fall < FLAT or held_back)):
        return None
    if not hindrance and seen.rate_is_high and seen.jitter > SMOOTH:
        text = f"Rate {seen.settings.lr:g} is too high for the weights to settle: {_crawl(seen)}."
        return found("rate_too_high", text, fixes.lower_rate(seen))
    why, fix = hindrance or ("the network is too small or on a plateau", fixes.stronger(seen))
    return found("stuck", f"{_crawl(seen).capitalize()}: {why}.", fix)


CAUSES: tuple[Rule, ...] = (
    _straight,
    _symmetric,
    unscaled,
    _saturated,
    _saturated_earlier,
    _dead,
    _rate_too_high,
    _vanishing,
    too_few_epochs,
    _rate_too_low,
    _some_dead,
    _stuck,
)
