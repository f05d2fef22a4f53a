"""What can be measured about a run, each thing when a rule of the diagnosis first asks for it."""

from functools import cached_property
from math import inf

import numpy as np

from engine.arrays import Array
from engine.settings import Settings, layered
from engine.training.diagnosis.layer_stats import LayerStats, dead_filters, layer_stats, sample
from engine.training.diagnosis.standing import Standing
from engine.training.metrics import score, solves
from engine.training.model import network_outputs
from engine.training.run import Run
from engine.training.simple_fits import clash_error, error_of, reachable_error

MOST_ROWS, FEWEST_ROWS = 397, 47  # primes, so that a sample keeps step with no order of the rows
WORK = 150_000_000  # cost times rows
BY_HEART_ROWS = 16  # so few rows have no neighbours to speak of; unless noisy, all should be learnt

# Errors, as shares of the error of always giving the average answer.
SMALL_ERROR = 0.1
SOLVED_ERROR = 0.4  # enough when the score is reached too
ROOM_TO_IMPROVE = 0.7  # a fit is poor when a simple method leaves at most this share of its error

PLATEAU_UPDATES = 200  # a healthy run can rest this long before it finds its way down
LONG_RUN = 3  # times the usual epochs: a run that is given more is judged by then
HIGH_RATE, LOW_RATE = 2.5, 0.21  # times the usual rate
STRONG_PENALTY = 0.05  # of the loss
NEGATIVE_SHARE = 0.01
RECENT_EPOCHS = 40
FEWEST_EPOCHS = 6  # to read anything from the curve's shape


class Evidence:
    """Use it under `np.errstate(all="ignore")`."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.settings = settings = run.settings
        self.usual = self.usual_for(settings.optimizer)
        self.network = run.network()
        self.start = run.network(run.checkpoints[0])
        self.loss = float(run.latest.record.train)
        self._rows = min(MOST_ROWS, max(FEWEST_ROWS, WORK // run.architecture.cost))
        self._x, y = sample(run.problem, self.network.dtype, self._rows)
        self.x, self.y = self._x.astype(float), y.astype(float)
        self.guess_error = error_of(self.y.mean(axis=0), self.y)

        # Only what happened since the last change tells about the settings in force.
        change = next((change for change in reversed(run.changes) if change.values), None)
        self.updates = run.latest.updates - (change.updates if change else 0)
        since = run.curve["epoch"] >= (int(change.epoch) if change else 0)
        self.epochs, self.losses = run.curve["epoch"][since], run.curve["train"][since]

    def usual_for(self, optimizer: str) -> Settings:
        """What the data's preset would choose with this optimizer."""
        return layered(self.run.setup.preset, {"optimizer": optimizer})

    @property
    def finished(self) -> bool:
        return self.run.stop == "patience" or self.run.latest.epoch >= (self.settings.epochs or inf)

    @property
    def has_ended(self) -> bool:
        """Or, if it never will, has had its time. In mid-run a schedule has yet to settle it."""
        return self.run.stop is not None or (self.settings.epochs is None and self.waited(1))

    @cached_property
    def standing(self) -> Standing:
        return Standing(self.run.problem, self.network)

    @cached_property
    def negative_answers(self) -> float:
        """Their share, or 0 where they are too few to mind."""
        given = [Standing(self.run.problem, self.network, "train").given, self.standing.given]
        share = float((np.vstack(given) < 0).mean())
        return share if share >= NEGATIVE_SHARE else 0.0

    @property
    def ran_out(self) -> bool:
        """Finished, after as many epochs as usually suffice."""
        return self.finished and bool(self.epochs[-1] - self.epochs[0] >= (self.usual.epochs or 0))

    def waited(self, share: float) -> bool:
        """Whether this share of the run's time has gone, half of it with the present settings."""
        planned = min(self.settings.epochs or inf, LONG_RUN * (self.usual.epochs or inf))
        spent = min(self.epochs[-1], 2 * (self.epochs[-1] - self.epochs[0]))
        stopped = self.run.stop == "patience"
        long_enough = self.updates >= PLATEAU_UPDATES and (stopped or spent >= share * planned)
        return bool(long_enough or self.ran_out)

    @property
    def rate_is_high(self) -> bool:
        return self.settings.lr >= HIGH_RATE * self.usual.lr

    @property
    def rate_is_low(self) -> bool:
        return self.settings.lr <= LOW_RATE * self.usual.lr

    @cached_property
    def penalised(self) -> bool:
        """Whether an unusual penalty is much of what training minimises, now or at the start."""
        l1, l2 = self.settings.l1, self.settings.l2
        return (l1 > HIGH_RATE * self.usual.l1 or l2 > HIGH_RATE * self.usual.l2) and any(
            sum(l1 * np.abs(w).sum() + l2 / 2 * np.square(w).sum() for w in network.weights)
            > STRONG_PENALTY * self.loss
            for network in (self.network, self.start)
        )

    @cached_property
    def layers(self) -> list[LayerStats]:
        return layer_stats(self.run.problem, self.network, self._rows)

    @cached_property
    def dead_filters(self) -> list[Array]:
        return dead_filters(self.run.problem, self.network)

    @cached_property
    def first_layers(self) -> list[LayerStats]:
        return layer_stats(self.run.problem, self.start, self._rows)

    @cached_property
    def outputs(self) -> Array:
        """As they would be without class weights, which make a rare class seem likelier."""
        outputs = network_outputs(self.network, self._x)
        weights = np.array(self.run.architecture.class_weights)
        if not weights.size:
            return outputs
        if self.run.problem.target.task.picks_one:
            return np.asarray(outputs / weights / (outputs / weights).sum(axis=1, keepdims=True))
        no, yes = (1 - outputs) / weights[:, 0], outputs / weights[:, 1]
        return np.asarray(yes / (no + yes))

    @property
    def guess_loss(self) -> float:
        """Roughly the loss of always giving the average answer."""
        return self.guess_error * (0.5 if self.run.architecture.loss == "squared" else 2)

    def poor(self, outputs: Array) -> bool:
        """Whether these answers for the sampled rows are clearly worse than the data allows."""
        problem, error = self.run.problem, error_of(outputs, self.y)
        reached = solves(problem, score(problem, outputs, self.y))
        if error <= (SOLVED_ERROR if reached else SMALL_ERROR) * self.guess_error:
            return False
        return bool(np.ptp(self.y, axis=0).any()) and self._floor < ROOM_TO_IMPROVE * error

    @cached_property
    def _floor(self) -> float:
        data = self.run.problem.data
        is_exact = (
            not data.is_sample
            or len(np.unique(data.x[self.run.problem.rows["train"][:BY_HEART_ROWS]])) <= 2
        )
        if (len(self.x) <= BY_HEART_ROWS and is_exact) or data.is_truth_table:
            return clash_error(self.x, self.y)
        return reachable_error(self.x, self.y, self.outputs)

    @cached_property
    def halfway(self) -> int:
        """The place in `epochs` where their later half begins."""
        return int(np.searchsorted(self.epochs, (self.epochs[0] + self.epochs[-1]) / 2))

    @cached_property
    def fall(self) -> float:
        """The share of the loss that went in the later half of the epochs, jitter aside."""
        later = self.losses[self.halfway :]
        if len(self.losses) < FEWEST_EPOCHS:
            later = self.losses
        ends = max(1, len(later) // 5)
        return float(1 - np.median(later[-ends:]) / np.median(later[:ends]))

    @property
    def recent(self) -> Array:
        return self.losses[self.halfway :][-RECENT_EPOCHS:]

    @cached_property
    def jitter(self) -> float:
        """How far the loss goes up in a recent epoch, on average and as a share of itself."""
        if len(self.losses) < FEWEST_EPOCHS or len(self.recent) < 2:
            return 0.0
        return float(np.maximum(1 - self.recent[:-1] / self.recent[1:], 0).mean())
