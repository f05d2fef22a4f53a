"""A trained network as ONNX, with its scaling folded into the weights."""

import json
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from engine.arrays import Array
from engine.data.features import FEATURES
from engine.net.activations import ACTIVATIONS, LEAK
from engine.training.model import Model

OPSET, IR_VERSION = 13, 7  # old enough for every runtime in use
OPERATORS = {"positive": "Identity", "multiply": "Mul", "sin": "Sin"}
ATTRIBUTES: dict[str, dict[str, Any]] = {
    "LeakyRelu": {"alpha": LEAK},
    "Concat": {"axis": 1},
    "Gather": {"axis": 1},
}


def onnx_bytes(model: Model) -> bytes:
    nodes, constants = [], []

    def node(operator: str, inputs: list[str], name: str) -> str:
        nodes.append(
            helper.make_node(operator, inputs, [name], name, **ATTRIBUTES.get(operator, {}))
        )
        return name

    def constant(values: Array, name: str) -> str:
        constants.append(numpy_helper.from_array(values, name))
        return name

    inputs, target, network = model.inputs, model.target, model.folded()
    signal, names = "input", list(inputs.names)
    if inputs.features is not None:
        names = [column.name for column in inputs.columns]
        columns = [
            node(
                "Gather",
                [signal, constant(np.array([i], np.int64), f"index{i + 1}")],
                f"column{i + 1}",
            )
            for i in range(len(names))
        ]
        made = [
            node(
                OPERATORS[FEATURES[name].operation],
                [columns[i] for i in FEATURES[name].columns],
                name,
            )
            for name in inputs.features
        ]
        signal = node("Concat", made, "features")
    functions = (*network.shape.activations, network.shape.output)
    for number, (matrix, function) in enumerate(zip(network.matrices, functions, strict=True), 1):
        matrix = matrix.astype(np.float32)
        parameters = [constant(matrix[:-1], f"W{number}"), constant(matrix[-1], f"b{number}")]
        z = node("Gemm", [signal, *parameters], f"z{number}")
        operator = "Softmax" if function == "softmax" else ACTIVATIONS[function].onnx
        name = "output" if number == len(functions) else f"a{number}"
        if operator.startswith("z*"):
            signal = node("Mul", [z, node(operator[2:], [z], f"gate{number}")], name)
        else:
            signal = node(operator, [z], name)

    ends = [
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["rows", width])]
        for name, width in (("input", len(names)), ("output", len(target.names)))
    ]
    graph = helper.make_graph(nodes, "heni", ends[0], ends[1], constants)
    opsets = [helper.make_opsetid("", OPSET)]
    proto = helper.make_model(
        graph, producer_name="Heni", opset_imports=opsets, ir_version=IR_VERSION
    )
    metadata = {"inputs": names, "outputs": target.names, "labels": target.labels or None}
    helper.set_model_props(proto, {key: json.dumps(value) for key, value in metadata.items()})
    content: bytes = proto.SerializeToString()
    return content
