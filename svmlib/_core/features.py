"""Coordinates in feature space, so that a kernel problem becomes a linear one."""

from typing import TYPE_CHECKING

import numpy as np
from scipy import linalg

from svmlib._core.arrays import Array, Matrix, median_centre

if TYPE_CHECKING:
    from svmlib.kernels._space import FeatureSpace

#: The most features whose square matrix is factorised at every iteration.
MAX_RANK = 2000
# A point this close to the span of the others, relative to k(x, x), adds only noise.
_SPANNED = 1e-15


def has_own_features(space: "FeatureSpace") -> bool:
    """Whether the points' columns serve as their features."""
    n_points, n_features = space.X.shape
    return space.is_linear and n_features <= min(MAX_RANK, max(n_points, 500))


def centred_features(space: "FeatureSpace", max_rank: int = MAX_RANK) -> Matrix | None:
    """Return rows that pose the same problem under a linear kernel.

    None means that more than ``max_rank`` features would be needed.
    """
    if has_own_features(space):
        return space.centred
    lengths = np.sqrt(np.maximum(space.kernel.diagonal(space.points), 0))
    lengths[lengths == 0] = 1
    if lengths.size <= max_rank:
        factor = _factor_whole(space.kernel(space.points) / lengths / lengths[:, None])
    elif (partial := _factor_by_columns(space, lengths, max_rank)) is not None:
        factor = partial
    else:
        return None
    factor *= lengths[:, None]
    if space.movable:
        factor -= median_centre(factor)
    return factor


def _factor_whole(K: Array) -> Array:
    factor, pivots, rank, _ = linalg.lapack.dpstrf(K, tol=_SPANNED, lower=True)
    if rank == 0:
        return np.zeros((len(K), 1))
    return np.asarray(np.tril(factor[:, :rank])[np.argsort(pivots)])


def _factor_by_columns(
    space: "FeatureSpace", lengths: Array, max_rank: int
) -> Array | None:
    """Run a pivoted Cholesky factorisation that asks only for the columns it uses."""
    X, kernel = space.points, space.kernel
    rows = np.zeros((max_rank, X.shape[0]))
    unexplained = kernel.diagonal(X) / lengths**2
    for rank in range(max_rank):
        pivot = int(unexplained.argmax())
        if unexplained[pivot] <= 4 * _SPANNED:
            return rows[: max(rank, 1)].T
        column = kernel(X, X[pivot : pivot + 1])[:, 0] / lengths / lengths[pivot]
        column -= rows[:rank, pivot] @ rows[:rank]
        rows[rank] = column / np.sqrt(unexplained[pivot])
        unexplained -= rows[rank] ** 2
        unexplained[pivot] = 0
    return None
