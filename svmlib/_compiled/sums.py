"""Weighted sums of kernel values at new points, tile by tile on several threads."""

from typing import Any

import numpy as np
from scipy import sparse

from svmlib._compiled import available, routines
from svmlib._compiled.formula import FORMULA_KERNELS, formula_for, pieces, value_cost
from svmlib._compiled.points import as_tile_points, csr_points
from svmlib._compiled.table import Tabulated
from svmlib._core.arrays import Array, Matrix
from svmlib._core.threads import Team
from svmlib.kernels import Kernel


def kernel_sums(
    kernel: Kernel, X: Matrix, vectors: Matrix, weights: Matrix, n_threads: int
) -> Array | None:
    """Return ``kernel(X, vectors) @ weights``, for one dense column or for CSR.

    None means that the compiled code cannot do it, and the kernel must be called.
    """
    if isinstance(kernel, Tabulated):
        return kernel.sums(X, vectors, weights)
    if type(kernel) not in FORMULA_KERNELS or not available():
        return None
    points, others = as_tile_points(X, vectors)
    formula = formula_for(kernel, float(max(points.norms.max(), others.norms.max())))
    if formula is None:
        return None
    rows, other_rows = np.arange(X.shape[0]), np.arange(vectors.shape[0])
    sums = np.zeros((rows.size, weights.shape[1]))
    # One sum can stay in registers. Of many, each vector has a part in only a few.
    single = not sparse.issparse(weights)
    factors: Any = weights.flatten() if single else csr_points(weights)

    def work(part: slice) -> None:
        inputs = formula, points, rows[part], others, other_rows, factors
        if single:
            routines().weighted_sums(*inputs, sums[part].ravel())
        else:
            routines().sparse_weighted_sums(*inputs, sums[part])

    with Team(n_threads) as team:
        team.run(work, pieces(rows.size, other_rows.size * value_cost(others), team))
    return sums
