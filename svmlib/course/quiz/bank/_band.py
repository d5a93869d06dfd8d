"""Separable points in the plane, drawn round a known optimal hyperplane."""

from fractions import Fraction
from itertools import product
from typing import NamedTuple

from svmlib.course.quiz import Draw
from svmlib.course.quiz.bank._pencil import Vector, dot, sign, times

GRID: list[Vector] = list(product(range(-4, 5), repeat=2))


class Band(NamedTuple):
    """Points and their hard-margin solution, whose multipliers are unique.

    The support vectors come first: two of one class, then one of the other.
    """

    X: list[Vector]
    y: list[int]
    w: Vector
    b: Fraction
    alpha: list[Fraction]


def diagonal_band(draw: Draw, gap: int, others: int) -> Band:
    """Return a band at 45 degrees whose edges are `gap` apart along either axis.

    Beside its three support vectors there are `others` points: at most one a class.
    """
    normal, label = (sign(draw), sign(draw)), sign(draw)
    along = (-normal[1], normal[0])
    edge = draw.integer(gap - 3, 3)
    height = {x: dot(normal, x) - edge for x in GRID}
    X = draw.sample([x for x in GRID if height[x] == 0], 2)
    first, second = (dot(along, x) for x in X)
    # The lone support vector faces the segment between the two, but not its middle.
    facing = [
        x
        for x in GRID
        if height[x] == -gap
        and min(first, second) < dot(along, x) < max(first, second)
        and 2 * dot(along, x) != first + second
    ]
    draw.require(facing)
    X.append(draw.choice(facing))
    share = Fraction(second - dot(along, X[2]), second - first)
    y = [label, label, -label]
    for side in (-1, 1)[:others]:
        low, high = (2, 4) if side > 0 else (-gap - 4, -gap - 2)
        X.append(
            draw.choice(x for x in GRID if low <= height[x] <= high and x not in X)
        )
        y.append(side * label)
    w = times(Fraction(2 * label, gap), normal)
    total = dot(w, w) / 2
    alpha = [share * total, (1 - share) * total, total, *[Fraction(0)] * others]
    return Band(X, y, w, label - dot(w, X[0]), alpha)
