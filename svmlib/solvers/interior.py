"""A primal interior-point method, whose cost does not depend on C or on scaling.

The conditions of optimality, with ``A = y * [X, 1]`` and ``z = (w, b)``, are

    (w, 0) = A.T @ alpha        A @ z + xi - s = 1        alpha + mu = C
    alpha * s = 0               mu * xi = 0               alpha, mu, s, xi >= 0

Newton's method follows them while both products shrink towards zero (Mehrotra's
predictor and corrector). Eliminating all but ``z`` leaves one system of d + 1
equations an iteration, which takes O(l d^2) to form. See Mehrotra, "On the
implementation of a primal-dual interior point method" (1992), and for the elimination
Ferris and Munson, "Interior-point methods for massive support vector machines" (2002).

Any other `BoxDual` has ``y * target`` in place of the 1, its totals in place of the 0,
and in ``A`` a column of ones for each equality.
"""

from collections.abc import Callable
from contextlib import nullcontext
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, sparse

from svmlib._core.arrays import (
    EPS,
    Array,
    Indices,
    Matrix,
    column_scales,
    dense,
    row_tiles,
)
from svmlib._core.dual import BoxDual, Stack
from svmlib._core.features import MAX_RANK, centred_features, has_own_features
from svmlib._core.optimality import Conditions
from svmlib._core.threads import blas
from svmlib.kernels._space import FeatureSpace
from svmlib.problem import Problem, as_multipliers, dual_of, space_of
from svmlib.separability import require_separable
from svmlib.solution import Solution
from svmlib.solvers._budget import Budget, Stop
from svmlib.solvers._finish import Answer, conclude
from svmlib.solvers._polish import free_size, guess_bounds, polish
from svmlib.solvers._requirements import require_convex, workable_bounds

# Typical runs take 15 to 60 iterations; after this many, polishing takes over.
_MAX_ITERATIONS = 200
# The relative gap at which the points on the margin stand out from the rest.
_HANDOVER_GAP = 1e-12
# The share of the way to the nearest bound that a step may go.
_STEP_FRACTION = 0.995
# The share of the cold start in a warm one.
_COLD_SHARE = 0.01
# Scores this far below those of the first guess are rounding, and no unit.
_LEAST_UNIT = 1e-14
# Below this density a sparse product beats dense tiles.
_SPARSE_PRODUCT = 0.12
# With fewer columns BLAS's threads gain nothing, and on a busy machine they spend
# most of an iteration waiting for one another.
_WIDE = 200


class TooManyFeaturesError(ValueError):
    """The problem has no description in few enough features."""


class _Iterate(NamedTuple):
    """A point or a direction. ``mu`` and ``xi`` exist only where C is finite."""

    z: Array
    alpha: Array
    s: Array
    mu: Array
    xi: Array

    def moved(self, direction: "_Iterate", length: float) -> "_Iterate":
        pairs = zip(self, direction, strict=True)
        return _Iterate(*(value + length * change for value, change in pairs))

    def room(self, direction: "_Iterate") -> float:
        """Return the longest step, up to 1, that keeps the bounded parts positive."""
        pairs = zip(self[1:], direction[1:], strict=True)
        return float(
            1 / max((-change / value).max(initial=1) for value, change in pairs)
        )

    def complementarity(self) -> float:
        return float(self.alpha @ self.s + self.mu @ self.xi)


def solve_interior(
    problem: Problem,
    tol: float = 1e-3,
    *,
    max_iter: int | None = None,
    max_time: float | None = None,
    start: ArrayLike | None = None,
    cache_size: float = 200,
    progress: Callable[[int, float], object] | None = None,
) -> Solution:
    """Solve the primal by an interior-point method, then polish it to an exact answer.

    Made for the linear kernel with any number of points and up to 2,000 features.
    Another kernel is first factorised into features, which succeeds if there are at
    most 2,000 points, or if the Gram matrix has low enough rank.

    Parameters
    ----------
    problem : Problem
    tol : float, default 1e-3
        The tolerance of the certificate. The solver goes as far as float64 allows.
    max_iter : int, optional
        The limit on Newton iterations.
    max_time : float, optional
        The limit in seconds.
    start : array of shape (l,), optional
        Multipliers to start near. They are first made feasible.
    cache_size : float, default 200
        Megabytes that the features of a factorised kernel may take.
    progress : callable, optional
        Called with the iteration and the relative gap.

    Examples
    --------
    >>> X = [[1e7, 0], [3e7, 0], [1e7, 1]]
    >>> solve_interior(Problem(X, [-1, 1, 1])).decision_function(X).round(9)
    array([-1.,  1.,  1.])
    """
    budget = Budget(max_iter, max_time)
    require_convex(problem, "interior")
    require_separable(problem)
    beta = None if start is None else as_multipliers(start, problem.y.size) * problem.y
    posed = space_of(problem), dual_of(problem), tol
    return run_interior(*posed, budget, beta, cache_size, progress).solution(problem)


def run_interior(
    space: FeatureSpace,
    dual: BoxDual,
    tol: float,
    budget: Budget,
    start: Array | None,
    cache_size: float,
    progress: Callable[[int, float], object] | None,
) -> Answer:
    """Do what `solve_interior` does, for any convex dual that has a maximum."""
    rows, sided = dual.one_sided()
    y, C = sided.y, workable_bounds(space, sided.C)
    sided = Stack(y, C, target=sided.target, totals=sided.totals)
    max_rank = min(MAX_RANK, max(100, int(cache_size * 2**20 / 8 / y.size)))
    features = centred_features(space, max_rank)
    if features is None:
        raise TooManyFeaturesError(
            f"The 'interior' solver needs at most {max_rank} features here, and this "
            'problem has more. Use SVC(solver="auto").'
        )
    if rows.size > features.shape[0]:
        features = features[rows]
    d, size = features.shape[1], _score_size(features, dual)

    def unit(point: _Iterate) -> float:
        return max(dual.unit(point.z[d:]), _LEAST_UNIT * size)

    wide = d > _WIDE and not sparse.issparse(features)
    with nullcontext() if wide else blas.limited_to(1):
        point = _cold_start(features, sided, size)
        if start is not None:
            point = _warm_start(features, sided, sided.feasible(start[rows]), point)
        point, n_iter, stopped = _follow_central_path(
            features, sided, point, unit, budget, progress
        )
        w, excess = point.z[:d], -_shortfall(features, sided, point.z)
        # Where the tube has no width, both sides of a box stay large and cancel.
        net = np.bincount(rows, point.alpha * y)[rows] * y
        alpha = np.maximum(net, 0)
        if dual.unit_moves and _beyond_proof(space, alpha, tol * unit(point)):
            alpha = np.abs(sided.feasible(net * y))
        else:
            alpha = guess_bounds(alpha, excess / unit(point), sided)
            if not stopped:
                alpha, w = polish(features, sided, alpha, budget, unit(point))
    return conclude(
        space,
        dual,
        np.asarray(np.bincount(rows, alpha * y), np.float64),
        tol,
        n_iter,
        solver="interior",
        stopped=stopped or Budget(None, budget.seconds_left).spent(),
        w=w if has_own_features(space) else None,
    )


@np.errstate(all="ignore")
def _score_size(X: Matrix, dual: BoxDual) -> float:
    """Return the dual's unit or, if only the solution will tell, the most it can be."""
    if not dual.unit_moves:
        return dual.unit(np.zeros(1))
    return float(np.abs(dual.totals).sum() * (column_scales(X) ** 2).max())


def _beyond_proof(space: FeatureSpace, alpha: Array, allowed: float) -> bool:
    """Whether kernel sums round by more than is allowed, which no polishing mends."""
    rounding = EPS * space.lengths.max() * (alpha @ space.lengths)
    return bool(rounding > allowed) and not has_own_features(space)


def _shortfall(X: Matrix, dual: Stack, z: Array) -> Array:
    """Return how far each point's score is on the wrong side of its target."""
    w, b = np.split(z, [X.shape[1]])
    return np.asarray(dual.y * (dual.target - (X @ w + dual.from_group(b))))


@np.errstate(all="ignore")
def _cold_start(X: Matrix, dual: Stack, size: float) -> _Iterate:
    soft, slack = np.isfinite(dual.C), np.full(dual.C.size, size)
    alpha = np.where(soft, dual.C / 2, 1 / column_scales(X).min() ** 2)
    z = np.zeros(X.shape[1] + len(dual.totals))
    # The bias starts in the middle of the targets, which for two classes is 0.
    z[X.shape[1] :] = (
        0.0 if np.array_equal(dual.target, dual.y) else np.median(dual.target)
    )
    return _Iterate(z, alpha, slack, alpha[soft], slack[soft])


@np.errstate(all="ignore")
def _warm_start(X: Matrix, dual: Stack, beta: Array, cold: _Iterate) -> _Iterate:
    """Return a point near ``beta``, or the cold start if beta is worse than none.

    A solution lies on the boundary, where Newton's method cannot move, so it is mixed
    with a little of the cold start: Skajaa, Andersen and Ye, "Warmstarting the
    homogeneous and self-dual interior point method" (2013).
    """
    soft, alpha, w = np.isfinite(dual.C), np.abs(beta), X.T @ beta
    if not dual.target @ beta > w @ w / 2:
        return cold
    z = np.append(w, Conditions(dual, beta, X @ w).best_bias())
    excess = -_shortfall(X, dual, z)
    s, xi = np.maximum(excess, 0), np.maximum(-excess, 0)
    warm = _Iterate(z, alpha, s, (dual.C - alpha)[soft], xi[soft])
    pairs = zip(warm, cold, strict=True)
    return _Iterate(
        *((1 - _COLD_SHARE) * old + _COLD_SHARE * new for old, new in pairs)
    )


@np.errstate(all="ignore")
def _follow_central_path(
    X: Matrix,
    dual: Stack,
    point: _Iterate,
    unit: Callable[[_Iterate], float],
    budget: Budget,
    progress: Callable[[int, float], object] | None,
) -> tuple[_Iterate, int, Stop | None]:
    C, soft = dual.C, np.flatnonzero(np.isfinite(dual.C))
    # Each step of length t leaves 1 - t of the residuals in the linear conditions.
    infeasibility = 1.0
    for n_iter in range(_MAX_ITERATIONS):
        gap = point.complementarity()
        relative_gap = gap / free_size(point.alpha, C).sum() / unit(point)
        if progress:
            progress(n_iter, relative_gap)
        if relative_gap < _HANDOVER_GAP and infeasibility < _HANDOVER_GAP:
            break
        if limit := budget.spent(n_iter):
            return point, n_iter, limit
        try:
            newton = _newton_solver(X, dual, soft, point)
        except linalg.LinAlgError:
            break
        predictor = newton(0.0, 0.0)
        shrinkage = (
            point.moved(predictor, point.room(predictor)).complementarity() / gap
        )
        aim = min(shrinkage, 1.0) ** 3 * gap / (C.size + soft.size)
        corrector = newton(
            aim - predictor.alpha * predictor.s, aim - predictor.mu * predictor.xi
        )
        length = _STEP_FRACTION * point.room(corrector)
        moved = point.moved(corrector, length)
        if not (length > EPS and np.isfinite(moved.complementarity() + moved.z.sum())):
            break
        point, infeasibility = moved, infeasibility * (1 - length)
    return point, n_iter, None


def _newton_solver(
    X: Matrix, dual: Stack, soft: Indices, point: _Iterate
) -> Callable[[Array | float, Array | float], _Iterate]:
    """Factorise once; return the step as a function of the two products' targets."""
    z, alpha, s, mu, xi = point
    y, d, theta = dual.y, X.shape[1], s / alpha
    theta[soft] += xi / mu
    solve = _factorised(_normal_matrix(X, dual, 1 / theta))
    shortfall = _shortfall(X, dual, z)

    def newton(alpha_s: Array | float, mu_xi: Array | float) -> _Iterate:
        wanted = shortfall + alpha_s / alpha
        wanted[soft] -= mu_xi / mu
        beta = y * (alpha + wanted / theta)
        missed = dual.by_group(np.add, beta) - dual.totals
        dz = solve(np.append(X.T @ beta - z[:d], missed))
        dalpha = (wanted - y * (X @ dz[:d] + dual.from_group(dz[d:]))) / theta
        dmu = -dalpha[soft]
        ds, dxi = (alpha_s - s * dalpha) / alpha - s, (mu_xi - xi * dmu) / mu - xi
        return _Iterate(dz, dalpha, ds, dmu, dxi)

    return newton


def _normal_matrix(X: Matrix, dual: Stack, weights: Array) -> Array:
    """Return ``diag(1, ..., 1, 0) + [X, 1].T @ diag(weights) @ [X, 1]``."""
    d = X.shape[1]
    M = np.zeros((d + len(dual.totals),) * 2)
    M[:d, :d] = np.eye(d)
    if sparse.issparse(X) and X.nnz < _SPARSE_PRODUCT * X.shape[0] * d:
        values = X.data * np.repeat(weights, np.diff(X.indptr))
        weighted = sparse.csr_array((values, X.indices, X.indptr), X.shape)
        M[:d, :d] += dense(X.T @ weighted)
    else:
        for rows in row_tiles(*X.shape):
            tile = dense(X[rows]) * np.sqrt(weights[rows, None])
            M[:d, :d] += tile.T @ tile
    for k in range(d, len(M)):
        own = np.where(dual.groups == k - d, weights, 0.0)
        M[k, :d] = M[:d, k] = X.T @ own
        M[k, k] = own.sum()
    return M


def _factorised(M: Array) -> Callable[[Array], Array]:
    scale = 1 / np.sqrt(M.diagonal())
    M = M * scale * scale[:, None]
    # Near the optimum rounding can make the matrix indefinite by about this much.
    M[np.diag_indices_from(M)] += len(M) * EPS
    factor = linalg.cho_factor(M, check_finite=False)
    return lambda rhs: scale * linalg.cho_solve(factor, scale * rhs, check_finite=False)
