"""From labels and weights to classes, and one bound a row."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmlib._core.arrays import Array, Indices


@dataclass(frozen=True)
class Classes:
    """The classes that have any weight, and where each training row stands.

    A row of zero weight has the code -1: it takes no part in the fit, but keeps its
    place, so that row numbers always refer to the caller's X.
    """

    labels: NDArray[Any]
    class_weight: Array
    codes: Indices
    sample_weight: Array

    @property
    def n_points(self) -> int:
        return int((self.codes >= 0).sum())

    def bounds(self, C: float) -> Array:
        used = self.codes >= 0
        bounds = np.zeros(used.size)
        bounds[used] = (
            C * self.class_weight[self.codes[used]] * self.sample_weight[used]
        )
        return bounds


def weigh_classes(y: NDArray[Any], class_weight: Any, sample_weight: Any) -> Classes:
    """Encode the labels and check the weights."""
    weights = as_sample_weight(sample_weight, len(y))
    labels, codes = np.unique(y, return_inverse=True)
    totals = np.bincount(codes, weights)
    factors = np.ones(labels.size)
    if isinstance(class_weight, dict):
        factors = _class_factors(class_weight, labels.tolist())
    kept = (totals > 0) & (factors > 0)
    if kept.sum() < 2:
        cause = "y has" if labels.size == 1 else "zero weights leave"
        left = f"one class, {labels[kept].tolist()[0]!r}" if kept.any() else "no class"
        raise ValueError(f"An SVM needs at least two classes, but {cause} {left}.")
    factors = factors[kept]
    if class_weight == "balanced":
        factors = totals.sum() / (kept.sum() * totals[kept])
    used = kept[codes] & (weights > 0)
    codes = np.where(used, np.cumsum(kept)[codes] - 1, -1)
    return Classes(labels[kept], factors, codes, np.where(used, weights, 0.0))


def _class_factors(class_weight: dict[Any, float], labels: list[Any]) -> Array:
    # A fold may lack a class, so an unknown key is suspect only if a label has none.
    unknown = [key for key in class_weight if key not in labels]
    if unknown and not all(label in class_weight for label in labels):
        raise ValueError(
            f"class_weight names {unknown[0]!r}, which is not in y. The labels there "
            f"are {labels}."
        )
    factors = np.array([class_weight.get(label, 1) for label in labels], np.float64)
    if not (np.isfinite(factors) & (factors >= 0)).all():
        raise ValueError(
            f"Class weights must be finite and not negative: {class_weight!r}."
        )
    return factors


def as_sample_weight(sample_weight: Any, n_points: int) -> Array:
    weights = np.asarray(1.0 if sample_weight is None else sample_weight, np.float64)
    if weights.shape not in ((), (n_points,)):
        raise ValueError(
            f"sample_weight must hold one weight for each of the {n_points} rows of X, "
            f"but its shape is {weights.shape}."
        )
    weights = np.full(n_points, weights)
    if not np.isfinite(weights).all():
        raise ValueError("sample_weight contains NaN or infinity.")
    if weights.min() < 0:
        raise ValueError(
            f"sample_weight is negative in row {weights.argmin()}. A weight scales the "
            "price of a row's slack; use 0 to leave the row out."
        )
    if not weights.any():
        raise ValueError("Every sample weight is zero, which leaves no row to fit.")
    return weights
