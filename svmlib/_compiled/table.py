"""A kernel's values computed once, for many fits to the same points."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from svmlib._compiled import available, routines
from svmlib._compiled.formula import FORMULA_KERNELS, formula_for, pieces, value_cost
from svmlib._compiled.layout import WIDTH
from svmlib._compiled.points import as_tile_points
from svmlib._core.arrays import Array, Indices, Matrix
from svmlib._core.threads import Team
from svmlib.kernels import Kernel


@dataclass(frozen=True, eq=False, repr=False)
class Tabulated(Kernel):
    """A valid kernel whose points are row numbers; made by `tabulate`.

    ``table`` has a row for each training point and a column for every point, the
    training points first. It is padded as SMO's steps want it.
    """

    table: Array

    @property
    def always_valid(self) -> bool:
        return True

    def sums(self, X: Matrix, vectors: Matrix, weights: Matrix) -> Array:
        """Return ``self(X, vectors) @ weights``, along the rows of the table."""
        weights = sparse.csc_array(weights)
        lines, columns = numbers(vectors), numbers(X)
        first = int(columns.min())
        totals = np.zeros((weights.shape[1], columns.max() + 1 - first))
        for total, ends in zip(totals, pairwise(weights.indptr), strict=True):
            own, factors = weights.indices[slice(*ends)], weights.data[slice(*ends)]
            routines().add_rows(self.table, lines[own], factors, first, total)
        return np.ascontiguousarray(totals[:, columns - first].T)

    def _matrix(self, X: Matrix, Z: Matrix) -> Array:
        return self.table[np.ix_(numbers(Z), numbers(X))].T

    def _diagonal(self, X: Matrix) -> Array:
        return self.table.diagonal()[numbers(X)]


def numbers(X: Matrix) -> Indices:
    """Return the row numbers that these points stand for."""
    return X[:, 0].astype(np.intp)


def tabulate(kernel: Kernel, X: Matrix, n_training: int, n_threads: int) -> Tabulated:
    """Compute the kernel between the first ``n_training`` rows of X and all of them."""
    n_points = X.shape[0]
    table = np.zeros((n_training, n_points + -n_points % WIDTH))
    formula = None
    if type(kernel) in FORMULA_KERNELS and available():
        (points,) = as_tile_points(X)
        formula = formula_for(kernel, float(points.norms.max()))
    if formula is None:
        table[:, :n_points] = kernel(X[:n_training], X)
        return Tabulated(table)

    training, others = np.split(np.arange(n_points), [n_training])

    def fill(columns: Indices) -> None:
        symmetric = bool(columns[0] < n_training)
        routines().fill(
            formula, points, columns, training, table, training, columns, symmetric
        )

    with Team(n_threads) as team:
        cost = n_training * value_cost(points)
        for side in (training, others):
            team.run(fill, (side[part] for part in pieces(side.size, cost, team)))
    return Tabulated(table)
