"""The optimisation problem of the two-class SVM."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from svmlib._core.arrays import (
    Array,
    Matrix,
    as_matrix,
    as_signs,
)
from svmlib._core.dual import Stack
from svmlib.kernels import Kernel, Linear
from svmlib.kernels._space import FeatureSpace


class Problem:
    r"""A two-class SVM with a hard or a soft margin and one bound a point.

    The primal and its dual are

    .. math::

        \min_{w, b, \xi \ge 0}\ \tfrac12 \|w\|^2 + \sum_i C_i \xi_i
        \quad\text{subject to}\quad y_i (w \cdot \phi(x_i) + b) \ge 1 - \xi_i,

        \max_{0 \le \alpha_i \le C_i}\ \sum_i \alpha_i
        - \tfrac12 \sum_{i,j} \alpha_i \alpha_j y_i y_j k(x_i, x_j)
        \quad\text{subject to}\quad \sum_i \alpha_i y_i = 0.

    Parameters
    ----------
    X : array or sparse matrix of shape (l, d)
        One point a row.
    y : array of shape (l,)
        Labels, each -1 or +1, with both present.
    C : float or array of shape (l,), default infinity
        The positive price of slack. Infinity allows none: the hard margin.
    kernel : Kernel, default ``Linear()``

    Examples
    --------
    >>> problem = Problem([[0, 0], [2, 0], [0, 1]], [-1, 1, 1])
    >>> problem
    Problem(3 points, 2 features, hard margin, kernel=Linear())
    >>> problem.dual_objective([2.5, 0.5, 2.0])
    2.5
    """

    def __init__(
        self, X: Any, y: ArrayLike, C: ArrayLike = np.inf, kernel: Kernel | None = None
    ) -> None:
        self.X: Matrix = as_matrix(X)
        self.y: Array = as_signs(y, self.X.shape[0])
        if abs(self.y.sum()) == self.y.size:
            raise ValueError("An SVM needs both classes, -1 and +1, but y has one.")
        self.C: Array = _as_bounds(C, self.y.size)
        self.kernel: Kernel = as_kernel(kernel)

    def __repr__(self) -> str:
        low, high = self.C.min(), self.C.max()
        price = f"C={low:g}" if low == high else f"C from {low:g} to {high:g}"
        return (
            f"Problem({self.y.size} points, {self.X.shape[1]} features, "
            f"{'hard margin' if np.isinf(low) else price}, kernel={self.kernel!r})"
        )

    def gram(self) -> Array:
        """Return the matrix of :math:`k(x_i, x_j)`."""
        return self.kernel(self.X)

    def dual_objective(self, alpha: ArrayLike) -> float:
        """Return :math:`W(\\alpha)`, without asking whether it is feasible."""
        alpha = as_multipliers(alpha, self.y.size)
        beta = alpha * self.y
        if self._space.is_linear:
            w = self.X.T @ beta
            return float(alpha.sum() - w @ w / 2)
        return float(alpha.sum() - beta @ self._space.kernel_sum(self.X, beta) / 2)

    @cached_property
    def _space(self) -> FeatureSpace:
        return FeatureSpace(self.X, self.kernel)


def space_of(problem: Problem) -> FeatureSpace:
    """Return the problem's points and kernel, with all that is known of them so far."""
    return problem._space


def dual_of(problem: Problem) -> Stack:
    """Return the problem's dual in the form that all the machines share."""
    return Stack(problem.y, problem.C)


def centred(problem: Problem) -> Problem:
    """Return a problem with the same multipliers and no large offset."""
    space = space_of(problem)
    return Problem(space.centred, problem.y, problem.C) if space.is_linear else problem


def as_kernel(kernel: Kernel | None) -> Kernel:
    """Return a kernel object, which by default is the linear one."""
    if not isinstance(kernel, Kernel | None):
        raise TypeError(
            f"kernel must be an object from svmlib.kernels, not {kernel!r}."
        )
    return Linear() if kernel is None else kernel


def as_multipliers(alpha: ArrayLike, n_points: int, name: str = "alpha") -> Array:
    """Return one finite number for each point."""
    alpha = np.asarray(alpha, dtype=np.float64)
    if alpha.shape != (n_points,):
        raise ValueError(
            f"{name} must hold one multiplier for each of the {n_points} "
            f"points, but its shape is {alpha.shape}."
        )
    if not np.isfinite(alpha).all():
        raise ValueError(f"{name} contains NaN or infinity.")
    return alpha


def _as_bounds(C: ArrayLike, n_points: int) -> Array:
    bounds = np.asarray(C, dtype=np.float64)
    if bounds.shape not in ((), (n_points,)):
        raise ValueError(
            f"C must be one number, or one for each of the {n_points} points, but its "
            f"shape is {bounds.shape}."
        )
    if not (bounds > 0).all():
        raise ValueError(
            f"C must be positive (infinity for a hard margin), not {bounds.min():g}."
        )
    return np.full(n_points, bounds)
