"""SMO inside one block: the textbook's steps, compiled and eight points at a time.

`plain.smo` must give the same bits, so no multiplication is fused with an addition.
"""

from typing import Any

import numpy as np

from svmlib._compiled.jit import compiled, inlined
from svmlib._compiled.lanes import (
    if_greater,
    lane,
    load,
    repeat,
    store,
)
from svmlib._compiled.layout import (
    WIDTH,
    State,
    initial_state,
    padded_square,
)
from svmlib._compiled.working_set import slope_above, slope_below
from svmlib._core.arrays import EPS, Array, Indices


@inlined
def _largest(values: Any, places: Any) -> tuple[float, int]:
    """Return the largest of the lanes and the place that goes with it."""
    best, place = lane(values, 0), lane(places, 0)
    for n in range(1, WIDTH):
        place = lane(places, n) if lane(values, n) > best else place
        best = lane(values, n) if lane(values, n) > best else best
    return best, int(place)


@compiled
def smo(
    K: Array, block: Indices, state: State, tol: float, max_steps: int, out: Array
) -> tuple[int, bool]:
    """Improve the multipliers of ``block`` until they violate by at most ``tol``.

    ``K`` is the block's kernel matrix, padded with finite numbers. The new
    multipliers go to ``out``. Return the number of steps, and False if a direction
    was found in which the dual has no maximum.
    """
    size, stride = len(block) + -len(block) % WIDTH, K.shape[1]
    beta, lower, upper = np.zeros(size), np.zeros(size), np.zeros(size)
    g, diagonal, places = np.zeros(size), np.zeros(size), np.zeros(size)
    # Added to g, these give the slopes, and hide the points that cannot rise or fall.
    # Two groups take turns, and each has a run of them that hides the other.
    epsilon, n_groups = state.epsilon, 2 if state.split else 1
    hide_rise = np.zeros(n_groups * size) - np.inf
    hide_fall = np.zeros(n_groups * size) + np.inf
    for k in range(len(block)):
        at = block[k]
        beta[k], lower[k], upper[k] = state.beta[at], state.lower[at], state.upper[at]
        g[k], diagonal[k], places[k] = state.target[at] - state.scores[at], K[k, k], k
        run = size if at < state.split else 0
        hide_rise[run + k] = slope_above(0.0, beta[k], upper[k], epsilon)
        hide_fall[run + k] = slope_below(0.0, beta[k], lower[k], epsilon)

    i = j = steps = run = idle = 0
    moved = 0.0
    while idle < n_groups and steps < max_steps:
        run, idle = (n_groups - 1) * size - run, idle + 1

        # Update the gradient for the last step, and select i, the steepest to rise.
        highest, lowest = repeat(-np.inf, WIDTH), repeat(np.inf, WIDTH)
        where = repeat(0.0, WIDTH)
        for k in range(0, size, WIDTH):
            change = load(K, j * stride + k, WIDTH) - load(K, i * stride + k, WIDTH)
            g_k = change * moved + load(g, k, WIDTH)
            store(g, k, g_k)
            rising = g_k + load(hide_rise, run + k, WIDTH)
            falling = g_k + load(hide_fall, run + k, WIDTH)
            where = if_greater(rising, highest, load(places, k, WIDTH), where)
            highest = if_greater(rising, highest, rising, highest)
            lowest = if_greater(lowest, falling, falling, lowest)
        g_i, i = _largest(highest, where)
        moved = 0.0
        violation = g_i + _largest(0.0 - lowest, where)[0]
        if not violation > tol:
            continue

        # Select the j that promises most with i. A curvature below the floor is
        # rounding error, or comes from an indefinite kernel.
        floor = EPS * abs(diagonal[i]) + 1e-290
        highest = repeat(0.0, WIDTH)
        for k in range(0, size, WIDTH):
            slopes = g_i - (load(g, k, WIDTH) + load(hide_fall, run + k, WIDTH))
            slopes = if_greater(slopes, 0.0, slopes, 0.0)
            sums = load(diagonal, k, WIDTH) + diagonal[i]
            curvatures = sums - 2.0 * load(K, i * stride + k, WIDTH)
            gains = slopes * slopes / if_greater(curvatures, floor, curvatures, floor)
            where = if_greater(gains, highest, load(places, k, WIDTH), where)
            highest = if_greater(gains, highest, gains, highest)
        gain, j = _largest(highest, where)
        if not gain > 0:
            continue

        # Step to the top of the parabola, or as far as the bounds allow. At 0 the
        # slope changes by epsilon, so a step ends there too.
        slope = g_i - (g[j] + hide_fall[run + j])
        curvature = diagonal[i] + diagonal[j] - 2 * K[i, j]
        end_i = 0.0 if beta[i] < 0 else upper[i]
        end_j = 0.0 if beta[j] > 0 else lower[j]
        room_i, room_j = end_i - beta[i], beta[j] - end_j
        step = room_i if room_i < room_j else room_j
        if curvature <= floor and step == np.inf:
            return steps, False
        step = min(step, slope / max(curvature, floor))
        new_i = end_i if step == room_i else min(beta[i] + step, end_i)
        new_j = end_j if step == room_j else max(beta[j] - step, end_j)
        if new_i == beta[i] and new_j == beta[j]:
            continue
        beta[i], beta[j] = new_i, new_j
        for k in (i, j):
            hide_rise[run + k] = slope_above(0.0, beta[k], upper[k], epsilon)
            hide_fall[run + k] = slope_below(0.0, beta[k], lower[k], epsilon)
        moved, steps, idle = step, steps + 1, 0
    for k in range(len(block)):
        out[k] = beta[k]
    return steps, True


def try_out() -> None:
    """Compile the steps, and raise an error unless they solve a known problem."""
    rows, y = np.arange(2, dtype=np.intp), np.array([-1.0, 1.0])
    K, beta = padded_square(2), np.zeros(2)
    K[:, :2] = np.outer(y, y)
    smo(K, rows, initial_state(rows, y, np.ones(2), beta), 1e-3, 10, beta)
    if beta.tolist() != [-0.5, 0.5]:
        raise ArithmeticError("the compiled steps give a wrong answer")
