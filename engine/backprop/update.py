"""One update in numbers, read off the trainer's own backward pass."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Array
from engine.net.activations import ACTIVATIONS
from engine.net.architecture import Architecture
from engine.net.dense_part import BIAS, DensePart, Parameter
from engine.net.losses import add_penalty_gradient, weigh
from engine.net.network import Network
from engine.net.passes import Pass
from engine.settings import Settings
from engine.training.checkpoint import Checkpoint
from engine.training.problem import Problem
from engine.training.trainer import Trainer

ROWS_SHOWN = 5  # of a batch
ROWS_CONSIDERED = 32


@dataclass(frozen=True, eq=False)
class Update:
    """Lists have an entry for each layer. Arrays hold the explained row's numbers, except
    `batch_inputs` and `batch_deltas`, which are (neurons, some rows of its batch)."""

    problem: Problem
    architecture: Architecture
    settings: Settings
    row: int  # in the data set
    place: int  # where the row's batch begins in the epoch
    in_turn: bool  # training would make this update next
    number: int  # of the update, from 1
    rate: float
    batch_rows: int
    y: Array
    z: list[Array]
    a: list[Array]
    slopes: list[Array]  # of the hidden layers, with dropout's mask in them
    deltas: list[Array]
    batch_inputs: list[Array]  # the explained row comes first; each ends with its 1
    batch_deltas: list[Array]
    loss_terms: Array
    loss_after: float
    before: DensePart
    gradient: DensePart  # the batch's mean, without the penalty
    after: DensePart
    memory_before: list[DensePart]
    memory_after: list[DensePart]
    diverges: bool

    @property
    def loss(self) -> float:
        return float(self.loss_terms.sum())

    @property
    def class_weights(self) -> Array | None:
        """The factor on each output's term of the loss, where classes are weighted."""
        weights = self.architecture.class_weights
        return weigh(weights, self.y[:, None])[:, 0] * np.ones(len(self.y)) if weights else None

    def inputs(self, layer: int) -> Array:
        return self.batch_inputs[layer][:-1, 0]

    def row_gradients(self, which: Parameter) -> Array:
        """∂loss/∂w = a δ for each of the batch's rows that is kept here."""
        products: Array = (
            self.batch_inputs[which.layer][which.source]
            * self.batch_deltas[which.layer][which.target]
        )
        return products

    def penalty_gradient(self, which: Parameter) -> float:
        penalty = np.zeros(1)
        if which.source != BIAS:
            weight = np.array([self.before[which]])
            add_penalty_gradient(penalty, weight, self.settings.l1, self.settings.l2)
        return float(penalty[0])


def explain(
    problem: Problem, moment: Checkpoint, settings: Settings, row: int | None = None
) -> Update:
    """The update of the batch that holds this training row; without a row, the next update."""
    trainer = Trainer(problem, replace(moment, settings=settings))
    trainer.train(updates=0)  # closes an epoch that was interrupted at its very end
    start, batches, rate = trainer.checkpoint(), trainer.batches, trainer.rate
    order, train_rows = batches.order(start.epoch), problem.rows["train"]
    if row is None:  # of the next batch, one with few zeros, which would make its gradients zero
        batch = order[start.row :][: min(batches.batch_rows, ROWS_CONSIDERED)]
        x = problem.encoded("train", trainer.network.dtype)[0]
        own = int(batch[np.count_nonzero(x[batch], axis=1).argmax()])
    else:
        own = int(np.searchsorted(train_rows, row))
    place, position = trainer.place_of(own), int(np.argmax(order == own))
    architecture = trainer.network.architecture

    with np.errstate(all="ignore"):
        batch_rows = trainer.sum_gradients(place)
        gradient = Network(architecture, trainer.gradient.parameters / batch_rows)
        first = position - (position - place) % batches.piece_rows
        piece = batches.pieces(start.epoch, first)[0]
        piece.backward()
        layers, column = piece.through.neurons(), position - first
        others = (other for other in range(piece.rows) if other != column)
        shown = [column, *others][:ROWS_SHOWN]
        inputs = [np.vstack([layer.x[:, shown], np.ones(len(shown))]) for layer in layers]
        batch_deltas = [layer.delta[:, shown] for layer in layers]
        z = [layer.z[:, column].copy() for layer in layers]
        a = [layer.a[:, column].copy() for layer in layers]
        hidden = zip(architecture.dense.activations, z, strict=False)
        slopes = [ACTIVATIONS[name].derivative(own) for name, own in hidden]
        for slope, mask in zip(slopes, piece.masks, strict=False):
            slope *= mask[:, column]
        x, y = piece.x[[column]], piece.y[[column]]
        loss_terms = piece.through.loss_terms(piece.x, piece.y)[:, column]
        trainer.train_batch(place)
        end = trainer.checkpoint()
        after = Network(architecture, end.parameters)
        loss_after = float(Pass(after, 1).loss_terms(x, y).sum())

    return Update(
        problem=problem,
        architecture=architecture,
        settings=settings,
        row=int(train_rows[own]),
        place=place,
        in_turn=place == start.row,
        number=start.updates + 1,
        rate=rate,
        batch_rows=batch_rows,
        y=y[0],
        z=z,
        a=a,
        slopes=slopes,
        deltas=[delta[:, 0] for delta in batch_deltas],
        batch_inputs=inputs,
        batch_deltas=batch_deltas,
        loss_terms=loss_terms,
        loss_after=loss_after,
        before=Network(architecture, start.parameters).dense,
        gradient=gradient.dense,
        after=after.dense,
        memory_before=[Network(architecture, memory).dense for memory in start.state[1:]],
        memory_after=[Network(architecture, memory).dense for memory in end.state[1:]],
        diverges=trainer.stop == "diverged",
    )
