"""Coordinate descent on the dual of a linear SVM whose bias is one more weight.

The step is that of Hsieh, Chang, Lin, Keerthi and Sundararajan, "A dual coordinate
descent method for large-scale linear SVM" (2008). Each round reads all the rows in
order, to judge the fit and pick the multipliers that can move, and then sweeps those.
"""

import numpy as np

from svmlib._compiled.jit import compiled, inlined, summing
from svmlib._compiled.lanes import prefetch
from svmlib._compiled.layout import Points
from svmlib._compiled.points import as_plain_points
from svmlib._core.arrays import Array

# A round's sweeps stop once the violation has fallen to this share.
_PROGRESS = 0.3
# A row leaves the round once its bound holds it by this share of the violation.
_HELD_FAST = 0.5
# Successive over-relaxation: longer steps damp the zigzag between rows that are alike.
# Any factor below 2 still raises the dual.
_RELAXATION = 1.5
# The gap to reach, as a share of the primal, for each unit of the violation to reach.
_GAP_PER_AIM = 2.0
# Rows in random order are asked for this many steps before they are needed.
_AHEAD = 4


@summing
def _dense_dot(values: Array, start: np.uint64, w: Array) -> float:
    total = 0.0
    for j in range(np.uint64(w.size)):
        total += values[start + j] * w[j]
    return total


@inlined
def _dot(points: Points, i: int, w: Array) -> float:
    start, stop = np.uint64(points.starts[i]), np.uint64(points.starts[i + 1])
    if not points.is_sparse:
        return _dense_dot(points.values, start, w)
    total = 0.0
    for k in range(start, stop):
        total += points.values[k] * w[points.columns[k]]
    return total


@inlined
def _add(points: Points, i: int, factor: float, w: Array) -> None:
    start, stop = np.uint64(points.starts[i]), np.uint64(points.starts[i + 1])
    if points.is_sparse:
        for k in range(start, stop):
            w[points.columns[k]] += factor * points.values[k]
    else:
        for k in range(start, stop):
            w[k - start] += factor * points.values[k]


@compiled
def descend(
    points: Points,
    y: Array,
    C: Array,
    squared: bool,
    alpha: Array,
    w: Array,
    aim: float,
    most_visits: int,
    seed: int,
) -> tuple[int, bool]:
    """Improve alpha and w in place. Return the rows visited, and if the aim was met."""
    n, visits, state = y.size, 0, np.uint64(seed + 1)
    active = np.empty(n, np.uint32)
    while visits < most_visits:
        size, worst, gap, primal = 0, 0.0, 0.0, _dense_dot(w, np.uint64(0), w) / 2
        for i in range(n):
            short, a = 1 - y[i] * _dot(points, i, w), alpha[i]
            ridge, upper = (0.5 / C[i], np.inf) if squared else (0.0, C[i])
            slope, slack = short - ridge * a, max(short, 0.0)
            loss = C[i] * slack * (slack if squared else 1.0)
            primal += loss
            gap += loss - a * (short - ridge * a / 2)
            held = ((a == 0) & (slope < 0)) | ((a == upper) & (slope > 0))
            worst = max(worst, 0.0 if held else abs(slope))
            active[size] = i
            size += not held
        visits += n
        if worst <= aim and gap <= _GAP_PER_AIM * aim * primal:
            return visits, True

        goal = max(_PROGRESS * worst, 0.8 * min(aim, worst))
        while worst > goal and visits < most_visits:
            for k in range(size - 1):
                # A linear congruential generator; its high bits are the good ones.
                state = state * np.uint64(6364136223846793005) + np.uint64(
                    1442695040888963407
                )
                other = k + (np.int64(state >> np.uint64(33)) * (size - k) >> 31)
                active[k], active[other] = active[other], active[k]
            visits += size
            kept, reach, worst = 0, worst, 0.0
            for k in range(size):
                if k + 2 * _AHEAD < size:
                    i = active[k + 2 * _AHEAD]
                    prefetch(points.starts, i)
                    prefetch(points.norms, i)
                    prefetch(y, i)
                    prefetch(C, i)
                    prefetch(alpha, i)
                    start = points.starts[active[k + _AHEAD]]
                    prefetch(points.values, start)
                    prefetch(points.values, start + 8)
                    prefetch(points.columns, start)
                i = active[k]
                a = alpha[i]
                ridge, upper = (0.5 / C[i], np.inf) if squared else (0.0, C[i])
                slope = 1 - y[i] * _dot(points, i, w) - ridge * a
                if (a == 0 and slope <= 0) or (a == upper and slope >= 0):
                    if abs(slope) > _HELD_FAST * reach:
                        continue
                else:
                    worst = max(worst, abs(slope))
                    step = slope / (points.norms[i] / _RELAXATION + ridge)
                    alpha[i] = min(max(a + step, 0.0), upper)
                    _add(points, i, (alpha[i] - a) * y[i], w)
                active[kept] = i
                kept += 1
            size = kept
    return visits, False


def try_out() -> None:
    """Compile, and solve a problem of two points."""
    y, w = np.array([-1.0, 1.0]), np.zeros(1)
    points = as_plain_points(y[:, None], np.ones(2))
    descend(points, y, np.ones(2), False, np.zeros(2), w, 1e-9, 1000, 0)
    if not abs(w[0] - 1) < 1e-8:
        raise ArithmeticError("the compiled code gives a wrong answer")
