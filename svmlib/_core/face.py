"""Linear algebra on the points that lie exactly on the margin.

Their equations are ``points @ w + b = targets``. Subtracting the mean removes b (with a
b for each group, that group's mean), and the w nearest a given vector is then an
orthogonal projection: the step of a null-space active-set method (Nocedal and Wright,
"Numerical Optimization", chapter 16).
"""

import numpy as np
from scipy import linalg

from svmlib._core.arrays import Array, Indices, column_scales

# Directions thinner than this, relative to each column's own size, are rounding.
_FLAT = 1e-13


class Face:
    """The hyperplanes whose scores at some given points are prescribed.

    No Gram matrix is formed, and columns are handled from largest to smallest, so
    a column in the millions does not drown one of unit size.
    """

    def __init__(self, points: Array, groups: Indices, n_groups: int) -> None:
        self._groups = groups
        self._members = [np.flatnonzero(groups == k) for k in range(n_groups)]
        #: The mean point of each group; zero for a group that has none here.
        self.means = self._means(points)
        self.offsets = points - self.means[groups]
        scale = column_scales(points)
        # The reflection turns the constant vector into the first axis. Dropping that
        # row removes the bias from the equations.
        present = [own for own in self._members if own.size]
        contrasts = np.vstack([_reflect(self.offsets[k] / scale)[1:] for k in present])
        left, S, Vt = linalg.svd(contrasts, full_matrices=False, check_finite=False)
        self.rank = int((S / S.max(initial=1.0) > _FLAT).sum())
        U = np.empty((groups.size, self.rank))
        for own in present:
            part, left = left[: own.size - 1, : self.rank], left[own.size - 1 :]
            U[own] = _reflect(np.vstack([np.zeros(self.rank), part]))
        normals = (Vt[: self.rank] * scale).T

        order = np.argsort(-scale, kind="stable")
        Q, self._R, pivots = linalg.qr(normals[order], mode="economic", pivoting=True)
        self._Q = Q[np.argsort(order)]
        self._U, self._S = U[:, pivots], S[pivots]

    def conflict(self, targets: Array) -> Array:
        """Return the part of ``targets`` that no hyperplane can score."""
        residual = targets - self._means(targets)[self._groups]
        for _ in range(2):
            residual = residual - self._U @ (self._U.T @ residual)
        return residual - self._means(residual)[self._groups]

    def nearest(self, w: Array, targets: Array) -> Array:
        """Return the vector nearest ``w`` that scores ``targets``, up to a bias."""
        if self.rank == w.size:
            w = np.zeros_like(w)
        # The later rounds remove what cancellation left behind in the first.
        for _ in range(3):
            misfit = self._U.T @ (targets - self.offsets @ w) / self._S
            w = w + self._Q @ linalg.solve_triangular(
                self._R, misfit, trans="T", check_finite=False
            )
        return w

    def coefficients(self, v: Array) -> Array:
        """Return the least weights, summing to 0, that best combine the points to v."""
        along = linalg.solve_triangular(self._R, self._Q.T @ v, check_finite=False)
        return np.asarray(self._U @ (along / self._S))

    def _means(self, values: Array) -> Array:
        return np.array(
            [values[own].sum(axis=0) / max(1, own.size) for own in self._members]
        )


def _reflect(M: Array) -> Array:
    normal = np.full(len(M), 1 / np.sqrt(len(M)))
    normal[0] += 1
    return np.asarray(M - np.outer(normal, normal @ M / normal[0]))
