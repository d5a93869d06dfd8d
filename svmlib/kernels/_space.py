"""A set of points as a kernel sees them."""

from functools import cached_property

import numpy as np

from svmlib._core.arrays import (
    EPS,
    Array,
    Matrix,
    median_centre,
    row_tiles,
    shifted,
    spread_sample,
)
from svmlib.kernels._algebra import Kernel
from svmlib.kernels._convexity import Concavity, measure_concavity
from svmlib.kernels._dot_product import Linear

# Enough points for the size of a variance.
_SAMPLE = 200


class FeatureSpace:
    """Checked points and their kernel, with what solvers ask of them, found once.

    They are ``movable`` unless the machine measures from the origin of feature space.
    """

    def __init__(self, X: Matrix, kernel: Kernel, movable: bool = True) -> None:
        self.X, self.kernel, self.movable = X, kernel, movable
        self.is_linear = isinstance(kernel, Linear)

    @cached_property
    def centre(self) -> Array:
        return median_centre(self.X) if self.movable else np.zeros(self.X.shape[1])

    @cached_property
    def centred(self) -> Matrix:
        """The points moved to the origin, which a linear SVM absorbs in its bias."""
        centred = shifted(self.X, self.centre)
        Linear().diagonal(centred)  # names an overflow before a solver meets it
        return centred

    @property
    def points(self) -> Matrix:
        """The points to solve with: centred, if that changes no multiplier."""
        return self.centred if self.is_linear else self.X

    @cached_property
    def lengths(self) -> Array:
        """The length of each of `points` in feature space."""
        return np.asarray(np.sqrt(np.abs(self.kernel.diagonal(self.points))))

    @cached_property
    def concavity(self) -> Concavity:
        return measure_concavity(self.kernel, self.X)

    def variance(self) -> float:
        """Estimate the variance in feature space; infinity if there is none."""
        K = self.kernel(self.X[spread_sample(self.X.shape[0], _SAMPLE)])
        variance = abs(float(K.diagonal().mean() - K.mean()))
        return variance if variance > 16 * EPS * np.abs(K).max() else np.inf

    def kernel_sum(self, Z: Matrix, beta: Array) -> Array:
        """Return ``sum_i beta[i] * k(x_i, z)`` for each row z, a tile at a time."""
        support = np.flatnonzero(beta)
        total = np.zeros(Z.shape[0])
        if support.size:
            vectors = self.X[support]
            for rows in row_tiles(Z.shape[0], support.size):
                total[rows] = self.kernel(Z[rows], vectors) @ beta[support]
        return total
