"""Coordinate descent while it is cheap, and Newton's method to finish."""

import math
from typing import NamedTuple

import numpy as np

from svmlib._compiled import coordinate_descent
from svmlib._core.arrays import Array
from svmlib.certificate import Certificate
from svmlib.solvers.linear._newton import newton_iterates
from svmlib.solvers.linear._problem import LinearProblem
from svmlib.solvers.linear._step import factorising_cost

# If a step for every problem takes no more multiply-adds than this, Newton's method
# ends before numba could be loaded, and a far tighter aim costs it next to nothing.
_SMALL, _TIGHT_AIM = 100_000, 1e-10
# Typical counts of Newton steps, for the squared hinge and for the hinge.
_NEWTON_STEPS = {True: 5, False: 40}
# The passes over the data that one takes, at least and at most.
_STEP_PASSES = 3, 40
# A sweep in random order, with its updates, costs this many plain passes.
_SWEEP_COST = 8
# Descent returns after this many numbers (50 ms), so that Ctrl-C is heard.
_SPELL = 3e7
# Rounds of Newton's method that may pass with nothing left but rounding to remove.
_LAST_ROUNDS = 4


class LinearFit(NamedTuple):
    """A solution. ``n_iter`` counts passes over the data and Newton steps."""

    alpha: Array
    w: Array
    certificate: Certificate
    n_iter: int


def solve_linear(
    problem: LinearProblem, tol: float, max_iter: int, n_problems: int
) -> LinearFit:
    """Return the first fit that is certified, or else the best that was found.

    ``n_problems`` is how many like it the caller has to solve.
    """
    X = problem.rows.X
    alpha, w, passes = np.zeros(X.shape[0]), np.zeros(X.shape[1]), 0
    small = n_problems * (X.size + factorising_cost(*X.shape)) <= _SMALL
    if not small:
        passes = _descend(
            problem, alpha, w, tol, min(_patience(problem), max_iter // 2)
        )
    best = LinearFit(alpha, w, problem.certificate(alpha, w, tol), passes)
    if best.certificate.converged:
        return best

    aim, chances, steps = min(tol, _TIGHT_AIM) if small else tol / 2, _LAST_ROUNDS, 0
    for alpha, w, violation, steps in newton_iterates(
        problem, *best[:2], max_iter - passes
    ):
        if violation > aim and passes + steps < max_iter:
            continue
        found = _judged(problem, alpha, w, tol)
        best, chances = min(found, best, key=_distance_from_optimal), chances - 1
        if best.certificate.converged or not chances:
            break
    return best._replace(n_iter=passes + steps)


def _patience(problem: LinearProblem) -> int:
    """Return the passes that take about as long as Newton's method would."""
    X = problem.rows.X
    passes = np.clip(factorising_cost(*X.shape) / X.size / _SWEEP_COST, *_STEP_PASSES)
    return int(_NEWTON_STEPS[problem.squared] * passes)


def _descend(
    problem: LinearProblem, alpha: Array, w: Array, tol: float, most_passes: int
) -> int:
    """Improve ``alpha`` and ``w`` in place, and return the passes that it took."""
    if (descend := coordinate_descent()) is None:
        return 0
    n_rows, points = alpha.size, problem.rows.points
    spell, visits, done = max(10, _SPELL / points.values.size) * n_rows, 0, False
    while not done and (left := most_passes * n_rows - visits) > 0:
        made, done = descend(
            points,
            problem.y,
            problem.C,
            problem.squared,
            alpha,
            w,
            0.9 * tol,
            int(min(left, spell)),
            visits,
        )
        visits += made
    return min(most_passes, math.ceil(visits / n_rows))


def _judged(problem: LinearProblem, alpha: Array, w: Array, tol: float) -> LinearFit:
    """Certify ``w``, or a slightly longer one if that does better.

    A huge C multiplies the tiniest shortfall of a point that should be on the margin.
    """
    fit = LinearFit(alpha, w, problem.certificate(alpha, w, tol), 0)
    error = fit.certificate.kkt_violation + fit.certificate.rounding
    if fit.certificate.converged or not error < tol / 4:
        return fit
    w = w * (1 + 2 * error)
    longer = LinearFit(alpha, w, problem.certificate(alpha, w, tol), 0)
    return min(fit, longer, key=_distance_from_optimal)


def _distance_from_optimal(fit: LinearFit) -> tuple[bool, float]:
    return not fit.certificate.converged, fit.certificate.primal
