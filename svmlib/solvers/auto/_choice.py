"""Choosing a solver for one dual, and falling back when it struggles."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from svmlib import solvers
from svmlib._core.arrays import Array, Indices
from svmlib._core.dual import BoxDual, Regression
from svmlib._core.features import MAX_RANK, has_own_features
from svmlib.kernels._space import FeatureSpace
from svmlib.problem import Problem, dual_of, space_of
from svmlib.separability import require_separable
from svmlib.solution import Solution
from svmlib.solvers._budget import Budget
from svmlib.solvers._finish import Answer, conclude
from svmlib.solvers.block._solve import run_block
from svmlib.solvers.interior import TooManyFeaturesError, run_interior

SOLVER_NAMES = ("auto", "primal", "dual", "smo")

# Up to here an exact solve takes milliseconds, and numba need not be loaded.
TINY = 100
# A few points can lever a small KKT violation into a large error elsewhere, and for so
# few points a much tighter tolerance costs next to nothing.
SMALL, _TIGHTENING, _TIGHTEST = 500, 1e-3, 1e-10
# With this many columns an interior-point solve costs about as much as an easy SMO run.
_FEW_COLUMNS = 200
# Ordinary problems take under ten two-variable steps a point.
_STEPS_A_POINT = 100
# After this many, a mean margin under this share of k(x, x) means a C over 10,000.
_TRIAL_STEPS_A_POINT, _NARROW = 30, 1e-4
# Floating-point operations of a factorisation that take as long as one such step.
_FLOPS_A_STEP = 2000


@dataclass(frozen=True)
class Settings:
    """How to solve every pair of one fit."""

    solver: str
    tol: float
    max_iter: int | None
    clock: Budget
    cache_size: float
    n_threads: int
    n_points: int
    progress: Callable[[int, float], object] | None
    class_grams: tuple[Array | None, ...] = (None, None)


def solve(problem: Problem, settings: Settings, start: Array | None = None) -> Answer:
    """Solve with the named solver, or with whichever suits the problem."""
    if settings.solver != "auto":
        return _named(settings.solver, problem, settings)
    space = space_of(problem)
    if settings.n_points <= TINY and space.concavity.indefinite:
        return _named("smo", problem, settings)
    require_separable(problem)
    beta = None if start is None else start * problem.y
    return solve_box(space, dual_of(problem), settings, beta)


def solve_box(
    space: FeatureSpace, dual: BoxDual, settings: Settings, start: Array | None = None
) -> Answer:
    """Solve any machine's dual with whichever fast solver suits it."""
    if isinstance(dual, Regression) and np.ptp(dual.target) <= 2 * dual.epsilon:
        # A constant fits the tube. The interior-point method would only approach it.
        zeros = np.zeros(dual.target.size)
        return conclude(space, dual, zeros, settings.tol, 0, solver="block")
    if space.concavity.indefinite:
        return _block(space, dual, settings, settings.tol, settings.max_iter, start)
    n_points, n_features = space.X.shape
    narrow = has_own_features(space) and n_features <= _FEW_COLUMNS
    if settings.n_points <= TINY or (n_points > SMALL and narrow):
        return _interior(space, dual, settings, start)
    return _block_then_interior(space, dual, settings, start)


def resume(problem: Problem, settings: Settings, alpha: Array) -> Answer:
    """Solve a problem that SMO has taken as far as ``alpha``, and not finished."""
    posed = space_of(problem), dual_of(problem), settings
    if settings.n_points <= TINY:
        return _interior(*posed)
    if problem.y.size <= SMALL:
        with suppress(TooManyFeaturesError):
            if (exact := _interior(*posed)).certificate.converged:
                return exact
    return solve(problem, settings, alpha)


def smo_aim(tol: float, n_points: int | Indices) -> Array:
    """Return the violation at which SMO stops, for problems of these sizes."""
    return np.where(n_points <= SMALL, max(tol * _TIGHTENING, min(tol, _TIGHTEST)), tol)


def _block_then_interior(
    space: FeatureSpace, dual: BoxDual, settings: Settings, start: Array | None
) -> Answer:
    """Give SMO about the time that the interior-point method would take.

    SMO is far quicker on most problems, but its steps grow without limit with C and
    with bad scaling, to which the other method is indifferent.
    """
    n_points = dual.target.size
    aim = float(smo_aim(settings.tol, n_points))
    rank = space.X.shape[1] if has_own_features(space) else min(n_points, MAX_RANK)
    patience = max(_STEPS_A_POINT * n_points, n_points * rank**2 // _FLOPS_A_STEP)
    limited = settings.max_iter is not None and settings.max_iter <= patience
    steps = settings.max_iter if limited else patience

    trial = _TRIAL_STEPS_A_POINT * n_points
    if dual.unit_moves and not limited:
        # A nu that is nearly too small is a huge C, on which more steps are wasted.
        first = _block(space, dual, settings, aim, trial, start)
        narrow = _NARROW * np.abs(first.beta) @ space.lengths**2
        if first.stop_code == "max_iter" and 1 / first.margin > narrow**0.5:
            first = _block(space, dual, settings, aim, patience - trial, first.beta)
            first = first._replace(n_iter=trial + first.n_iter)
    else:
        first = _block(space, dual, settings, aim, steps, start)
    proof = first.certificate
    done = proof.converged and proof.kkt_violation <= aim
    if done or settings.clock.spent() or (limited and first.n_iter == steps):
        return first
    try:
        second = _interior(space, dual, settings)
    except TooManyFeaturesError:
        if first.stop_code != "max_iter":
            return first
        left = None if settings.max_iter is None else settings.max_iter - first.n_iter
        second = _block(space, dual, settings, aim, left, first.beta)
    best = min(second, first, key=_distance_from_optimal)
    if dual.unit_moves and not best.certificate.converged:
        # Their violations are in different units, and the dual is -|w|^2 / 2.
        best = max(second, first, key=lambda found: found.margin)
    return best._replace(
        n_iter=first.n_iter + second.n_iter,
        stopped=second.stopped,
        stop_code=second.stop_code,
    )


def _distance_from_optimal(found: Answer) -> tuple[bool, float]:
    proof = found.certificate
    return not proof.converged, proof.kkt_violation + proof.rounding


def _named(name: str, problem: Problem, settings: Settings) -> Answer:
    solver: Callable[..., Solution] = getattr(solvers, f"solve_{name}")
    limits = {"max_iter": settings.max_iter, "max_time": settings.clock.seconds_left}
    return Answer.of(solver(problem, settings.tol, **limits))


def _interior(
    space: FeatureSpace, dual: BoxDual, settings: Settings, start: Array | None = None
) -> Answer:
    budget = Budget(settings.max_iter, settings.clock.seconds_left)
    return run_interior(
        space, dual, settings.tol, budget, start, settings.cache_size, settings.progress
    )


def _block(
    space: FeatureSpace,
    dual: BoxDual,
    settings: Settings,
    aim: float,
    max_iter: int | None,
    start: Array | None,
) -> Answer:
    return run_block(
        space,
        dual,
        settings.tol,
        aim,
        Budget(max_iter, settings.clock.seconds_left),
        start=start,
        cache_size=settings.cache_size,
        n_threads=settings.n_threads,
        progress=settings.progress,
        class_grams=settings.class_grams,
    )
