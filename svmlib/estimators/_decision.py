"""Scoring new points with a fitted model, in memory that does not grow with them."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import sparse

from svmlib._compiled.formula import FORMULA_KERNELS
from svmlib._compiled.sums import kernel_sums
from svmlib._core.arrays import Array, Matrix, as_matrix, dense, row_length, row_tiles
from svmlib._core.threads import thread_count
from svmlib.estimators._layout import pair_coefficients
from svmlib.kernels import Linear

Scorer = Callable[[Matrix], Array]

# A model and a job both under these sizes are scored before numba could be loaded.
_FEW_VECTORS, _FEW_VALUES = 250, 10**7
# Compiled code takes 32 rows at a time, and so few leave most of its work unused.
_FEW_ROWS = 4
# Filling in so many zeros is quicker than setting up a sparse product.
_FEW_ENTRIES = 2**17
# Compiled code keeps 32 sums a pair, and a copy of the coefficients that are not 0.
_MOST_PAIRS, _MOST_COEFFICIENTS = 2**14, 2**21
# The most numbers in weights that are formed for one prediction.
_MOST_WEIGHTS = 2**22


def pair_scores(model: Any, X: Matrix) -> Iterator[tuple[slice, Array]]:
    """Yield runs of rows, each with every pair's score for them."""
    score, n_rows = _scorer(model, X), X.shape[0]
    for rows in row_tiles(n_rows, max(model.intercept_.size, row_length(X))):
        scores = score(as_matrix(X if rows.stop - rows.start >= n_rows else X[rows]))
        scores += model.intercept_
        yield rows, scores


def _scorer(model: Any, X: Matrix) -> Scorer:
    """Choose by the sizes alone, so that a score never depends on what is loaded."""
    kernel, vectors, n_rows = model.kernel_, model.support_vectors_, X.shape[0]
    n_vectors, n_pairs = model.support_.size, model.intercept_.size
    weights = model._weights
    if weights is None and isinstance(kernel, Linear) and n_rows > model.classes_.size:
        weights = _affordable_weights(model)
    if weights is not None:
        columns = weights.T.tocsr() if sparse.issparse(weights) else weights.T
        return lambda Z: dense(Z @ columns)
    if kernel is None:
        return lambda Z: _summed(model, Z, lambda rows: dense(rows[:, model.support_]))

    entries = (n_vectors + n_rows) * X.shape[-1]
    if (
        n_rows <= _FEW_ROWS
        and entries <= _FEW_ENTRIES
        and type(kernel) in FORMULA_KERNELS
    ):
        vectors = dense(vectors)
        return lambda Z: _summed(model, dense(Z), lambda rows: kernel(rows, vectors))

    def called(Z: Matrix) -> Array:
        return _summed(model, Z, lambda rows: kernel(rows, vectors))

    small = n_vectors <= _FEW_VECTORS and n_vectors * n_rows <= _FEW_VALUES
    few = n_rows <= _FEW_ROWS and not (sparse.issparse(X) or sparse.issparse(vectors))
    if small or few or n_pairs > _MOST_PAIRS or not _few_coefficients(model):
        return called
    factors = model.dual_coef_.T if n_pairs == 1 else pair_coefficients(model)
    n_threads = thread_count(model.n_jobs)

    def compiled(Z: Matrix) -> Array:
        sums = kernel_sums(kernel, Z, vectors, factors, n_threads)
        return called(Z) if sums is None else sums

    return compiled


def _few_coefficients(model: Any) -> bool:
    coefficients = model.dual_coef_
    return bool(
        coefficients.size <= _MOST_COEFFICIENTS
        or np.count_nonzero(coefficients) <= _MOST_COEFFICIENTS
    )


def _affordable_weights(model: Any) -> Matrix | None:
    """Return the weights that a linear model does not store, if they are small."""
    vectors = model.support_vectors_
    terms = np.count_nonzero(model.dual_coef_) * (1 + row_length(vectors))
    size = model.intercept_.size * vectors.shape[1]
    if sparse.issparse(vectors):
        size = min(size, terms)
    if size > _MOST_WEIGHTS or not _few_coefficients(model):
        return None
    return pair_coefficients(model).T @ vectors


def _summed(model: Any, Z: Matrix, kernel_rows: Scorer) -> Array:
    """Weigh the rows' kernel values at the support vectors, class by class."""
    coefficients, n_classes = model.dual_coef_, len(model.dual_coef_) + 1
    scores = np.zeros((Z.shape[0], model.intercept_.size))
    tiles = (
        list(row_tiles(Z.shape[0], coefficients.shape[1])) if coefficients.size else []
    )
    for rows in tiles:
        K = kernel_rows(Z[rows] if tiles[1:] else Z)
        if n_classes == 2:
            scores[rows] = K @ coefficients.T
            continue
        parts, start = np.empty((n_classes, n_classes - 1, len(K))), 0
        for part, stop in zip(parts, model.n_support_.cumsum().tolist(), strict=True):
            np.matmul(coefficients[:, start:stop], K.T[start:stop], part)
            start = stop
        # The pair (i, j) is parts[i, j - 1] + parts[j, i].
        order = np.arange(n_classes - 1)
        scores[rows] = (parts[:-1] + parts[1:].swapaxes(0, 1))[
            order[:, None] <= order
        ].T
    return scores
