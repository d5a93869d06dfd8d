"""Newton's method, in NumPy, at a cost that depends little on C or on scaling.

Each round maximises the dual less ``|alpha - centre|^2 / (2 sigma)``, then moves the
centre there and raises sigma. The primal of a round is piecewise quadratic, with

    alpha(w) = clip((shortfalls + centre / sigma) / (ridge + 1 / sigma), 0, upper)

and the gradient ``w - X.T @ (alpha * y)``. So Newton's method with an exact line search
ends after finitely many steps. This is Rockafellar's proximal method of multipliers.
"""

from bisect import bisect_left
from collections.abc import Iterator

import numpy as np

from svmlib._core.arrays import Array
from svmlib.solvers.linear._problem import LinearProblem
from svmlib.solvers.linear._step import newton_step

# The first sigma, times a typical squared length of a row.
_FIRST_SIGMA = 300.0
# Sigma grows by these factors after a round that was hard, and one that was easy.
_GROWTH, _EASY_STEPS = (4.0, 30.0), 3
# The hinge's corner is rounded off over no less than this, which float64 can resolve.
_NARROWEST = 1e-11
# A round ends when its own gap is this share of what it gained.
_INEXACT = 0.01


def newton_iterates(
    problem: LinearProblem, alpha: Array, w: Array, max_steps: int
) -> Iterator[tuple[Array, Array, float, int]]:
    """Yield alpha, w, the KKT violation and the steps so far, after each round."""
    X, upper, C = problem.rows.X, problem.upper, problem.C
    sigma = np.full(alpha.size, _FIRST_SIGMA / (problem.rows.squares.mean() or 1.0))
    sigma, steps = np.minimum(sigma, 2 * upper), 0
    # Updated and never recomputed, since sigma would magnify each fresh rounding.
    shortfalls = 1 - problem.margins(w)
    while steps < max_steps:
        centre, first, settled, last = alpha, steps, False, np.inf
        stiffness = 1 / (problem.ridge + 1 / sigma)
        unclipped = stiffness * (shortfalls + centre / sigma)
        while True:
            alpha = np.clip(unclipped, 0, upper)
            gradient = w - problem.weights(alpha)
            size = float(gradient @ gradient)
            gain = (alpha - centre) ** 2 @ (1 / stiffness)
            stalled = settled and not size < last / 4
            if steps > first and (size <= _INEXACT * gain or stalled):
                break
            if steps == max_steps:
                break
            free = np.flatnonzero((unclipped > 0) & (unclipped < upper))
            step = -newton_step(X[free], stiffness[free], gradient)
            rise = problem.margins(step)
            slope, norm = float(gradient @ step), float(step @ step)
            length, settled = _line_search(
                slope, norm, rise, unclipped, stiffness, upper
            )
            w, shortfalls = w + length * step, shortfalls - length * rise
            unclipped = unclipped - length * stiffness * rise
            steps, last = steps + 1, size
        yield alpha, w, problem.violation(alpha, shortfalls), steps
        growth = _GROWTH[steps - first <= _EASY_STEPS]
        sigma = np.minimum(growth * sigma, C / _NARROWEST)


def _line_search(
    slope: float, norm: float, rise: Array, start: Array, stiffness: Array, upper: Array
) -> tuple[float, bool]:
    """Return the best length up to 1, and whether no multiplier met or left a bound.

    The derivative along the step is linear between the lengths at which one does.
    """
    if not slope < 0:
        return 0.0, True
    speed = stiffness * rise
    end, free = start - speed, (start > 0) & (start < upper)
    crossing = ((start > 0) != (end > 0)) | ((start < upper) != (end < upper))
    if not crossing.any():
        return 1.0, True
    curvature = norm + (speed * (free & ~crossing)) @ rise
    start, speed, rise, upper = (v[crossing] for v in (start, speed, rise, upper))
    before = np.clip(start, 0, upper)

    def derivative(length: float) -> float:
        moved = np.clip(start - length * speed, 0, upper) - before
        return float(slope + length * curvature - rise @ moved)

    if derivative(1.0) <= 0:
        return 1.0, False
    knots = np.concatenate([[0, 1], start / speed, (start - upper) / speed])
    knots = np.unique(knots.clip(0, 1))
    right = bisect_left(knots, 0.0, key=derivative)
    ends = knots[right - 1 : right + 1]
    return float(np.interp(0, list(map(derivative, ends)), ends)), False
