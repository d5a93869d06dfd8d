"""Array types, input checks and the few operations that dense and CSR data share."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

Array: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]
#: A dense float64 array or a ``scipy.sparse.csr_array``, which has no type stubs.
Matrix: TypeAlias = Any

EPS = float(np.finfo(np.float64).eps)
_TILE_ENTRIES = 2**20


def as_matrix(X: Any, name: str = "X") -> Matrix:
    """Return finite float64 rows, as CSR if ``X`` is sparse and dense otherwise."""
    if sparse.issparse(X):
        X = sparse.csr_array(X, dtype=np.float64)
        if not X.has_canonical_format:
            X = X.copy()
            X.sum_duplicates()
        values = X.data
    else:
        X = values = np.asarray(X, dtype=np.float64)
    if X.ndim != 2:
        raise ValueError(
            f"{name} must have one row a point and one column a feature, but its "
            f"shape is {X.shape}. For a single feature use {name}.reshape(-1, 1)."
        )
    if not np.isfinite(values).all():
        fault = "NaN" if np.isnan(values).any() else "infinity"
        raise ValueError(f"{name} contains {fault}; fill in or drop those rows.")
    return X


def as_points(X: Any, name: str = "X") -> Array:
    """Return finite float64 rows as a dense array."""
    return dense(as_matrix(X, name))


def as_signs(y: ArrayLike, n_points: int) -> Array:
    """Return one label a point, each -1.0 or +1.0."""
    labels = np.asarray(y)
    if labels.shape != (n_points,):
        raise ValueError(
            f"y must hold one label for each of the {n_points} rows of X, but its "
            f"shape is {labels.shape}."
        )
    wrong = (labels != 1) & (labels != -1)
    if wrong.any():
        raise ValueError(
            f"Labels must be -1 or +1 here, but y holds {labels[wrong].tolist()[0]!r}."
        )
    return labels.astype(np.float64)


def as_targets(y: ArrayLike, n_points: int) -> Array:
    """Return one finite number a point."""
    try:
        targets = np.asarray(y, dtype=np.float64)
    except ValueError as error:
        raise ValueError(f"For regression y must hold numbers: {error}.") from None
    if targets.shape != (n_points,):
        raise ValueError(
            f"y must hold one target for each of the {n_points} rows of X, but its "
            f"shape is {targets.shape}."
        )
    return dense(as_matrix(targets[:, None], "y"))[:, 0]


def dense(X: Matrix) -> Array:
    """Return ``X`` as an ordinary array."""
    return np.asarray(X.toarray() if sparse.issparse(X) else X)


def median_centre(X: Matrix) -> Array:
    """Return a typical value of each column, taken from the data itself.

    Subtracting a value that occurs in the column is exact when the column sits
    at a large offset, and leaves a mostly empty sparse column untouched.
    """
    sample = X[:: max(1, X.shape[0] // 64)]
    centre = np.zeros(X.shape[1])
    columns: Any = slice(None)
    if sparse.issparse(X):
        filled = np.bincount(sample.indices, minlength=X.shape[1])
        columns = np.flatnonzero(filled > 0.75 * sample.shape[0])
    centre[columns] = np.sort(dense(sample[:, columns]), axis=0)[sample.shape[0] // 2]
    return centre


def shifted(X: Matrix, centre: Array) -> Matrix:
    """Return ``X - centre``, keeping sparse data sparse."""
    if not centre.any():
        return X
    if not sparse.issparse(X):
        return X - centre
    ones = sparse.csr_array(np.ones((X.shape[0], 1)))
    return X - ones @ sparse.csr_array(centre[None, :])


def column_scales(X: Matrix) -> Array:
    """Return each column's largest magnitude, or 1 for a column of zeros."""
    largest = dense(abs(X).max(axis=0)).ravel()
    return np.where(largest > 0, largest, 1.0)


def row_tiles(n_rows: int, n_columns: int) -> Iterator[slice]:
    """Split the rows into runs whose dense form takes about 8 MB."""
    height = max(1, _TILE_ENTRIES // max(1, n_columns))
    for start in range(0, n_rows, height):
        yield slice(start, start + height)


def row_numbers(start: int, stop: int) -> Array:
    """Return the points of a kernel that looks its values up: a column of numbers."""
    return np.arange(start, stop, dtype=np.float64)[:, None]


def spread_sample(n_points: int, most: int) -> Indices:
    """Return at most ``most`` evenly spaced row numbers."""
    return np.linspace(0, n_points - 1, min(n_points, most)).round().astype(np.intp)


def row_length(X: Matrix) -> int:
    """Return how many numbers a row holds, on average."""
    return int(X.nnz // max(1, X.shape[0]) if sparse.issparse(X) else X.shape[1])
