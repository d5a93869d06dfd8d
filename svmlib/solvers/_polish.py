"""From an interior-point answer to an exact one.

An interior-point method never reaches a bound: a multiplier that should be 0 comes
back as 1e-9, or as 1e-20 in other units. No fixed cut-off can tell that from a small
true one. Instead we guess which points are on the margin, solve the KKT equations
for that guess, and mend the guess until every condition holds: an active-set method
(Scheinberg, "An efficient implementation of an active set method for SVMs", 2006).
"""

import numpy as np

from svmlib._core.arrays import Array, Mask, Matrix, dense
from svmlib._core.dual import Stack
from svmlib._core.face import Face
from svmlib.solvers._budget import Budget

# Margins this close to 1 are on the margin.
_EXACT = 1e-10
# Floating-point operations after which we give up: about ten seconds' worth,
# though the largest problems still get a few rounds.
_MAX_WORK, _FEWEST_ROUNDS = 2e11, 20
# What a round costs in Python overhead, in the same units.
_ROUND_OVERHEAD = 2e7


def free_size(alpha: Array, C: Array) -> Array:
    """Return each multiplier's distance from its bounds, as a unit to measure it in.

    A pair of twins at a huge C must not dwarf the free multipliers; the small share
    of alpha itself keeps the unit positive when none is free.
    """
    return np.minimum(alpha, C - alpha) + 1e-5 * alpha


def guess_bounds(alpha: Array, excess: Array, dual: Stack) -> Array:
    """Put each multiplier on a bound if it is nearer to it than to the margin.

    ``excess`` is how far each point is beyond the margin, in the dual's unit.
    """
    C = dual.C
    unit = np.minimum(C, free_size(alpha, C).max())
    alpha = np.where(alpha < unit * excess, 0.0, alpha)
    return _feasible(np.where(C - alpha < unit * -excess, C, alpha), dual)


@np.errstate(over="ignore", invalid="ignore", divide="ignore")
def polish(
    features: Matrix, dual: Stack, alpha: Array, budget: Budget, unit: float = 1.0
) -> tuple[Array, Array]:
    """Return the optimal multipliers and weights, starting from a feasible alpha."""
    alpha, y, C, exact = alpha.copy(), dual.y, dual.C, _EXACT * unit
    free = (alpha > 0) & (alpha < C)
    w = features.T @ (alpha * y)
    groups = [np.flatnonzero(dual.groups == k) for k in range(len(dual.totals))]
    visited: set[int] = set()
    tidied, work = False, 0.0
    while work < _MAX_WORK and not budget.spent():
        size = int(free.sum()), w.size
        cost = _ROUND_OVERHEAD + 20 * (size[0] * size[1] * min(size) + features.size)
        work += min(cost, _MAX_WORK / _FEWEST_ROUNDS)
        optimum = _move_free(features, dual, alpha, free, exact)
        if optimum is None:
            continue
        if not np.isfinite(optimum).all():
            break
        w = optimum
        g, can_rise = dual.target - features @ w, (y > 0) == (alpha == 0)
        violators = [
            own[k]
            for own in groups
            for k in _worst_violators(g[own], can_rise[own], free[own], exact)
        ]
        # A guess met twice means that rounding, not progress, is driving the search.
        state = hash((free.tobytes(), (alpha > 0).tobytes()))
        if violators and state not in visited:
            visited.add(state)
            free[violators] = True
        elif tidied:
            break
        else:
            # A point can be on the margin with a multiplier of exactly 0 or C.
            # Offer it that bound; it comes back if it is needed.
            tidied = True
            visited.clear()
            near = free & (np.minimum(alpha, C - alpha) < _EXACT / 10 * alpha.max())
            if not near.any():
                break
            alpha[near] = np.where(alpha > C / 2, C, 0.0)[near]
            free &= ~near
    return _feasible(alpha, dual), w


def _feasible(alpha: Array, dual: Stack) -> Array:
    return np.abs(dual.feasible(alpha * dual.y))


def _move_free(
    features: Matrix, dual: Stack, alpha: Array, free: Mask, exact: float
) -> Array | None:
    """Move the free multipliers, in place, towards putting their points on the margin.

    Return the weights on arrival, or None if a multiplier met a bound on the way.
    """
    y, C = dual.y, dual.C
    rows, beta = np.flatnonzero(free), alpha * y
    fixed = np.where(free, 0.0, beta)
    pull = features.T @ fixed
    if rows.size == 0:
        return np.asarray(pull)
    groups, targets = dual.groups[rows], dual.target[rows]
    face = Face(dense(features[rows]), groups, len(dual.totals))
    change = face.conflict(targets)
    if np.abs(change).max() > exact:
        # They cannot all be on the margin, and this way the dual rises linearly.
        w, reach = np.full(pull.size, np.inf), np.inf
    else:
        pull = pull - (dual.by_group(np.add, fixed) - dual.totals) @ face.means
        w, reach = face.nearest(pull, targets), 1.0
        missing = w - pull - face.offsets.T @ beta[rows]
        excess = (dual.by_group(np.add, beta) - dual.totals)[groups]
        change = face.coefficients(missing) - excess / np.bincount(groups)[groups]

    step = change * y[rows]
    bound = np.where(step > 0, C[rows], 0.0)
    room = np.where(step == 0, np.inf, (bound - alpha[rows]) / step)
    length = min(reach, room.min())
    if not np.isfinite(length * step).all():
        return np.full(pull.size, np.inf)
    alpha[rows] = np.clip(alpha[rows] + length * step, 0, C[rows])
    blocked = room <= length
    alpha[rows[blocked]] = bound[blocked]
    free[rows[blocked]] = False
    return w if length == reach else None


def _worst_violators(g: Array, can_rise: Mask, free: Mask, exact: float) -> list[int]:
    """Return whom to set free next in a group; ``g`` is the bias that each asks for."""
    if free.any():
        b = g[free].mean()
        violation = np.where(free, 0.0, np.where(can_rise, g - b, b - g))
        return [int(violation.argmax())] if violation.max() > exact else []
    rising, falling = np.where(can_rise, g, -np.inf), np.where(can_rise, np.inf, g)
    i, j = int(rising.argmax()), int(falling.argmin())
    return [i, j] if rising[i] - falling[j] > exact else []
