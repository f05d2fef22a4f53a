"""Digits as a mouse draws them: strokes through points in a square of 100."""

import numpy as np


def arc(x, y, across, down, start, end):
    angles = np.radians(np.linspace(start, end, 14))
    return list(zip(x + across * np.cos(angles), y - down * np.sin(angles), strict=True))


DIGITS = [
    ("0", [arc(50, 50, 23, 36, 90, 455)]),
    ("1", [[(53, 14), (49, 86)]]),
    ("2", [[*arc(48, 34, 21, 19, 160, -40), (27, 84), (76, 84)]]),
    ("3", [arc(46, 32, 21, 17, 150, -90) + arc(46, 67, 24, 18, 90, -150)]),
    ("4", [[(38, 14), (25, 58), (78, 57)], [(64, 18), (61, 87)]]),
    ("5", [[(72, 15), (36, 16), (32, 46), *arc(47, 64, 24, 21, 120, -150)]]),
    ("6", [[(62, 13), (42, 32), *arc(50, 66, 20, 19, 175, 535)]]),
    ("7", [[(25, 17), (74, 16), (44, 87)]]),
    ("7", [[(25, 17), (74, 16), (44, 87)], [(40, 53), (75, 52)]]),
    ("8", [arc(50, 31, 18, 17, -90, 270), arc(50, 67, 21, 19, 90, 450)]),
    ("9", [[*arc(48, 33, 19, 18, 20, 380), (62, 87)]]),
]


def by_hand(strokes, random):
    """With a size, a place, a slant and a tremor of its own."""
    size, slant = random.uniform(0.55, 1.05), random.normal(0.05, 0.1)
    turn = size * np.array([[random.uniform(0.8, 1.15), 0], [-slant, 1]])
    middle = 50 + random.uniform(-25, 25, 2) * (1.05 - size)
    return [
        (own - 50 + random.normal(0, 1, own.shape)) @ turn + middle
        for own in map(np.array, strokes)
    ]
