"""A trained network as a short Python script that needs only numpy."""

from pprint import pformat

from engine.data.dataset import MISSING_WORDS, label_key
from engine.data.features import FEATURES
from engine.net.activations import ACTIVATIONS
from engine.training.model import Model

SOFTMAX = "np.exp(z - np.logaddexp.reduce(z, axis=1, keepdims=True))"
HEAD = '''"""A {shape} network trained with Heni.

predict(rows) takes rows of raw inputs, in the order of INPUTS.
predict(rows, rnd=True) gives labels in place of probabilities.
"""

{imports}import numpy as np
'''
TABLE_ENCODER = '''
def key(cell):
    """Outer blanks, case and 1 against 1.0 do not tell labels apart."""
    text = normalize("NFKC", str(cell)).strip()
    try:
        return f"{float(text):.15g}"
    except ValueError:
        return text if len(text) == 1 else text.casefold()


def encode(row):
    """Fill gaps, and give each category its own input."""
    numbers = []
    for cell, typical, categories in zip(row, TYPICAL, CATEGORIES, strict=True):
        if cell is None or str(cell).strip() in MISSING:
            cell = typical
        if categories is None:
            numbers.append(float(cell))
        else:
            numbers += [float(key(cell) == category) for category in categories]
    return numbers
'''


def _constant(name: str, value: object) -> str:
    """Users' words only ever appear as literals written by Python itself."""
    text = pformat(value, compact=True, width=96 - len(name))
    return f"{name} = " + text.replace("\n", "\n" + " " * (len(name) + 3))


def python_script(model: Model) -> str:
    inputs, target, shape = model.inputs, model.target, model.network.shape
    constants: dict[str, object] = {"INPUTS": [column.name for column in inputs.columns]}
    body = ["x = np.array(rows, dtype=float)"]
    if inputs.allows_gaps:
        kinds = list(zip(inputs.columns, inputs.seen, inputs.typical.tolist(), strict=True))
        constants["CATEGORIES"] = [
            seen and [label_key(column.show(code)) for code in seen] for column, seen, _ in kinds
        ]
        constants["TYPICAL"] = [
            column.show(usual) if seen else usual for column, seen, usual in kinds
        ]
        constants["MISSING"] = sorted(MISSING_WORDS)
        body = ["x = np.array([encode(row) for row in rows])"]
    if inputs.features is not None:
        made = []
        for feature in map(FEATURES.__getitem__, inputs.features):
            columns = ", ".join(f"x[:, {column}]" for column in feature.columns)
            made.append(
                columns if feature.operation == "positive" else f"np.{feature.operation}({columns})"
            )
        body += ["x = np.column_stack([", *(f"    {line}," for line in made), "])"]
    if inputs.mean is not None and inputs.spread is not None:
        constants |= {"MEAN": inputs.mean.tolist(), "SPREAD": inputs.spread.tolist()}
        body.append("x = (x - MEAN) / SPREAD")
    if target.mean is not None and target.spread is not None:
        constants |= {"TARGET_MEAN": target.mean.tolist(), "TARGET_SPREAD": target.spread.tolist()}
    if target.classes is not None:
        constants["LABELS"] = [list(labels) for labels in target.labels]

    numbers: dict[str, object] = {}
    for number, name in enumerate((*shape.activations, shape.output), 1):
        matrix = model.network.matrices[number - 1]
        numbers |= {f"W{number}": matrix[:-1].tolist(), f"B{number}": matrix[-1].tolist()}
        code = SOFTMAX if name == "softmax" else ACTIVATIONS[name].code
        body += [f"z = x @ W{number} + B{number}", f"x = {code}  # {name}"]
    if target.mean is not None:
        body.append("x = x * TARGET_SPREAD + TARGET_MEAN")
    body += _answers(model)

    imports = "from unicodedata import normalize\n\n" * inputs.allows_gaps
    lines = [
        HEAD.format(shape=shape, imports=imports),
        *(_constant(*item) for item in constants.items()),
        "",
    ]
    lines += [TABLE_ENCODER] * inputs.allows_gaps
    steps = [
        "if np.ndim(rows[0]) == 0:  # a single row",
        "    return predict([rows], rnd)[0]",
        *body,
        "return x",
    ]
    lines += ["", "def predict(rows, rnd=False):", *(f"    {step}" for step in steps), "", ""]
    lines += ["# The weights W[from][to] and the biases B[to] of each layer."]
    return "\n".join([*lines, *(_constant(*item) for item in numbers.items()), ""])


def _answers(model: Model) -> list[str]:
    target = model.target
    if target.classes is None:
        return ["if rnd:", "    return x[:, 0]"] if len(target.columns) == 1 else []
    if len(target.columns) == 1:
        chosen = "x.argmax(axis=1)" if target.one_per_class else "(x[:, 0] > 0.5).astype(int)"
        return ["if rnd:", f"    return np.array(LABELS[0])[{chosen}]"]
    chosen = (
        "np.eye(x.shape[1], dtype=int)[x.argmax(axis=1)]"
        if target.exclusive
        else "(x > 0.5).astype(int)"
    )
    return [
        "if rnd:",
        f"    chosen = {chosen}",
        "    return np.column_stack([np.array(own)[c] for own, c in zip(LABELS, chosen.T)])",
    ]
