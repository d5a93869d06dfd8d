"""A training set of any number of classes, and what is kept of each pair's fit."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from svmlib._core.arrays import Array, Indices, Matrix
from svmlib.certificate import Certificate
from svmlib.kernels import Kernel, Linear
from svmlib.problem import Problem
from svmlib.solution import StopCode

Pair = tuple[int, int]
#: Gives a pair's starting multipliers, over all the rows.
Earlier = Callable[[int, int], Array]

# Weights of no more numbers than this are always worth keeping.
_FEW_WEIGHTS = 2000


class PairFit(NamedTuple):
    """One pair's solution without its copy of the data. The later class is positive.

    With the linear kernel, a ``w`` of None is the sum of ``beta`` times the rows.
    """

    rows: Indices
    beta: Array
    b: float
    w: Matrix | None
    margin: float
    certificate: Certificate
    solver: str
    n_iter: int
    stopped: str | None = None
    stop_code: StopCode | None = None
    concavity: float = 0.0


@dataclass(frozen=True)
class Training:
    """A training set as the two-class problems that one-against-one makes of it.

    A row with the code -1 takes no part. With ``nu`` the problems are nu-SVC's, and
    the bounds are the weights.
    """

    X: Matrix
    codes: Indices
    bounds: Array
    kernel: Kernel
    n_classes: int
    nu: float | None = None

    @property
    def n_pairs(self) -> int:
        return self.n_classes * (self.n_classes - 1) // 2

    @cached_property
    def class_sizes(self) -> Indices:
        return np.bincount(self.codes + 1)[1:]

    @cached_property
    def largest_pair(self) -> int:
        """The most points in any pair's problem."""
        return int(np.sort(self.class_sizes)[-2:].sum())

    @property
    def wants_weights(self) -> bool:
        """Whether every pair has a w, and together they are smaller than the data."""
        data = self.X.size + self.codes.size * self.n_classes  # CSR counts non-zeros
        few = self.n_pairs * self.X.shape[1] <= max(data, _FEW_WEIGHTS)
        return few and isinstance(self.kernel, Linear)

    def pairs(self) -> Iterator[Pair]:
        return combinations(range(self.n_classes), 2)

    def problem(self, first: int, second: int) -> tuple[Indices, Problem]:
        """Return the rows of two classes and their problem; the second is positive."""
        rows = np.flatnonzero((self.codes == first) | (self.codes == second))
        X = self.X if rows.size == self.codes.size else self.X[rows]
        y = np.where(self.codes[rows] == second, 1.0, -1.0)
        return rows, Problem(X, y, self.bounds[rows], self.kernel)
