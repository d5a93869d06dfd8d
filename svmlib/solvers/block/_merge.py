"""Repeated rows with one target act as one point whose box is the sum of theirs."""

import numpy as np

from svmlib._compiled import routines
from svmlib._compiled.layout import Points, State
from svmlib._core.arrays import Array, Indices
from svmlib._core.dual import BoxDual
from svmlib.solvers.block._matrix import CompiledMatrix, KernelMatrix


class Repeats:
    """The distinct points of a dual, group by group, and the way back to them all."""

    def __init__(self, matrix: KernelMatrix, dual: BoxDual) -> None:
        self._dual, n = dual, dual.target.size
        first = np.arange(n)
        if isinstance(matrix, CompiledMatrix):
            first = _first_copies(matrix.points)
        keys = np.array([dual.target, first + n * dual.groups])
        order = np.lexsort(keys)
        new = np.append(True, (keys[:, order[1:]] != keys[:, order[:-1]]).any(axis=0))
        self.distinct, self._point = order[new], np.empty(n, np.intp)
        self._point[order] = new.cumsum() - 1

    def initial_state(self, start: Array | None) -> State:
        """Return a feasible state near ``start`` or 0, with the scores left at zero."""
        dual, rows = self._dual, self.distinct
        columns = dual.target[rows], self.summed(dual.lower), self.summed(dual.upper)
        beta = np.zeros(rows.size) if start is None else self.summed(start)
        beta = BoxDual(*columns, totals=dual.totals).feasible(beta)
        split = int(dual.groups[rows].argmax())
        return State(rows, *columns, beta, np.zeros(rows.size), dual.epsilon, split)

    def summed(self, values: Array) -> Array:
        """Return the total over each set of repeats."""
        return np.asarray(np.bincount(self._point, values), np.float64)

    def copied(self, values: Array) -> Array:
        """Give each row the value of its distinct point."""
        return values[self._point]

    def shared_out(self, beta: Array) -> Array:
        """Fill each point's rows in turn, so that at most one of them is free."""
        copied = self.copied(beta)
        if beta.size == copied.size:
            return copied
        C = self._dual.bound_towards(copied)
        left = np.where(np.abs(beta) == self.summed(C), np.inf, np.abs(beta))
        shares = np.zeros(C.size)
        routines().fill_in_turn(left, self._point, C, shares)
        return np.copysign(shares, copied)


def _first_copies(points: Points) -> Indices:
    """Return, for each row, the first row that is stored with the same bits."""
    n = points.norms.size
    # A hash table that is at most half full.
    table, first = np.full(2 << n.bit_length(), -1), np.arange(n)
    routines().look_up(points, points.values.view(np.uint64), table, first)
    return first
