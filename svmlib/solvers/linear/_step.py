"""Solving for one Newton step, in whichever way suits the free rows' shape."""

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, cg

from svmlib._core.arrays import Array, Matrix, dense, row_tiles
from svmlib._core.features import MAX_RANK

# Multiply-adds of a matrix product in the time of one in a pass over sparse rows.
_PRODUCT_SPEED = 30
# What Python adds to an iteration of conjugate gradients, in those multiply-adds.
_OVERHEAD = 30_000
# Conjugate gradients are tried if they may take the first of these; at most the second.
_ITERATIONS = 15, 1000
_RESIDUAL = 1e-2
# Beyond this, adding the identity to the products of the rows would lose it.
_MOST_CONDITION = 1e12
# Below this density a sparse product beats dense tiles.
_SPARSE_PRODUCT = 0.05


def factorising_cost(n_rows: int, n_columns: int) -> float:
    """Return the price of a direct solution, in multiply-adds of a pass."""
    short, long = sorted((n_rows, n_columns))
    return short**2 * long / _PRODUCT_SPEED


def newton_step(rows: Matrix, stiffness: Array, gradient: Array) -> Array:
    """Solve ``(I + rows.T @ diag(stiffness) @ rows) @ step = gradient``."""
    if not rows.size:
        return gradient
    # The rows are the caller's copy, and are scaled where they are.
    if sparse.issparse(rows):
        rows.data *= np.repeat(np.sqrt(stiffness), np.diff(rows.indptr))
        filled = np.zeros(gradient.size, bool)
        filled[rows.indices] = True
        used = np.flatnonzero(filled)
        columns = (filled.cumsum(dtype=rows.indices.dtype) - 1)[rows.indices]
        B = sparse.csr_array(
            (rows.data, columns, rows.indptr), (stiffness.size, used.size)
        )
    else:
        rows *= np.sqrt(stiffness)[:, None]
        B, used = rows, np.arange(gradient.size)
    step = gradient.copy()
    step[used] = _solve(B, gradient[used])
    return step


def _solve(B: Matrix, gradient: Array) -> Array:
    diagonal = 1 + (B**2).sum(axis=0)
    direct = min(B.shape) <= MAX_RANK
    allowed = factorising_cost(*B.shape) / (2 * B.size + _OVERHEAD)
    if allowed >= _ITERATIONS[0] or not direct:
        most = int(min(allowed, _ITERATIONS[1])) if direct else _ITERATIONS[1]
        step, unfinished = _iterate(B, diagonal, gradient, most)
        if not (unfinished and direct):
            return step
    if diagonal.sum() > _MOST_CONDITION:
        return _by_reflections(B, gradient)
    if B.shape[0] >= B.shape[1]:
        return _by_cholesky(B, gradient)
    return np.asarray(gradient - B.T @ _by_cholesky(B.T, B @ gradient))


def _iterate(
    B: Matrix, diagonal: Array, gradient: Array, most: int
) -> tuple[Array, int]:
    """Run conjugate gradients."""
    shape, transposed = (gradient.size,) * 2, B.T
    hessian = LinearOperator(shape, lambda v: v + transposed @ (B @ v), dtype=float)
    # The whole diagonal would scatter the many eigenvalues that are exactly 1.
    scale = 0.99 + 0.01 * diagonal
    inverse = LinearOperator(shape, lambda v: v / scale, dtype=float)
    return cg(hessian, gradient, rtol=_RESIDUAL, maxiter=most, M=inverse)


def _by_cholesky(B: Matrix, right: Array) -> Array:
    """Solve ``(I + B.T @ B) @ x = right``."""
    H = np.eye(B.shape[1])
    if B.size < _SPARSE_PRODUCT * np.prod(B.shape):
        H += dense(B.T @ B)
    else:
        for tile in row_tiles(*B.shape):
            part = dense(B[tile])
            H += part.T @ part
    factor = linalg.cho_factor(H.T, overwrite_a=True, check_finite=False)
    return np.asarray(linalg.cho_solve(factor, right, check_finite=False))


def _by_reflections(B: Matrix, gradient: Array) -> Array:
    """Solve through QR factorisations, which never square the rows."""
    n_rows, n_columns = B.shape
    if n_columns > MAX_RANK:
        Q, R = linalg.qr(dense(B.T), mode="economic", check_finite=False)
        along = Q.T @ gradient
        across = gradient - Q @ along
        across -= Q @ (Q.T @ across)
        return np.asarray(across + Q @ _by_reflections(R.T, along))
    R = np.eye(n_columns)
    for tile in row_tiles(n_rows, n_columns):
        R = np.linalg.qr(np.vstack([dense(B[tile]), R]), mode="r")
    return np.asarray(linalg.cho_solve((R, False), gradient, check_finite=False))
