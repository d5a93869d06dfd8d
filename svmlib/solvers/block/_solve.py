"""From a `Problem`, or any `BoxDual`, to its certified solution."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from svmlib._core.arrays import Array
from svmlib._core.dual import BoxDual
from svmlib._core.threads import Team, thread_count
from svmlib.kernels._space import FeatureSpace
from svmlib.problem import Problem, as_multipliers, dual_of, space_of
from svmlib.separability import require_separable
from svmlib.solution import Solution
from svmlib.solvers._budget import Budget
from svmlib.solvers._finish import Answer, conclude
from svmlib.solvers.block._active import ActiveSet, violation_of
from svmlib.solvers.block._matrix import CompiledMatrix, KernelMatrix, kernel_matrix
from svmlib.solvers.block._merge import Repeats
from svmlib.solvers.block._outer import Progress, Search
from svmlib.solvers.block._precision import RoughScores, in_single_precision
from svmlib.solvers.block._sharing import SharingMatrix

# Ordinary problems take under ten steps a point, and ten million take some seconds.
_DEFAULT_STEPS, _DEFAULT_STEPS_A_POINT = 10_000_000, 1000
# The bias in the middle of its interval leaves half of tol for rounding.
_ROUNDING_SHARE = 0.25
# Where only the gap is still too wide, the aim falls to this share of the violation.
_TIGHTER = 0.25
# Single precision goes this far, so that double seldom has to take another step.
_SINGLE_SHARE = 0.8


def solve_block(
    problem: Problem,
    tol: float = 1e-3,
    *,
    max_iter: int | None = None,
    max_time: float | None = None,
    start: ArrayLike | None = None,
    cache_size: float = 200,
    n_threads: int | None = None,
    progress: Progress | None = None,
) -> Solution:
    r"""Solve the dual by SMO on blocks of a few hundred points.

    The steps and the stopping rule are those of `solve_smo`. They are taken within
    a block :math:`B`, and the whole gradient is then updated once,

    .. math:: g \leftarrow g - \sum_{j \in B} \Delta\beta_j\, K_j,

    so the Gram matrix is never held whole. Takes any kernel and any number of
    points, dense or sparse. A large Gaussian problem is searched in float32; every
    number in the certificate comes from float64.

    Parameters
    ----------
    problem : Problem
    tol : float, default 1e-3
        Stop when the two ends of the bias interval cross by no more than this.
    max_iter : int, optional
        The limit on two-variable steps; by default 1,000 a point, or ten million if
        that is more.
    max_time : float, optional
        The limit in seconds.
    start : array of shape (l,), optional
        Multipliers to start from. They are first made feasible.
    cache_size : float, default 200
        The most megabytes of kernel rows to keep.
    n_threads : int, optional
        By default all cores, or a worker's share of them in a parallel search.
    progress : callable, optional
        Called before each round with the steps so far and the violation.

    Examples
    --------
    >>> problem = Problem([[0, 0], [2, 0], [0, 1]], [-1, 1, 1])
    >>> solve_block(problem, tol=1e-9).alpha.round(6)
    array([2.5, 0.5, 2. ])
    """
    if not cache_size >= 0:
        raise ValueError(f"cache_size must be 0 or more megabytes, not {cache_size}.")
    budget = Budget(max_iter, max_time)
    require_separable(problem)
    beta = None if start is None else as_multipliers(start, problem.y.size) * problem.y
    posed = space_of(problem), dual_of(problem), tol, tol
    found = run_block(*posed, budget, beta, cache_size, n_threads, progress)
    return found.solution(problem)


def run_block(
    space: FeatureSpace,
    dual: BoxDual,
    tol: float,
    aim: float,
    budget: Budget,
    start: Array | None,
    cache_size: float,
    n_threads: int | None,
    progress: Progress | None,
    class_grams: Sequence[Array | None] = (None, None),
) -> Answer:
    """Bring the violation down to ``aim``, and certify the result at ``tol``.

    ``class_grams`` holds the Gram matrix of either class, if it is known.
    """
    if budget.max_iter is None:
        steps = max(_DEFAULT_STEPS, _DEFAULT_STEPS_A_POINT * dual.target.size)
        budget = Budget(steps, budget.seconds_left)
    search = Search(dual, budget, progress)
    matrix = kernel_matrix(space.kernel, space.points)
    repeats = Repeats(matrix, dual)
    if isinstance(matrix, CompiledMatrix) and any(K is not None for K in class_grams):
        matrix = SharingMatrix(matrix, dual.upper > 0, class_grams)
    state = repeats.initial_state(start)

    with Team(thread_count(n_threads)) as team:

        def whole_set(matrix: KernelMatrix) -> ActiveSet:
            search.drift = 0.0
            return ActiveSet(matrix, state, cache_size * 2**20, team)

        # Under a time limit, there might be none left to change precision.
        single = budget.seconds_left is None and in_single_precision(matrix, state)
        state.scores[:] = (single or matrix).scores(state, slice(None), team)
        rough = RoughScores(state, 0.0)
        if single:
            search.run(whole_set(single), _SINGLE_SHARE * aim)
            error = search.drift + single.error * float(np.abs(state.beta).sum())
            rough = RoughScores(state, error)

        active, refreshed = whole_set(matrix), False
        rough.refine(matrix, active.intervals(), team)
        while True:
            stopped = search.run(active, aim)
            if rough.refine(matrix, active.intervals(), team):
                continue
            terms = np.abs(state.beta) * matrix.bounds[state.rows]
            score_error = search.drift + matrix.error * float(terms.sum())
            intervals = active.intervals()
            allowed = _ROUNDING_SHARE * aim * (unit := search.unit(intervals))
            if score_error > allowed and not (refreshed or budget.spent(search.steps)):
                del active  # its cache goes before the next one comes
                matrix = matrix.most_accurate()
                state.scores[:] = matrix.scores(state, slice(None), team)
                active, refreshed = whole_set(matrix), True
                continue
            found = conclude(
                space,
                dual,
                repeats.shared_out(state.beta),
                tol,
                search.steps,
                solver="block",
                stopped=stopped,
                scores=repeats.copied(state.scores),
                score_error=score_error,
            )
            # In regression a small violation need not mean a small gap.
            proof, violation = found.certificate, violation_of(intervals)
            hopeful = proof.convex and proof.rounding < tol / 2 and violation > 0
            if stopped or proof.converged or not hopeful:
                return found
            aim = _TIGHTER * violation / unit
