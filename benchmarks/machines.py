"""SVR, NuSVC and OneClassSVM against scikit-learn's, on 20,000 rows."""

import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import sklearn.svm
from sklearn.datasets import make_friedman1, make_moons
from sklearn.preprocessing import scale

import svmlib
from benchmarks import problems
from benchmarks.measure import table, timed
from svmlib._core.arrays import Array

_ROWS = 20_000
# Two optima that differ by more than this share are not the same one.
_SAME = 1e-4

Case = tuple[str, str, dict[str, float], Array, Array]


def cases() -> Iterator[Case]:
    """Yield the estimator's name, the data's, the arguments, X and y."""
    X, y = make_friedman1(_ROWS, noise=1, random_state=0)
    yield "SVR", "Friedman 1, 10 columns", {"C": 1, "epsilon": 0.1}, scale(X), scale(y)
    yield "SVR", "Friedman 1, 10 columns", {"C": 10, "epsilon": 0.4}, scale(X), scale(y)
    wide = problems.clusters(_ROWS, 100, 2)
    y = scale(np.sin(2 * wide.X[:, :5]).sum(axis=1))
    yield "SVR", "clusters, 100 columns", {"C": 1, "epsilon": 0.2}, wide.X, y
    narrow = problems.clusters(_ROWS, 20, 2)
    X, y = make_moons(_ROWS, noise=0.25, random_state=0)
    many = problems.clusters(_ROWS, 20, 5)
    yield "NuSVC", "moons, 2 columns", {"nu": 0.2}, X, y
    yield "NuSVC", "clusters, 20 columns", {"nu": 0.5}, narrow.X, narrow.y
    yield "NuSVC", "clusters, 100 columns", {"nu": 0.1}, wide.X, wide.y
    yield "NuSVC", "clusters, 20 columns, 5 classes", {"nu": 0.3}, many.X, many.y
    yield "OneClassSVM", "moons, 2 columns", {"nu": 0.1}, X, y
    yield "OneClassSVM", "clusters, 20 columns", {"nu": 0.5}, narrow.X, narrow.y
    yield "OneClassSVM", "clusters, 100 columns", {"nu": 0.05}, wide.X, wide.y


def _optima(model: Any, X: Array, y: Array) -> Array:
    """Return the dual's value for each pair, worked out afresh from the attributes."""
    proof = svmlib.certify(model, X, y)
    return np.array([each.dual for each in proof.pairs or [proof]])


def machines() -> str:
    """Regression, ν and one class: the Gaussian kernel on 20,000 rows."""
    rows = []
    for name, data, arguments, X, y in cases():
        settings = ", ".join(f"{key}={value}" for key, value in arguments.items())
        print(f"{data}: {name}({settings})", file=sys.stderr)
        seconds, optima = [], []
        for library in (svmlib, sklearn.svm):
            model = getattr(library, name)(**arguments, cache_size=1000)
            seconds.append(timed(partial(model.fit, X, y))[0])
            optima.append(_optima(model, X, y))
        apart = np.abs(optima[0] / optima[1] - 1).max()
        if not apart < _SAME:
            raise ArithmeticError(f"{name} on {data}: the optima are {apart:.0e} apart")
        times = *(f"{each:.3g}" for each in seconds), f"{seconds[1] / seconds[0]:.1f}"
        rows.append([f"`{name}({settings})`", data, *times, f"{apart:.0e}"])
    header = ["estimator", "data", "svmlib, s", "scikit-learn, s", "ratio"]
    return table([*header, "dual values apart"], rows)
