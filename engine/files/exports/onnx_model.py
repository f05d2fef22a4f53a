"""A trained network as ONNX: features, scaling, and then the layers."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from engine.arrays import Array
from engine.data.encoding import InputCoding
from engine.data.features import FEATURES
from engine.data.target import LARGEST_LOG
from engine.files.exports.writers import writer_for
from engine.net.activations import ACTIVATIONS, LEAK
from engine.net.layers.activation import Activation
from engine.net.layers.convolution import Convolution
from engine.net.layers.dense import Dense
from engine.net.layers.layer import Layer
from engine.net.layers.pooling import Pooling
from engine.training.model import Model
from engine.training.problem import Problem

OPSET, IR_VERSION = 13, 7  # old enough for every runtime in use
OPERATORS = {"positive": "Identity", "multiply": "Mul", "sin": "Sin"}
ATTRIBUTES: dict[str, dict[str, Any]] = {
    "LeakyRelu": {"alpha": LEAK},
    "Concat": {"axis": 1},
    "Gather": {"axis": 1},
}
FAR_FROM_ZERO = 1000  # in standard deviations; float32 would blur such a column


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def node(self, operator: str, inputs: list[str], name: str, **attributes: Any) -> str:
        attributes |= ATTRIBUTES.get(operator, {})
        self.nodes.append(helper.make_node(operator, inputs, [name], name, **attributes))
        return name

    def constant(self, values: Array, name: str, dtype: type = np.float32) -> str:
        with np.errstate(over="ignore"):
            array: Array = np.asarray(values, dtype)
        if not np.isfinite(array).all():
            raise ValueError(
                "The data's numbers are too large for ONNX's float32. Export a Python script, "
                "or measure them in a larger unit."
            )
        self.constants.append(numpy_helper.from_array(array, name))
        return name


def _is_far_from_zero(inputs: InputCoding) -> bool:
    if inputs.mean is None or inputs.spread is None:
        return False
    return bool((np.abs(inputs.mean) > FAR_FROM_ZERO * inputs.spread).any())


def _take_level_off(graph: _Graph, inputs: InputCoding, x: str, width: int, dtype: type) -> str:
    """The last inputs are past values. Their mean is called "level"."""
    is_past = np.arange(width) >= width - inputs.lags
    mask = graph.constant(is_past, "is_past", dtype)
    if inputs.log_unit is not None:
        zero, one = (graph.constant(np.array(own), f"past_{own}", dtype) for own in (0, 1))
        unit = graph.constant(inputs.log_unit, "past_unit", dtype)
        units = graph.node(
            "Div", [graph.node("Max", [x, zero], "past_amounts"), unit], "past_units"
        )
        logs = graph.node("Log", [graph.node("Add", [units, one], "past_plus_one")], "past_logs")
        x = graph.node("Where", [graph.constant(is_past, "is_logged", bool), logs, x], "logged")
    shares = graph.constant(is_past[:, None] / inputs.lags, "past_shares", dtype)
    level = graph.node("MatMul", [x, shares], "exact_level")
    graph.node("Cast", [level], "level", to=TensorProto.FLOAT)
    return graph.node("Sub", [x, graph.node("Mul", [level, mask], "levels")], "levelled")


def _add_inputs(graph: _Graph, inputs: InputCoding, width: int, precise: bool) -> str:
    """The mean is taken off first. Folded into a bias, it would swamp the float32 sum."""
    signal, dtype = "input", np.float64 if precise else np.float32
    if precise:
        graph.constant(np.zeros((1, width)), "remainder")
        parts = [
            graph.node("Cast", [name], f"{name}64", to=TensorProto.DOUBLE)
            for name in ("input", "remainder")
        ]
        signal = graph.node("Add", parts, "whole")
    if inputs.lags:
        signal = _take_level_off(graph, inputs, signal, width, dtype)
    if inputs.features is not None:
        places = [graph.constant(np.array([i]), f"index{i + 1}", np.int64) for i in range(width)]
        columns = [graph.node("Gather", [signal, place], f"column_{place}") for place in places]
        made = [
            graph.node(OPERATORS[own.operation], [columns[i] for i in own.columns], name)
            for name, own in ((name, FEATURES[name]) for name in inputs.features)
        ]
        signal = graph.node("Concat", made, "features")
    if inputs.mean is not None and inputs.spread is not None:
        signal = graph.node("Sub", [signal, graph.constant(inputs.mean, "mean", dtype)], "centred")
        signal = graph.node(
            "Div", [signal, graph.constant(inputs.spread, "spread", dtype)], "scaled"
        )
    return graph.node("Cast", [signal], "scaled32", to=TensorProto.FLOAT) if precise else signal


def _add_exponential(graph: _Graph, logarithm: str, unit: Array) -> str:
    ends = [graph.constant(np.array(end), f"log_{end:g}") for end in (0, LARGEST_LOG)]
    grown = graph.node("Exp", [graph.node("Clip", [logarithm, *ends], "clipped")], "grown")
    units = graph.node("Sub", [grown, graph.constant(np.array(1), "one")], "units")
    return graph.node("Mul", [units, graph.constant(unit, "log_unit")], "amount")


def _add_dense(graph: _Graph, _layer: Dense, W: Array, x: str, name: str) -> str:
    weights, biases = graph.constant(W[:-1], f"{name}_W"), graph.constant(W[-1], f"{name}_b")
    return graph.node("Gemm", [x, weights, biases], name)


def _add_convolution(graph: _Graph, layer: Convolution, W: Array, x: str, name: str) -> str:
    kernels = graph.constant(layer.kernels(W).transpose(3, 2, 0, 1), f"{name}_W")
    return graph.node("Conv", [x, kernels, graph.constant(W[-1], f"{name}_b")], name)


def _add_pooling(graph: _Graph, layer: Pooling, _W: Array, x: str, name: str) -> str:
    operator = "MaxPool" if layer.kind == "max" else "AveragePool"
    return graph.node(operator, [x], name, kernel_shape=[2, 2], strides=[2, 2])


def _as_maps(graph: _Graph, x: str, shape: tuple[int, ...]) -> str:
    pictures = graph.node(
        "Reshape", [x, graph.constant(np.array([-1, *shape]), "shape", np.int64)], "pictures"
    )
    return graph.node("Transpose", [pictures], "maps", perm=[0, 3, 1, 2])


def _add_function(graph: _Graph, function: str, z: str, name: str) -> str:
    operator = "Softmax" if function == "softmax" else ACTIVATIONS[function].onnx
    if operator.startswith("z*"):
        return graph.node("Mul", [z, graph.node(operator[2:], [z], f"{name}_gate")], name)
    return graph.node(operator, [z], name)


# For each kind of layer: from the name of its input to the name of its output.
LAYER_NODES: dict[type[Layer], Callable[[_Graph, Any, Array, str, str], str]] = {
    Dense: _add_dense,
    Convolution: _add_convolution,
    Pooling: _add_pooling,
    Activation: lambda graph, layer, _, z, name: _add_function(graph, layer.name, z, name),
}


def onnx_bytes(model: Model, problem: Problem) -> bytes:
    graph, inputs, target, network = _Graph(), model.inputs, model.target, model.network
    names = [column.name for column in inputs.columns] if inputs.features else inputs.names
    precise = _is_far_from_zero(inputs)
    signal = _add_inputs(graph, inputs, len(names), precise)
    has_maps = bool(network.architecture.convolutions.filters)
    signal = _as_maps(graph, signal, problem.data.shape) if has_maps else signal
    for place, (layer, W) in enumerate(
        zip(network.architecture.layers, network.arrays, strict=True)
    ):
        if has_maps and place == network.architecture.dense.places[0]:
            signal = graph.node("Flatten", [signal], "flat")
        signal = writer_for(layer, LAYER_NODES, "ONNX")(
            graph, layer, W, signal, f"layer{place + 1}"
        )
    signal = _add_function(graph, network.architecture.output, signal, "answer")
    if target.mean is not None and target.spread is not None:
        signal = graph.node(
            "Mul", [signal, graph.constant(target.spread, "target_spread")], "sized"
        )
        signal = graph.node("Add", [signal, graph.constant(target.mean, "target_mean")], "placed")
    if inputs.lags:
        signal = graph.node("Add", [signal, "level"], "raised")
    if target.log_unit is not None:
        signal = _add_exponential(graph, signal, target.log_unit)
    graph.node("Identity", [signal], "output")

    def matrix_called(name: str, width: int) -> Any:
        return helper.make_tensor_value_info(
            name, TensorProto.FLOAT, [None if name == "remainder" else "rows", width]
        )

    given = [matrix_called(name, len(names)) for name in ["input", *["remainder"] * precise]]
    made = [matrix_called("output", len(target.names))]
    proto = helper.make_model(
        helper.make_graph(graph.nodes, "heni", given, made, graph.constants),
        producer_name="Heni",
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
    )
    metadata: dict[str, Any] = {"inputs": names, "outputs": target.names}
    known = set(names)
    near = {inputs.columns[index].name: ends for index, ends in problem.reach.near.items()}
    metadata["near"] = {name: ends for name, ends in near.items() if name in known}
    metadata |= {"picture": problem.data.shape} if problem.data.picture else {}
    metadata["labels"] = target.labels or None
    metadata |= {"threshold": target.threshold} if target.has_two_classes else {}
    helper.set_model_props(proto, {key: json.dumps(value) for key, value in metadata.items()})
    content: bytes = proto.SerializeToString()
    return content
