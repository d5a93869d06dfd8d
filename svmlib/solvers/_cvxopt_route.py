"""What the primal and the dual route through cvxopt have in common."""

from collections.abc import Callable

import numpy as np

from svmlib._core.arrays import Array
from svmlib._core.dual import Stack
from svmlib._core.features import centred_features, has_own_features
from svmlib._core.optimality import make_feasible
from svmlib._core.qp import QPError, QPResult
from svmlib.problem import Problem, centred, dual_of, space_of
from svmlib.separability import require_separable
from svmlib.solution import Solution
from svmlib.solvers._budget import Budget, Stop
from svmlib.solvers._finish import finish
from svmlib.solvers._polish import guess_bounds, polish
from svmlib.solvers._requirements import workable_bounds

#: Takes a problem and an iteration limit; gives cvxopt's result, alpha and y f(x).
Route = Callable[[Problem, int], tuple[QPResult, Array, Array]]

_CVXOPT_ITERATIONS = 100


def solve_and_polish(
    problem: Problem, route: Route, name: str, tol: float, budget: Budget
) -> Solution:
    """Run cvxopt, check its status, polish its answer and certify the result."""
    require_separable(problem)
    limit = _CVXOPT_ITERATIONS if budget.max_iter is None else max(1, budget.max_iter)
    stopped: Stop | None
    try:
        result, alpha, margins = route(centred(problem), limit)
    except QPError as error:
        # Polishing is a slow but complete method, so it can start from nothing.
        alpha, n_iter = np.zeros(problem.y.size), 0
        stopped = Stop("cvxopt", f"gave up ({error})")
    else:
        alpha = guess_bounds(alpha, margins - 1, dual_of(problem))
        n_iter, stopped = result.iterations, None
        if result.status != "optimal":
            stopped = Stop("cvxopt", f"got the status {result.status!r} from cvxopt")
    if stopped and budget.spent(n_iter):
        stopped = budget.spent(n_iter)
        return finish(problem, alpha, tol, n_iter, solver=name, stopped=stopped)

    features = centred_features(space_of(problem), max_rank=problem.y.size)
    y, C = problem.y, workable_bounds(space_of(problem), problem.C)
    alpha, w = polish(features, Stack(y, C), make_feasible(alpha, y, C), budget)
    return finish(
        problem,
        alpha,
        tol,
        n_iter,
        solver=name,
        stopped=stopped or budget.spent(),
        w=w if has_own_features(space_of(problem)) else None,
    )
