r"""The conditions of optimality of a `BoxDual`, or of many at once.

With the scores ``K @ beta``, a bias b and the errors ``e = target - scores - b``,

    primal = |w|^2 / 2 + totals @ b + sum_i (upper_i max(0, e_i - epsilon)
                                             - lower_i max(0, -e_i - epsilon))
    dual   = target @ beta - epsilon sum_i |beta_i| - |w|^2 / 2

and by weak duality the optimum lies between the two. They meet when no multiplier that
can move gains by moving. For two classes, every margin ``y * (scores + b)`` is then at
least 1 where ``alpha < C`` and at most 1 where ``alpha > 0``. Reading that as an
interval for b is due to Keerthi, Shevade, Bhattacharyya and Murthy, "Improvements to
Platt's SMO algorithm for SVM classifier design" (2001).
"""

from typing import NamedTuple

import numpy as np

from svmlib._core.arrays import EPS, Array, Mask
from svmlib._core.dual import BoxDual, Stack

#: Relative slack in the dual's constraints: rounding, and nothing more.
FEASIBLE = 1e-10
# A product such as C * weight may round either way.
_AT_BOUND = 1 - 8 * EPS


class Evidence(NamedTuple):
    """The numbers of a certificate, one entry a problem."""

    primal: Array
    dual: Array
    kkt_violation: Array
    rounding: Array


class Conditions:
    """Multipliers for a `BoxDual`, with their scores before the bias is added."""

    def __init__(self, dual: BoxDual, beta: Array, scores: Array) -> None:
        self.dual, self.beta, self.scores = dual, beta, scores
        self.can_rise: Mask = beta < dual.upper * _AT_BOUND
        self.can_fall: Mask = beta > dual.lower * _AT_BOUND

    def bias_interval(self) -> tuple[Array, Array]:
        """Return the least and the greatest bias that each group allows."""
        rising, falling = self._slopes(self.dual.target - self.scores)
        by_group = self.dual.by_group
        return by_group(np.maximum, rising), by_group(np.minimum, falling)

    def best_bias(self) -> Array:
        return midpoints(np.array(self.bias_interval()))

    def squared_norm(self) -> Array:
        """Return ``|w|^2`` for the w that the multipliers give."""
        return self.dual.total(self.beta * self.scores)

    def sum_rounding(self, lengths: Array) -> Array:
        """Estimate the rounding in a score from the lengths in feature space."""
        terms = self.dual.total(np.abs(self.beta) * lengths)
        return EPS * self.dual.largest(lengths) * terms

    @np.errstate(all="ignore")
    def evidence(
        self, b: Array, norm: Array, dual_norm: Array, rounding: Array
    ) -> Evidence:
        """Judge the biases ``b``. The norms are ``|w|^2`` on either side of the gap."""
        dual, beta, unit = self.dual, self.beta, self.dual.unit(b)
        f = self.scores + dual.from_group(b)
        rising, falling = self._slopes(dual.target - f)
        violation = dual.largest(np.maximum(rising, -falling)).clip(min=0) / unit
        gains = dual.target * beta - dual.epsilon * np.abs(beta)
        value = dual.total(gains) - dual_norm / 2
        infeasibility = self._infeasibility()
        infeasible = infeasibility > FEASIBLE
        violation = np.where(infeasible, np.fmax(violation, infeasibility), violation)
        violation[np.isnan(violation) | ~np.isfinite(dual.largest(np.abs(f)))] = np.inf
        value[infeasible | ~np.isfinite(value)] = -np.inf
        if isinstance(dual, Stack) and dual.target is dual.y:
            primal = self._least_by_scaling(dual, dual.y * f, norm)
        else:
            primal = self._least_by_shifting(b, norm)
        return Evidence(primal, value, violation, np.fmin(rounding / unit, np.inf))

    def _slopes(self, errors: Array) -> tuple[Array, Array]:
        return slopes(
            errors, self.beta, self.dual.epsilon, self.can_rise, self.can_fall
        )

    def _infeasibility(self) -> Array:
        """Return the worst breach of the dual's constraints, relative to beta."""
        dual, beta = self.dual, self.beta
        breach = dual.largest(np.maximum(dual.lower - beta, beta - dual.upper))
        if dual.totals:
            missed = np.abs(dual.by_group(np.add, beta) - dual.totals)
            breach = np.maximum(breach, missed.reshape(breach.size, -1).max(axis=1))
        return np.asarray(breach / dual.total(np.abs(beta)))  # 0 / 0 passes

    def _least_by_scaling(self, dual: Stack, margins: Array, norm: Array) -> Array:
        """Return the least objective among (w, b) divided by a few likely levels.

        A huge C multiplies the tiniest shortfall of a point that should be on the
        margin, and dividing by that point's y f(x) removes the shortfall.
        """
        below_bound = np.where(dual.y > 0, self.can_rise, self.can_fall)
        nearest = dual.least(np.where(below_bound, np.minimum(margins, 1), 1.0))
        levels = np.array([np.ones(norm.size), dual.least(margins), nearest])
        short = dual.spread(levels) - margins
        penalties = dual.total(np.where(short > 0, dual.C * short, 0.0))
        costs = np.where(levels > 0, norm / levels**2 / 2 + penalties / levels, np.inf)
        return np.asarray(np.fmin.reduce(costs, axis=0, initial=np.inf))

    def _least_by_shifting(self, b: Array, norm: Array) -> Array:
        """Return the least objective with a bias at b or at an end of its interval.

        Where the targets are not margins, that is the way to remove a shortfall.
        """
        dual, costs = self.dual, np.full(b.size, np.inf)
        for bias in (b, *self.bias_interval()):
            errors = dual.target - self.scores - dual.from_group(bias)
            excess = np.maximum(np.abs(errors) - dual.epsilon, 0)
            penalties = dual.by_group(np.add, dual.bound_towards(errors) * excess)
            cost = penalties + bias * dual.totals
            costs = np.fmin(costs, np.where(np.isfinite(bias), cost, np.inf))
        return np.asarray(np.fmin(norm / 2 + costs.sum(), np.inf))


def slopes(
    errors: Array, beta: Array, epsilon: float, can_rise: Mask, can_fall: Mask
) -> tuple[Array, Array]:
    """Return the dual's slope just above and just below each multiplier.

    Beyond a bound it is infinitely steep, downhill.
    """
    above = below = errors
    if epsilon:
        above = errors + np.where(beta < 0, epsilon, -epsilon)
        below = errors + np.where(beta > 0, -epsilon, epsilon)
    return np.where(can_rise, above, -np.inf), np.where(can_fall, below, np.inf)


def midpoints(ends: Array) -> Array:
    """Return the middle of each column's interval, or its one finite end."""
    closed = np.isfinite(ends)
    total = np.where(closed, ends, 0.0).sum(axis=0)
    return np.asarray(total / np.maximum(1, closed.sum(axis=0)))


def make_feasible(alpha: Array, y: Array, C: Array) -> Array:
    """Return multipliers near ``alpha`` that are feasible for two classes."""
    return np.abs(Stack(y, C).feasible(alpha * y))
