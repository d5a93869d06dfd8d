"""One candidate solution: its scores, its weights, and the rounding in both."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from svmlib._core.arrays import EPS, Array, dense
from svmlib._core.dual import BoxDual
from svmlib._core.face import Face
from svmlib._core.optimality import FEASIBLE, Conditions, Evidence

if TYPE_CHECKING:
    from svmlib.kernels._space import FeatureSpace

# A certificate displays nothing smaller, so sharpening it further shows no gain.
_NEGLIGIBLE = 1e-9
# The most entries of margin points worth factorising to sharpen a certificate.
_FACE_ENTRIES = 2**23


class Candidate:
    """Multipliers for one problem, and for the linear kernel its weights.

    A solver that has the scores already passes them, with a bound on their error.
    """

    def __init__(
        self,
        space: "FeatureSpace",
        dual: BoxDual,
        beta: Array,
        *,
        w: ArrayLike | None = None,
        scores: Array | None = None,
        score_error: float = 0.0,
    ) -> None:
        self.space, self.dual = space, dual
        self.w: Array | None = None
        self.shift = 0.0
        if space.is_linear:
            self.dual_w = space.centred.T @ beta
            self.w = self.dual_w if w is None else np.asarray(w, dtype=np.float64)
            if self.w.shape != self.dual_w.shape:
                raise ValueError(
                    f"w must have shape {self.dual_w.shape}, not {self.w.shape}."
                )
            # Scores are taken about the centre; shift is what that leaves out.
            self.shift = float(space.centre @ self.w)
            scores, score_error = space.centred @ self.w, 0.0
        elif w is not None:
            raise ValueError("Only the linear kernel has weights w; leave w out.")
        elif scores is None:
            scores = space.kernel_sum(space.X, beta)
        assert scores is not None
        self.conditions = Conditions(dual, beta, scores)
        self.score_error = score_error

    def bias_interval(self) -> tuple[float, float]:
        least, greatest = self.conditions.bias_interval()
        return least.item() - self.shift, greatest.item() - self.shift

    def best_bias(self) -> Array:
        """Return one bias for each equality."""
        return self.conditions.best_bias() - self.shift

    def accepting_bias(self, tol: float) -> Array:
        """Return a bias at which no point on the boundary scores under 0.

        In the middle of the interval, about half of them would.
        """
        b = np.maximum(self.best_bias(), self.bias_interval()[0])
        doubt = min(4 * self.evidence(b, tol).rounding.item(), tol / 4)
        return np.asarray(b + doubt * self.dual.unit(b))

    def squared_norm(self) -> Array:
        w = self.w
        return self.conditions.squared_norm() if w is None else np.array([w @ w])

    @np.errstate(all="ignore")
    def evidence(self, b: Array, tol: float) -> Evidence:
        space, conditions = self.space, self.conditions
        norm = dual_norm = self.squared_norm()
        unit = np.float64(self.dual.unit(b))
        if self.w is None:
            drift, rounding = 0.0, conditions.sum_rounding(space.lengths).item()
        else:
            dual_norm = np.array([self.dual_w @ self.dual_w])
            drift, rounding = self._stationarity(self.w, tol, unit)
            rounding += EPS * (abs(space.X) @ np.abs(self.w)).max()
        # Adding this much to the diagonal would make a nearly valid kernel valid.
        rounding += space.concavity.size * np.abs(conditions.beta).max()
        rounding += self.score_error + EPS * np.abs(b).max()
        found = conditions.evidence(
            b + self.shift, norm, dual_norm, np.array([rounding])
        )
        return found._replace(kkt_violation=np.fmax(found.kkt_violation, drift / unit))

    def _stationarity(self, w: Array, tol: float, unit: float) -> tuple[float, float]:
        """Return how far w's mismatch with beta, and its rounding, move any score."""
        X, dual, conditions = self.space.centred, self.dual, self.conditions
        beta, alpha = conditions.beta, np.abs(conditions.beta)
        sizes = abs(X)
        mismatch, noise = self.dual_w - w, EPS * (sizes.T @ alpha)
        plain = float(np.abs(X @ mismatch).max()), float((sizes @ noise).max())
        free = np.flatnonzero(conditions.can_rise & conditions.can_fall & (beta != 0))
        affordable = 0 < free.size * w.size < _FACE_ENTRIES
        if sum(plain) <= min(tol, _NEGLIGIBLE) * unit or not affordable:
            return plain

        # The sum for w cancels badly when C or a column is huge. But a mismatch
        # that the free multipliers can absorb says nothing against w.
        face = Face(dense(X[free]), dual.groups[free], len(dual.totals))
        mismatch = mismatch - (dual.by_group(np.add, beta) - dual.totals) @ face.means
        mended = alpha[free] - np.sign(beta[free]) * face.coefficients(mismatch)
        outside = max(-mended.min(), (mended - dual.bound_towards(beta)[free]).max())
        if not outside <= FEASIBLE * alpha[free].max():
            return plain
        if np.abs(mended - alpha[free]).max() > tol * alpha[free].max():
            return plain

        def effect(error: Array) -> float:
            left = face.nearest(error, np.zeros(free.size))
            return float(np.abs(X @ left - (face.means @ left)[dual.groups]).max())

        noise = noise + EPS * dual.by_group(np.add, alpha) @ np.abs(face.means)
        probes = np.random.default_rng(0).normal(size=(4, w.size)) * noise
        return min(plain, (effect(mismatch), max(map(effect, probes))), key=sum)
