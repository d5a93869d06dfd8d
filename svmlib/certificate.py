"""The certificate of optimality: how far a candidate is from solving a problem."""

from dataclasses import dataclass
from html import escape

import numpy as np
from numpy.typing import ArrayLike

from svmlib._core.arrays import Array
from svmlib._core.candidate import Candidate
from svmlib._core.dual import Stack
from svmlib.problem import Problem, as_multipliers, dual_of, space_of

__all__ = ["Certificate", "bias_interval", "check_optimality"]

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
    candidate = _candidate(problem, alpha, w)
    biases = candidate.best_bias() if b is None else np.ravel(b)
    return certificate_of(candidate, biases, tol)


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
    return _candidate(problem, alpha, None).bias_interval()


def certificate_of(candidate: Candidate, b: Array, tol: float) -> Certificate:
    """Return the certificate of a candidate, given a bias for each equality."""
    primal, value, violation, rounding = (x.item() for x in candidate.evidence(b, tol))
    convex = not candidate.space.concavity.indefinite
    numbers, dual = (primal, value, violation, rounding, tol, convex), candidate.dual
    if type(dual) is Stack:
        return Certificate(*numbers)
    unit, scale = dual.unit(b), dual.gap_scale(primal, b)
    return ScaledCertificate(*numbers, unit=unit, scale=scale)


def _candidate(problem: Problem, alpha: ArrayLike, w: ArrayLike | None) -> Candidate:
    beta = as_multipliers(alpha, problem) * problem.y
    return Candidate(space_of(problem), dual_of(problem), beta, w=w)
