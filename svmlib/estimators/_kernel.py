"""From an estimator's arguments and data to its kernel."""

from dataclasses import fields, is_dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from svmlib._core.arrays import Array, Indices, Matrix, dense, row_numbers, row_tiles
from svmlib.estimators._weights import Classes
from svmlib.kernels import (
    FunctionKernel,
    Gaussian,
    Kernel,
    Linear,
    Polynomial,
    Precomputed,
    Sigmoid,
)
from svmlib.kernels._space import FeatureSpace
from svmlib.solvers.auto import Training

KERNEL_NAMES = ("linear", "poly", "rbf", "sigmoid", "precomputed")


def resolve_gamma(gamma: float | str, X: Matrix, weights: Array) -> float:
    """Return gamma as a number; for "scale", a row counts as often as its weight."""
    if not isinstance(gamma, str):
        return float(gamma)
    if gamma == "auto":
        return float(1 / X.shape[1])
    with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
        variance = _variance(X, weights / weights.sum() / X.shape[1])
        value = 1 / (X.shape[1] * variance) if variance != 0 else 1.0
    if not 0 < value < np.inf:
        raise ValueError(
            'The variance of X overflows or underflows float64, so gamma="scale" has '
            "no value. Rescale the features, for example with StandardScaler."
        )
    return float(value)


def _variance(X: Matrix, shares: Array) -> np.float64:
    """Return the variance of all entries, each with the share of its row."""
    if not shares.all():
        X, shares = X[shares > 0], shares[shares > 0]
    if X.min() == X.max():
        return np.float64(0)
    mean = shares @ X.sum(axis=1)
    if sparse.issparse(X):
        filled = np.diff(X.indptr)
        variance = np.repeat(shares, filled) @ (X.data - mean) ** 2
        variance += shares @ (X.shape[1] - filled) * mean**2
    else:
        tiles = row_tiles(*X.shape)
        variance = sum(shares[r] @ ((X[r] - mean) ** 2).sum(axis=1) for r in tiles)
    # Entries that differ have a variance, even if it underflows.
    return np.float64(variance or np.nan)


def make_kernel(kernel: Any, degree: int, gamma: float, coef0: float) -> Kernel | None:
    """Return the kernel that scikit-learn's arguments describe; None if precomputed."""
    if isinstance(kernel, Kernel):
        return kernel
    if callable(kernel):
        return FunctionKernel(kernel)
    if kernel == "rbf":
        return Gaussian.from_gamma(gamma)
    if kernel == "poly":
        return Polynomial(degree, coef0, gamma)
    if kernel == "sigmoid":
        return Sigmoid(gamma, coef0)
    return Linear() if kernel == "linear" else None


def takes_strings(kernel: Any) -> bool:
    return isinstance(kernel, Kernel) and kernel.takes_strings


def solver_view(X: Matrix, kernel: Kernel | None) -> tuple[Matrix, Kernel]:
    """Return rows of numbers and their kernel. With no kernel, X is the Gram matrix."""
    if kernel is None:
        if X.shape[0] != X.shape[1]:
            raise ValueError(
                'With kernel="precomputed", X must be the square Gram matrix of the '
                f"training points, of shape {(X.shape[0],) * 2}, not {X.shape}."
            )
        return row_numbers(0, X.shape[0]), Precomputed(dense(X))
    if kernel.takes_strings:
        return row_numbers(0, X.size), kernel._numbered(X)
    return X, kernel


def weighted_space(
    X: Matrix, kernel: Kernel | None, rows: Indices, movable: bool = True
) -> FeatureSpace:
    """Return the rows that have any weight, as the solvers see them."""
    X, kernel = solver_view(X, kernel)
    return FeatureSpace(X if rows.size == X.shape[0] else X[rows], kernel, movable)


def training_set(
    X: Matrix, classes: Classes, C: float, kernel: Kernel | None
) -> Training:
    X, kernel = solver_view(X, kernel)
    return Training(X, classes.codes, classes.bounds(C), kernel, classes.labels.size)


def require_kernel_rows(X: Any, n_training: int) -> None:
    """Refuse precomputed values for new points that lack a column a training point."""
    shape = X.shape if hasattr(X, "shape") else np.asarray(X).shape
    if len(shape) == 2 and shape[1] != n_training:
        raise ValueError(
            'With kernel="precomputed", X must hold the kernel between each new point '
            f"and each of the {n_training} training points, as k(X_new, X_train) does, "
            f"but its shape is {shape}."
        )


def kernel_params(kernel: Any, prefix: str) -> dict[str, Any]:
    """Return a kernel object's parameters and its parts', in scikit-learn's style."""
    params = {}
    for name in _param_names(kernel):
        params[f"{prefix}__{name}"] = value = getattr(kernel, name)
        params |= kernel_params(value, f"{prefix}__{name}")
    return params


def with_param(kernel: Any, path: list[str], value: Any) -> Any:
    """Return a kernel like this one but for one parameter; kernels are immutable."""
    name, *rest = path
    if name not in (names := _param_names(kernel)):
        raise ValueError(f"{kernel!r} has no parameter {name!r}; it has {names}.")
    if rest:
        value = with_param(getattr(kernel, name), rest, value)
    return replace(kernel, **{name: value})


def _param_names(kernel: Any) -> list[str]:
    if isinstance(kernel, Kernel) and is_dataclass(kernel):
        return [field.name for field in fields(kernel) if field.init]
    return []
