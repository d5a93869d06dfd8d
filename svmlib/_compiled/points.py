"""Rows of a dense or CSR matrix, in the one form that the compiled code takes."""

from typing import Any

import numpy as np
from scipy import sparse

from svmlib._compiled import routines
from svmlib._compiled.layout import Points, frozen
from svmlib._core.arrays import Array, Matrix

# Below this share of non-zeros, the sparse product beats the dense one, and the CSR
# copy of a dense array takes under half of its memory.
_SPARSE_SHARE = 0.25
# With fewer columns the exponential is most of the cost, whatever the product does.
_MANY_COLUMNS = 32
# With fewer rows the conversion costs more than it saves.
_MANY_ROWS = 500


def as_tile_points(*matrices: Matrix) -> list[Points]:
    """Return matrices with the same columns as `Points`, all dense or all sparse.

    Dense rows in C order, and the values of a CSR matrix, are not copied.
    """
    if not any(map(sparse.issparse, matrices)) and not all(map(_mostly_zero, matrices)):
        return [_dense_points(X) for X in matrices]
    parts = [csr_points(X) for X in matrices]
    if parts[0].n_features <= sum(part.values.size for part in parts):
        return parts
    # Each thread keeps a table with an entry a column, so drop the empty ones.
    indices = [sparse.csr_array(X).indices for X in matrices]
    used = np.unique(np.concatenate(indices))
    return [
        part._replace(
            columns=frozen(np.searchsorted(used, columns), np.uint32),
            n_features=max(1, used.size),
        )
        for part, columns in zip(parts, indices, strict=True)
    ]


def as_plain_points(X: Matrix, norms: Array) -> Points:
    """Return a matrix in the form that it has, without loading any compiled code."""
    n_rows, d = X.shape
    if is_sparse := sparse.issparse(X):
        values, columns, starts = X.data, X.indices, X.indptr
        columns = columns.view(np.uint32) if columns.dtype == np.int32 else columns
    else:
        values, columns, starts = X.ravel(), (), np.arange(n_rows + 1) * d
    values, starts = frozen(values, np.float64), frozen(starts, np.int64)
    longest = int(np.diff(starts).max())
    return Points(
        values, frozen(columns, np.uint32), starts, norms, d, longest, is_sparse
    )


def csr_points(X: Matrix) -> Points:
    """Return one matrix as sparse `Points`."""
    if sparse.issparse(X):
        X = X.tocsr()
        values, columns, starts = X.data, X.indices, X.indptr
    else:
        filled = np.flatnonzero(X != 0)
        values, columns = X.ravel()[filled], filled % X.shape[1]
        starts = np.searchsorted(filled, np.arange(X.shape[0] + 1) * X.shape[1])
    if columns.dtype == np.int32:
        columns = columns.view(np.uint32)
    return _points(values, columns, starts, X.shape[1], is_sparse=True)


def _dense_points(X: Array) -> Points:
    starts = np.arange(X.shape[0] + 1) * X.shape[1]
    return _points(X.ravel(), (), starts, X.shape[1], is_sparse=False)


def _points(values: Any, columns: Any, starts: Any, d: int, is_sparse: bool) -> Points:
    values, starts = frozen(values, np.float64), frozen(starts, np.int64)
    norms = np.zeros(starts.size - 1)
    longest = routines().measure_rows(values, starts, norms)
    columns = frozen(columns, np.uint32)
    return Points(values, columns, starts, norms, int(d), longest, is_sparse)


def _mostly_zero(X: Array) -> bool:
    if X.shape[0] < _MANY_ROWS or X.shape[1] < _MANY_COLUMNS:
        return False
    sample = X[:: X.shape[0] // 64]
    return bool(np.count_nonzero(sample) < _SPARSE_SHARE * sample.size)
