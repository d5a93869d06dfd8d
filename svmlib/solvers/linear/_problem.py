"""The problem, and the certificate of a candidate for it.

With the shortfalls ``r = 1 - y * (X @ w)``, and ``v = X.T @ (alpha * y)``,

    primal = |w|^2 / 2 + sum_i C_i max(0, r_i)^p
    dual   = sum_i (alpha_i - ridge_i alpha_i^2 / 2) - |v|^2 / 2,  0 <= alpha <= upper

The hinge has p = 1, no ridge and upper = C. The squared hinge has p = 2, a ridge of
1 / (2 C) and no upper bound.
"""

from functools import cached_property

import numpy as np
from scipy import sparse

from svmlib._compiled.layout import Points
from svmlib._compiled.points import as_plain_points
from svmlib._core.arrays import EPS, Array, Matrix, dense
from svmlib._core.face import Face
from svmlib._core.optimality import FEASIBLE
from svmlib.certificate import Certificate
from svmlib.kernels import Linear

# Dense data with a smaller share of non-zeros are quicker, and smaller, as CSR.
_SPARSE_SHARE = 0.25
# A bound of this share of tol is not worth sharpening.
_NEGLIGIBLE = 1e-3
# The most entries of free rows worth factorising to sharpen a certificate: as a rule,
# and when rounding is in the way, which more iterations cannot help.
_FACE_ENTRIES = 2**17, 2**23
# Squares of sums of larger numbers could overflow.
_RANGE, _LEAST_PRICE = 1e100, 1e-290


class Rows:
    """Points without their empty columns, and with a constant one unless it is 0."""

    def __init__(self, X: Matrix, constant: float) -> None:
        n_rows, self.n_features = X.shape
        if not sparse.issparse(X) and np.count_nonzero(X) < _SPARSE_SHARE * X.size:
            X = sparse.csr_array(X)
        self.columns = np.arange(self.n_features)
        last = np.full((n_rows, 1), float(constant))
        if sparse.issparse(X):
            filled = np.zeros(self.n_features, bool)
            filled[X.indices] = True
            if not filled.all():
                self.columns, X = np.flatnonzero(filled), X[:, filled]
            X = sparse.hstack([X, sparse.csr_array(last)], format="csr")
        else:
            X = np.hstack([X, last])
        self.X, self.transposed, self.constant = X, X.T, constant
        self.squares = Linear().diagonal(X)

    @cached_property
    def points(self) -> Points:
        return as_plain_points(self.X, self.squares)

    @cached_property
    def lengths(self) -> Array:
        return np.sqrt(self.squares)


class LinearProblem:
    """Two classes, labelled -1 and +1, with a positive and finite ``C`` a row."""

    def __init__(self, rows: Rows, y: Array, C: Array, squared: bool) -> None:
        if (reach := float(C.max()) * float(max(1, rows.squares.max()))) > _RANGE:
            raise ValueError(
                f"C, times the weights and a row's squared length, reaches "
                f"{reach:.1g}, which is beyond {_RANGE:g}. Scale X or lower C."
            )
        # A smaller price adds nothing to w, and its reciprocal could overflow.
        C = np.maximum(C, _LEAST_PRICE)
        self.rows, self.y, self.C, self.squared = rows, y, C, squared
        self.ridge = 0.5 / C if squared else np.zeros(y.size)
        self.upper = np.full(y.size, np.inf) if squared else C

    def margins(self, w: Array) -> Array:
        return np.asarray(self.y * (self.rows.X @ w))

    def weights(self, alpha: Array) -> Array:
        return np.asarray(self.rows.transposed @ (alpha * self.y))

    def violation(self, alpha: Array, shortfalls: Array) -> float:
        """Return the dual's steepest slope along which a multiplier can move."""
        slopes = shortfalls - self.ridge * alpha
        rising, falling = slopes * (alpha < self.upper), slopes * (alpha > 0)
        return float(np.maximum(rising.max(initial=0), -falling.min()))

    @np.errstate(over="ignore", invalid="ignore")
    def certificate(self, alpha: Array, w: Array, tol: float) -> Certificate:
        """Judge ``w`` and ``alpha`` from scratch. The primal is the one at ``w``."""
        shortfalls, v = 1 - self.margins(w), self.weights(alpha)
        slack = np.maximum(shortfalls, 0)
        primal = w @ w / 2 + self.C @ (slack**2 if self.squared else slack)
        dual = alpha.sum() - (self.ridge * alpha) @ alpha / 2 - v @ v / 2
        drift, rounding = self._stationarity(alpha, w, v - w, tol)
        violation = np.maximum(self.violation(alpha, shortfalls), drift)
        if not (
            np.isfinite(dual) and (alpha >= 0).all() and (alpha <= self.upper).all()
        ):
            dual = -np.inf
        primal, violation, rounding = np.fmin(
            [primal, violation, rounding], np.inf
        ).tolist()
        return Certificate(primal, float(dual), violation, rounding, tol)

    def _stationarity(
        self, alpha: Array, w: Array, mismatch: Array, tol: float
    ) -> tuple[float, float]:
        """Return how far w's mismatch with alpha, and rounding, move any score.

        Each of three bounds is sharper and dearer than the last.
        """
        X, lengths = self.rows.X, self.rows.lengths
        drift = lengths.max() * np.linalg.norm(mismatch)
        rounding = lengths.max() * EPS * (alpha @ lengths + np.linalg.norm(w))
        if drift + rounding <= _NEGLIGIBLE * tol or not np.isfinite(drift + rounding):
            return drift, rounding

        sizes = abs(X)
        noise, floor = EPS * (sizes.T @ alpha), EPS * (sizes @ np.abs(w)).max()
        plain = np.abs(X @ mismatch).max(), floor + (sizes @ noise).max()
        free = np.flatnonzero((alpha > 0) & (alpha < self.upper))
        most = _FACE_ENTRIES[bool(plain[1] > tol / 4)]
        if sum(plain) <= tol / 10 or not 0 < free.size * w.size < most:
            return plain

        # The sum for w cancels badly when C or a column is huge. But a mismatch that
        # the free multipliers can absorb says nothing against w. With the origin
        # among its points, a face has no bias.
        points = np.vstack([np.zeros(w.size), dense(X[free])])
        face = Face(points, np.zeros(free.size + 1, np.intp), 1)
        change = self.y[free] * face.coefficients(mismatch)[1:]
        mended = alpha[free] - change
        outside = max(-mended.min(), (mended - self.upper[free]).max())
        if not outside <= FEASIBLE * alpha[free].max():
            return plain

        def effect(error: Array) -> float:
            return float(np.abs(X @ face.nearest(error, np.zeros(free.size + 1))).max())

        drift = effect(mismatch) + np.abs(self.ridge[free] * change).max()
        probes = np.random.default_rng(0).normal(size=(4, w.size)) * noise
        return min(plain, (drift, floor + max(map(effect, probes))), key=sum)
