"""The certificate of optimality: how far a candidate is from solving a problem."""

from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from svmlib._core.arrays import Array, as_matrix, as_targets
from svmlib._core.candidate import Candidate
from svmlib._core.checks import non_negative, positive, share
from svmlib._core.dual import BoxDual, NuClassification, OneClass, Regression, Stack
from svmlib.kernels import Kernel
from svmlib.kernels._space import FeatureSpace
from svmlib.problem import Problem, as_kernel, as_multipliers, dual_of, space_of

__all__ = [
    "Certificate",
    "bias_interval",
    "check_nu_svc",
    "check_one_class",
    "check_optimality",
    "check_svr",
]

# KKT violations of at most tol imply a relative gap of about 4 tol at most.
_GAP_PER_TOL = 5.0
# Smaller numbers differ from machine to machine, so they are not displayed.
_SHOWN = 1e-9


@dataclass(frozen=True, repr=False)
class Certificate:
    r"""Evidence of how well an SVM problem has been solved.

    Attributes
    ----------
    primal : float
        The objective at a feasible point, so no less than the optimum. The point is
        :math:`(w, b)`, or :math:`(w, b)` scaled up to clear the margin if that is
        better. Infinity if no scaling makes it feasible.
    dual : float
        :math:`W(\alpha)`, so no more than the optimum; minus infinity if
        :math:`\alpha` breaks the dual's constraints.
    kkt_violation : float
        The most by which any :math:`y_i f(x_i)` is on the wrong side of 1: it must
        be at least 1 where :math:`\alpha_i < C_i` and at most 1 where
        :math:`\alpha_i > 0`.
    rounding : float
        An estimate of how far rounding may have moved any :math:`y_i f(x_i)`.
    tol : float
        The tolerance that `converged` applies.
    convex : bool
        False if the kernel was found not to be positive semidefinite, in which case
        the numbers above prove nothing.
    pairs : tuple of Certificate
        With more than two classes, one certificate for each pair, in the order
        (0, 1), (0, 2), ..., (1, 2), ... The other attributes are the worst pair's.
    """

    primal: float
    dual: float
    kkt_violation: float
    rounding: float
    tol: float
    convex: bool = True
    pairs: "tuple[Certificate, ...]" = ()

    @property
    def gap(self) -> float:
        """``primal - dual``: the most by which either can be from the optimum."""
        return max(self.primal - self.dual, 0.0)

    @property
    def relative_gap(self) -> float:
        """The distance between `primal` and `dual` as a fraction of `primal`."""
        if not 0 < self.primal < np.inf:
            return np.inf
        return abs(self.primal - self.dual) / self.primal

    @property
    def converged(self) -> bool:
        """Whether the candidate is optimal to within `tol`.

        True when the problem is convex, the multipliers are feasible,
        ``kkt_violation + rounding <= tol`` and ``relative_gap <= 5 * tol``. The
        candidate then solves exactly a problem whose margins, all 1 in this one,
        are each within `tol` of 1.
        """
        return (
            self.convex
            and self.kkt_violation + self.rounding <= self.tol
            and self.relative_gap <= _GAP_PER_TOL * self.tol
        )

    def _title(self) -> str:
        verdict = "converged" if self.converged else "NOT converged"
        worst = f", worst of {len(self.pairs)} pairs" if self.pairs else ""
        return f"Certificate: {verdict} (tol {self.tol:g}{worst})"

    def _rows(self) -> list[tuple[str, str]]:
        tiny_gap = self.relative_gap < _SHOWN
        rows = [
            ("primal value", f"{self.primal:.6g}"),
            ("dual value", f"{self.dual:.6g}"),
            ("gap", f"< {_SHOWN:g} of the primal" if tiny_gap else f"{self.gap:.2g}"),
            ("KKT violation", _shown(self.kkt_violation)),
        ]
        if self.rounding > self.tol / 10:
            rows.append(("rounding", _shown(self.rounding)))
        if not self.convex:
            rows.append(("kernel", "not positive semidefinite"))
        return rows

    def __repr__(self) -> str:
        lines = [f"  {name:<15}{value}" for name, value in self._rows()]
        return "\n".join([self._title(), *lines])

    def _repr_html_(self) -> str:
        rows = "".join(
            f'<tr><th scope="row" style="text-align:left">{name}</th>'
            f"<td>{escape(value)}</td></tr>"
            for name, value in self._rows()
        )
        return (
            '<table class="dataframe svmlib-certificate"><thead><tr>'
            f'<th colspan="2" style="text-align:left">{self._title()}</th></tr></thead>'
            f"<tbody>{rows}</tbody></table>"
        )


@dataclass(frozen=True, repr=False, kw_only=True)
class ScaledCertificate(Certificate):
    """The certificate of a machine whose scores have no margin of 1 to go by.

    Attributes
    ----------
    unit : float
        The size of score in which `kkt_violation`, `rounding` and `tol` are counted:
        the spread of the targets in regression, and otherwise rho.
    scale : float
        What `relative_gap` is a fraction of, since `primal` may be 0 or negative.
    """

    unit: float
    scale: float

    @property
    def relative_gap(self) -> float:
        """The distance between `primal` and `dual` as a fraction of `scale`."""
        if not 0 < self.scale < np.inf:
            return np.inf
        return abs(self.primal - self.dual) / self.scale


def _shown(value: float) -> str:
    return f"< {_SHOWN:g}" if value < _SHOWN else f"{value:.2g}"


def check_optimality(
    problem: Problem,
    alpha: ArrayLike,
    b: float | None = None,
    *,
    w: ArrayLike | None = None,
    tol: float = 1e-3,
) -> Certificate:
    r"""Certify a candidate solution from scratch, trusting nothing about its origin.

    Parameters
    ----------
    problem : Problem
    alpha : array of shape (l,)
        The multipliers.
    b : float, optional
        The bias; by default the midpoint of `bias_interval`.
    w : array of shape (d,), optional
        With the linear kernel, the weights, if they were found separately. Their
        distance from :math:`\sum_i \alpha_i y_i x_i` counts as a KKT violation.
    tol : float, default 1e-3

    Examples
    --------
    >>> problem = Problem([[0, 0], [2, 0], [0, 1]], [-1, 1, 1])
    >>> check_optimality(problem, [2.5, 0.5, 2.0])
    Certificate: converged (tol 0.001)
      primal value   2.5
      dual value     2.5
      gap            < 1e-09 of the primal
      KKT violation  < 1e-09
    >>> check_optimality(problem, [2.0, 0.5, 1.5]).converged
    False
    """
    beta = as_multipliers(alpha, problem.y.size) * problem.y
    return check_dual(space_of(problem), dual_of(problem), beta, b, w=w, tol=tol)


def check_svr(
    X: Any,
    y: ArrayLike,
    beta: ArrayLike,
    b: float | None = None,
    *,
    C: float,
    epsilon: float,
    kernel: Kernel | None = None,
    tol: float = 1e-3,
) -> Certificate:
    r"""Certify a candidate for support vector regression, as `SVR` poses it.

    Parameters
    ----------
    X : array or sparse matrix of shape (l, d)
    y : array of shape (l,)
    beta : array of shape (l,)
        The coefficients of :math:`f(x) = \sum_i \beta_i k(x_i, x) + b`. They must sum
        to 0, and be at most C in size.
    b : float, optional
        The bias; by default the middle of the interval that the KKT conditions allow.
    C, epsilon : float
    kernel : Kernel, default ``Linear()``
    tol : float, default 1e-3
        As a fraction of the spread of y.

    Examples
    --------
    >>> X, y = [[0], [1], [2]], [0, 1, 2]
    >>> proof = check_svr(X, y, [-0.25, 0, 0.25], C=1, epsilon=0.5)
    >>> proof.primal, proof.dual, proof.converged
    (0.125, 0.125, True)
    """
    space = FeatureSpace(as_matrix(X), as_kernel(kernel))
    y = as_targets(y, space.X.shape[0])
    bounds = np.full(y.size, positive(C, "C"))
    dual = Regression(y, bounds, non_negative(epsilon, "epsilon"))
    return check_dual(space, dual, as_multipliers(beta, y.size, "beta"), b, tol=tol)


def check_nu_svc(
    X: Any,
    y: ArrayLike,
    alpha: ArrayLike,
    b: float | None = None,
    rho: float | None = None,
    *,
    nu: float,
    kernel: Kernel | None = None,
    tol: float = 1e-3,
) -> Certificate:
    r"""Certify a candidate for ν-classification, as `NuSVC` poses it.

    Parameters
    ----------
    X : array or sparse matrix of shape (l, d)
    y : array of shape (l,)
        Labels, each -1 or +1.
    alpha : array of shape (l,)
        The multipliers, between 0 and 1. Each class's must sum to :math:`\nu l / 2`.
    b, rho : float, optional
        Both or neither; by default they are found from ``alpha``.
    nu : float
    kernel : Kernel, default ``Linear()``
    tol : float, default 1e-3
        As a fraction of :math:`\rho`.

    Examples
    --------
    >>> X, y = [[-3], [-1], [1], [3]], [-1, -1, 1, 1]
    >>> proof = check_nu_svc(X, y, [0.5, 1, 1, 0.5], b=0, rho=15, nu=0.75)
    >>> proof.primal, proof.dual, proof.converged
    (-12.5, -12.5, True)
    """
    if (b is None) != (rho is None):
        raise ValueError("Give both b and rho, or neither.")
    problem = Problem(X, y, 1.0, kernel)
    dual = NuClassification(problem.y, problem.C, share(nu, "nu"))
    beta = as_multipliers(alpha, problem.y.size) * problem.y
    biases = None if b is None or rho is None else [b + rho, b - rho]
    return check_dual(space_of(problem), dual, beta, biases, tol=tol)


def check_one_class(
    X: Any,
    alpha: ArrayLike,
    rho: float | None = None,
    *,
    nu: float,
    kernel: Kernel | None = None,
    tol: float = 1e-3,
) -> Certificate:
    r"""Certify a candidate for the one-class machine, as `OneClassSVM` poses it.

    Parameters
    ----------
    X : array or sparse matrix of shape (l, d)
    alpha : array of shape (l,)
        The multipliers, between 0 and 1. They must sum to :math:`\nu l`.
    rho : float, optional
        The threshold; by default it is found from ``alpha``.
    nu : float
    kernel : Kernel, default ``Linear()``
    tol : float, default 1e-3
        As a fraction of :math:`\rho`, or of the spread of the scores if that is less.

    Examples
    --------
    >>> proof = check_one_class([[1], [2], [3], [4]], [1, 0.5, 0, 0], nu=3 / 8)
    >>> proof.primal, proof.dual, proof.converged
    (-2.0, -2.0, True)
    """
    space = FeatureSpace(as_matrix(X), as_kernel(kernel), movable=False)
    beta = as_multipliers(alpha, space.X.shape[0])
    dual = OneClass(np.ones(beta.size), share(nu, "nu"), space.variance())
    return check_dual(space, dual, beta, None if rho is None else -rho, tol=tol)


def bias_interval(problem: Problem, alpha: ArrayLike) -> tuple[float, float]:
    r"""Return the least and greatest bias that the KKT conditions allow.

    With :math:`g_i = y_i - w \cdot \phi(x_i)`, a point whose :math:`\alpha_i y_i` can
    still rise needs :math:`b \ge g_i`, and one where it can fall needs
    :math:`b \le g_i`. A free support vector needs both and so fixes :math:`b`. If the
    ends come out in the wrong order, ``alpha`` is not optimal.

    Examples
    --------
    >>> problem = Problem([[-1], [1], [1.5]], [-1, 1, 1], C=0.25)
    >>> bias_interval(problem, [0.25, 0.25, 0])
    (0.25, 0.5)
    """
    beta = as_multipliers(alpha, problem.y.size) * problem.y
    return Candidate(space_of(problem), dual_of(problem), beta).bias_interval()


def check_dual(
    space: FeatureSpace,
    dual: BoxDual,
    beta: Array,
    b: ArrayLike | None,
    *,
    w: ArrayLike | None = None,
    tol: float,
) -> Certificate:
    """Do what `check_optimality` does for any machine, given a bias an equality."""
    candidate = Candidate(space, dual, beta, w=w)
    biases = candidate.best_bias() if b is None else np.ravel(b).astype(np.float64)
    return certificate_of(candidate, biases, tol)


def certificate_of(candidate: Candidate, b: Array, tol: float) -> Certificate:
    """Return the certificate of a candidate, given a bias for each equality."""
    primal, value, violation, rounding = (x.item() for x in candidate.evidence(b, tol))
    convex = not candidate.space.concavity.indefinite
    numbers, dual = (primal, value, violation, rounding, tol, convex), candidate.dual
    if type(dual) is Stack:
        return Certificate(*numbers)
    unit, scale = dual.unit(b), dual.gap_scale(primal, b)
    return ScaledCertificate(*numbers, unit=unit, scale=scale)
