r"""The one dual behind every kernel machine, and each machine in that form.

    maximise    target @ beta - epsilon * sum |beta| - beta @ K @ beta / 2
    subject to  lower <= beta <= upper,  and a given sum of beta over each group

Every box holds 0. The multiplier of a group's equality is that group's bias. Books give
regression two variables a point, one for either side of the tube; at most one of them
is not 0, so here they are one, and the term in epsilon tells the sides apart.
"""

from functools import cached_property

import numpy as np

from svmlib._core.arrays import EPS, Array, Indices, Mask

# Sums of weights that agree to this share differ only by rounding.
_SAME_SUM = 1e-12
# A primal value under this share of the price of missing every target by one unit is
# an exact fit. Only a huge C gets there, and multiplies rounding into the gap.
_EXACT_FIT = 1e-6
# Products of two numbers within this factor of 1 neither overflow nor vanish.
_RANGE = 1e100


class BoxDual:
    """The numbers of a dual, without its kernel; or of several, laid end to end.

    ``totals`` holds the sum that each equality asks for. With one, the whole problem
    is a group. With two, the negative boxes are the first and the positive the second.
    Only problems with at most one equality can be laid end to end.
    """

    #: Whether `unit` depends on the biases, and so is known only with the solution.
    unit_moves = False

    def __init__(
        self,
        target: Array,
        lower: Array,
        upper: Array,
        *,
        epsilon: float = 0.0,
        totals: tuple[float, ...] = (0.0,),
        sizes: Indices | None = None,
    ) -> None:
        self.target, self.lower, self.upper = target, lower, upper
        self.epsilon, self.totals = epsilon, totals
        self.sizes = np.array([target.size]) if sizes is None else sizes
        self.starts = self.sizes.cumsum() - self.sizes

    def unit(self, b: Array) -> float:
        """Return the size of score against which a tolerance is measured."""
        return 1.0

    def gap_scale(self, primal: float, b: Array) -> float:
        """Return the value against which the duality gap is measured."""
        return primal

    @cached_property
    def groups(self) -> Indices:
        """For each variable of a single problem, the number of its equality."""
        return ((self.upper > 0) & (len(self.totals) == 2)).astype(np.intp)

    def total(self, values: Array) -> Array:
        return np.add.reduceat(values, self.starts, axis=-1)

    def largest(self, values: Array) -> Array:
        return np.maximum.reduceat(values, self.starts)

    def least(self, values: Array) -> Array:
        return np.minimum.reduceat(values, self.starts)

    def spread(self, values: Array | Mask) -> Array:
        """Give each variable the value of its problem."""
        return np.asarray(values.repeat(self.sizes, axis=-1))

    def by_group(self, operation: np.ufunc, values: Array) -> Array:
        """Reduce the values of each group to one."""
        if len(self.totals) < 2:
            return np.asarray(operation.reduceat(values, self.starts))
        return np.array([operation.reduce(values[self.groups == k]) for k in (0, 1)])

    def from_group(self, values: Array) -> Array:
        """Give each variable the value of its group."""
        return self.spread(values) if len(self.totals) < 2 else values[self.groups]

    def bound_towards(self, beta: Array) -> Array:
        """Return the size of the bound on each variable's own side of 0."""
        return np.where(beta > 0, self.upper, -self.lower)

    def without_residue(self, beta: Array) -> Array:
        """Put multipliers on their bounds if rounding alone keeps them off.

        0.1 + 0.2 - 0.3 would otherwise pass for a free vector and drag the bias to
        one end of its interval.
        """
        alpha, C = np.abs(beta), self.bound_towards(beta)
        slack = self.by_group(np.add, np.minimum(alpha, C - alpha))
        excess = slack - 4 * EPS * self.by_group(np.add, alpha)
        if not (excess <= 0).any():
            return beta
        nearest = np.copysign(np.where(alpha > C / 2, C, 0.0), beta)
        return np.where(self.from_group(excess) <= 0, nearest, beta)

    def feasible(self, beta: Array) -> Array:
        """Return a feasible point near ``beta``, disturbing few that are at a bound."""
        beta = np.clip(beta, self.lower, self.upper)
        for group, total in enumerate(self.totals):
            own = self.groups == group
            # Shrink what pulls the wrong way; if that is not enough, grow the rest.
            for growing in (False, True):
                excess, alpha = beta[own].sum() - total, np.abs(beta)
                if abs(excess) <= 4 * EPS * alpha[own].sum() or (growing and not total):
                    break
                far = self.lower if excess > 0 else self.upper
                end = far if growing else np.zeros(beta.size)
                movers = np.flatnonzero(own & ((beta - end) * np.sign(excess) > 0))
                at_bound = alpha[movers] == self.bound_towards(beta)[movers]
                movers = movers[np.lexsort((-alpha[movers], at_bound))]
                room = np.abs(beta - end)[movers]
                step = np.clip(abs(excess) - (np.cumsum(room) - room), 0, room)
                moved = beta[movers] - np.sign(excess) * step
                beta[movers] = np.where(step == room, end[movers], moved)
        return beta

    def one_sided(self) -> tuple[Indices, "Stack"]:
        """Return the same dual with a variable for each side of each box.

        With it comes the row of each new variable; a row's beta is the sum of its own.
        """
        rows, sides = np.nonzero(np.stack([self.lower < 0, self.upper > 0], axis=1))
        y = 2.0 * sides - 1
        C = np.where(sides, self.upper[rows], -self.lower[rows])
        target = self.target[rows] - self.epsilon * y
        return rows, Stack(y, C, target=target, totals=self.totals)


class Stack(BoxDual):
    """Duals in the book's terms: ``beta = alpha * y`` with ``0 <= alpha <= C``.

    The target is y unless another is given, which makes them two-class problems.
    """

    def __init__(
        self,
        y: Array,
        C: Array,
        sizes: Indices | None = None,
        *,
        target: Array | None = None,
        totals: tuple[float, ...] = (0.0,),
    ) -> None:
        self.y, self.C = y, C
        box = np.minimum(0, y * C), np.maximum(0, y * C)
        target = y if target is None else target
        super().__init__(target, *box, totals=totals, sizes=sizes)


class Regression(BoxDual):
    """The dual of the epsilon-insensitive loss. Its unit is the spread of y."""

    def __init__(self, y: Array, C: Array, epsilon: float) -> None:
        super().__init__(y, -C, C, epsilon=epsilon)
        # Quantiles, so that a wild target cannot loosen the fit to all the others.
        middle = np.quantile(y, 0.5, weights=C, method="inverted_cdf")
        deviations, spread = np.abs(y - middle), 0.0
        if (apart := deviations > 0).any():
            usual, large = np.quantile(
                deviations[apart], [0.5, 0.9], weights=C[apart], method="inverted_cdf"
            )
            spread = max(usual, large / 1000)
        self._unit = float(max(spread, epsilon) or abs(middle) or 1.0)
        if not all(1 / _RANGE < size < _RANGE for size in (self._unit, C.max())):
            raise ValueError(
                f"With a spread of {self._unit:.0e} in y and C={C.max():.0e}, the "
                "objective could overflow or underflow float64. Rescale y, epsilon and "
                "C by one factor."
            )

    def unit(self, b: Array) -> float:
        return self._unit

    def gap_scale(self, primal: float, b: Array) -> float:
        return max(primal, _EXACT_FIT * self._unit * float(self.upper.sum()))


class _NuDual(Stack):
    """A dual with no target, whose multipliers add up to a share of their bounds."""

    unit_moves = True

    def __init__(self, y: Array, weights: Array, totals: tuple[float, ...]) -> None:
        super().__init__(y, weights, target=np.zeros(y.size), totals=totals)

    def gap_scale(self, primal: float, b: Array) -> float:
        # The optimal value is negative. With no margin errors this is its size.
        return self.unit(b) * sum(map(abs, self.totals)) / 2


class NuClassification(_NuDual):
    """The dual of nu-SVC. The biases are b + rho and b - rho, and the unit is rho."""

    def __init__(self, y: Array, weights: Array, nu: float) -> None:
        smaller, whole = min(weights[y < 0].sum(), weights[y > 0].sum()), weights.sum()
        require_feasible_nu(nu, smaller, whole)
        half = float(min(nu * whole / 2, smaller))
        super().__init__(y, weights, (-half, half))

    def unit(self, b: Array) -> float:
        return abs(float(b[0] - b[1])) / 2


class OneClass(_NuDual):
    """The dual of the one-class machine. The bias is -rho.

    The unit is rho, unless the points lie so close together in feature space that
    their scores differ by less. ``variance`` is theirs there, or infinity.
    """

    def __init__(self, weights: Array, nu: float, variance: float) -> None:
        total = float(nu * weights.sum())
        super().__init__(np.ones(weights.size), weights, (total,))
        self._score_spread = total * variance

    def unit(self, b: Array) -> float:
        return min(abs(float(b[0])), self._score_spread)


def require_feasible_nu(nu: float, smaller: float, whole: float, of: str = "") -> None:
    """Refuse a nu that asks more of the smaller class than all its weight."""
    limit = 2 * smaller / whole
    if nu > limit * (1 + _SAME_SUM):
        # Rounded down, so that the number shown can be used.
        step = 10 ** (np.floor(np.log10(limit)) - 3)
        shown = np.floor(limit * (1 + _SAME_SUM / 2) / step) * step
        raise ValueError(
            f"The specified nu is infeasible: nu={nu:g}, but it can be at most "
            f"{shown:.4g}{of}, which is twice the smaller class's share of the points, "
            'counted by weight. Lower nu, or use class_weight="balanced".'
        )
