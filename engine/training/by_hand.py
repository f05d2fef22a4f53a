"""Weights and rows that a caller hands in, with no run behind them."""

from dataclasses import replace
from typing import Any

import numpy as np

from engine.data.cell_reader import CellReader
from engine.data.dataset import Dataset, finite_numbers, from_numbers
from engine.data.encoding import InputCoding, as_rows
from engine.data.target import TargetCoding
from engine.data.task import Task
from engine.net.network import Network
from engine.phrases import listed
from engine.settings import Settings
from engine.training.model import Model
from engine.training.problem import Problem, architecture_for, choose_output


def model_by_hand(layers: tuple[Any, ...], settings: Settings, weights: Any, biases: Any) -> Model:
    """A model from weights alone. With no data to go by, it classifies unless told otherwise."""
    if weights is None:
        raise ValueError("biases were given without weights.")
    amounts = settings.task == "regression"
    task = Task.AMOUNTS if amounts else Task.CLASSES if layers[-1] > 1 else Task.YES_OR_NO
    output, loss = choose_output(task, settings)
    shape = (*layers[0], 1)[:3] if isinstance(layers[0], tuple) else layers[0]
    architecture = architecture_for(shape, layers[-1], settings, output, loss)
    layers = int(np.prod(shape)), *layers[1:]
    network = Network(architecture, np.zeros(architecture.parameter_count))
    for name, given, own in (
        ("weights", weights, network.weights),
        ("biases", biases, network.biases),
    ):
        if given is None:
            continue
        if not hasattr(given, "__len__") or len(given) != len(own):
            raise ValueError(f"{name} must be a list of {len(own)} arrays, one for each layer.")
        for index, values in enumerate(given):
            values = np.atleast_1d(finite_numbers(values, f"{name}[{index}]"))
            if values.shape != own[index].shape:
                raise ValueError(
                    f"{name}[{index}] must have the shape {own[index].shape}, not {values.shape}."
                )
            own[index][...] = values

    raw_inputs = layers[0]
    if settings.features is not None:
        raw_inputs = 2 if any("x2" in name for name in settings.features) else 1
    blank = from_numbers("", "arrays", np.zeros((1, raw_inputs)), np.zeros((1, layers[-1])))
    inputs = InputCoding.learn(blank, np.arange(1), settings.features, scale=False)
    if inputs.width != layers[0]:
        raise ValueError(
            f"The network takes {layers[0]} inputs, but features gives {inputs.width}."
        )
    if amounts:
        target = TargetCoding(
            blank.targets, task, log_unit=np.ones(layers[-1]) if settings.log_target else None
        )
    elif output == "softmax":
        target = TargetCoding(
            blank.targets[:1], Task.CLASSES, (tuple(map(float, range(layers[-1]))),)
        )
    else:
        target = TargetCoding(blank.targets, Task.YES_OR_NO, ((0.0, 1.0),) * layers[-1])
    return Model(inputs, network, target.with_threshold(settings.threshold))


def rows_by_hand(model: Model, x: Any, y: Any, picture: tuple[int, ...] = ()) -> Problem:
    """One raw row with its target, or a batch of them, as a Problem in the model's coding."""
    (inputs, _), target = model.inputs.parse(as_rows(x)), model.target
    cells = np.asarray(y, object)
    if cells.size != len(inputs) * len(target.columns):
        raise ValueError(
            f"y needs {len(target.columns)} for each row, but it has {cells.size} in all."
        )
    cells = cells.reshape(len(inputs), -1)
    values = finite_numbers(cells, "y") if target.task is Task.AMOUNTS else np.empty(cells.shape)
    for index, (classes, labels) in enumerate(zip(target.classes, target.labels, strict=True)):
        known = CellReader("y", labels)
        for row, cell in enumerate(cells[:, index]):
            place = labels.index(cell) if cell in labels else known.place_of(str(cell))
            if not place >= 0:
                raise ValueError(f"“{cell}” is not one of the classes: {listed(labels)}.")
            values[row, index] = classes[int(place)]
    data = Dataset("rows", "arrays", model.inputs.columns, inputs, target.columns, values)
    data = replace(data, picture=(picture[0], picture[1])) if picture else data
    every, architecture = np.arange(len(data)), model.network.architecture
    rows = {"train": every, "test": every[:0], "validation": every[:0]}
    return Problem(
        data,
        model.inputs,
        target,
        architecture.output,
        architecture.loss,
        rows,
        class_weights=architecture.class_weights,
    )
