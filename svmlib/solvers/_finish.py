"""From a solver's multipliers to a certified `Answer`, and on to a `Solution`."""

from typing import NamedTuple

import numpy as np

from svmlib._core.arrays import Array
from svmlib._core.candidate import Candidate
from svmlib._core.dual import BoxDual, OneClass
from svmlib.certificate import Certificate, certificate_of
from svmlib.kernels._space import FeatureSpace
from svmlib.problem import Problem, dual_of, space_of
from svmlib.solution import Solution, StopCode
from svmlib.solvers._budget import Stop


class Answer(NamedTuple):
    """What a `Solution` holds, for any `BoxDual`: there is a bias an equality."""

    beta: Array
    biases: Array
    w: Array | None
    margin: float
    certificate: Certificate
    solver: str
    n_iter: int
    stopped: str | None
    stop_code: StopCode | None

    @classmethod
    def of(cls, found: Solution) -> "Answer":
        beta, biases = found.alpha * found.problem.y, np.array([found.b])
        return cls(beta, biases, *(getattr(found, name) for name in cls._fields[2:]))

    def solution(self, problem: Problem) -> Solution:
        return Solution(problem, np.abs(self.beta), self.biases.item(), *self[2:])


@np.errstate(over="ignore", invalid="ignore")
def conclude(
    space: FeatureSpace,
    dual: BoxDual,
    beta: Array,
    tol: float,
    n_iter: int,
    *,
    solver: str,
    stopped: Stop | None = None,
    w: Array | None = None,
    scores: Array | None = None,
    score_error: float = 0.0,
) -> Answer:
    """Find the biases for ``beta`` and certify the result.

    ``scores`` is ``K @ beta``, for a solver that has it already, and ``score_error``
    bounds its error beyond the rounding of that sum in float64.
    """
    beta = dual.without_residue(beta)
    candidate = Candidate(
        space, dual, beta, w=w, scores=scores, score_error=score_error
    )
    biases, norm = candidate.best_bias(), candidate.squared_norm().item()
    if isinstance(dual, OneClass):
        biases = candidate.accepting_bias(tol)
    return Answer(
        beta=beta,
        biases=biases,
        w=candidate.w,
        margin=float(1 / np.sqrt(norm)) if norm > 0 else np.inf,
        certificate=certificate_of(candidate, biases, tol),
        solver=solver,
        n_iter=n_iter,
        stopped=None if stopped is None else str(stopped),
        stop_code=None if stopped is None else stopped.code,
    )


def finish(
    problem: Problem,
    alpha: Array,
    tol: float,
    n_iter: int,
    *,
    solver: str,
    stopped: Stop | None = None,
    w: Array | None = None,
) -> Solution:
    """Do what `conclude` does, in the book's terms."""
    posed = space_of(problem), dual_of(problem), alpha * problem.y
    found = conclude(*posed, tol, n_iter, solver=solver, stopped=stopped, w=w)
    return found.solution(problem)
