"""Small published examples that several tests share."""

XOR_X = [[0, 0], [0, 1], [1, 0], [1, 1]]
XOR_Y = [0, 1, 1, 0]

# Goodfellow, Bengio and Courville, Deep Learning, section 6.1.
XOR_BY_HAND = {"weights": [[[1, 1], [1, 1]], [[1], [-2]]], "biases": [[0, -1], [0]]}

# Matt Mazur, A Step by Step Backpropagation Example.
MAZUR_X, MAZUR_Y = [[0.05, 0.10]], [[0.01, 0.99]]
MAZUR = {
    "weights": [[[0.15, 0.25], [0.20, 0.30]], [[0.40, 0.50], [0.45, 0.55]]],
    "biases": [[0.35, 0.35], [0.60, 0.60]],
    "lr": 0.5,
    "activation": "logistic",
    "output": "logistic",
    "task": "regression",
    "train_biases": False,
}
