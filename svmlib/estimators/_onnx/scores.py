"""A fitted model's scores as ONNX nodes, in float64.

ONNX's own SVM operators work in float32, which loses a score that is the difference
of large terms. They also know only four kernels, and settle tied votes differently.
"""

from itertools import pairwise
from typing import Any

import numpy as np

from svmlib import kernels
from svmlib._core.arrays import Matrix, median_centre, shifted
from svmlib.estimators import _layout
from svmlib.estimators._onnx.graph import Graph


def raw_scores(g: Graph, model: Any, X: str) -> str:
    """Return the scores with one column for each of the model's intercepts."""
    if not hasattr(model, "kernel_"):
        sums = g("MatMul", X, model.coef_.T)
    elif type(model.kernel_) is kernels.Linear:
        sums = g("MatMul", X, _layout.weights_of(model).T)
    elif model.support_.size == 0:
        sums = g("MatMul", X, np.zeros((model.n_features_in_, model.intercept_.size)))
    else:
        sums = _weigh(g, model, _kernel(g, model.kernel_, X, model.support_vectors_))
    return g("Add", sums, model.intercept_)


def one_against_rest(g: Graph, scores: str, n_classes: int) -> str:
    """Return each class's votes and its tie-break, as `_voting` does."""
    first, second = np.triu_indices(n_classes, 1)
    pairs = np.empty((n_classes, n_classes - 1), np.int64)
    pairs[first, second - 1] = pairs[second, first] = np.arange(first.size)
    comes_second = np.tri(n_classes, n_classes - 1, -1, bool)
    own = g("Gather", scores, pairs, axis=1)
    won = g("Equal", g("Less", own, 0.0), comes_second)
    votes = g.total(g.cast(won, np.float64), 2)
    confidence = g.total(g("Mul", own, 1 - 2.0 * comes_second), 2)
    size = g("Mul", g("Add", g("Abs", confidence), 1.0), 3.0)
    return g("Add", votes, g("Div", confidence, size))


def require_formula(kernel: Any) -> None:
    """Refuse a kernel that `_kernel` cannot write. A subclass may compute anything."""
    if type(kernel) in (kernels.Sum, kernels.Product):
        require_formula(kernel.left)
        require_formula(kernel.right)
    elif type(kernel) is kernels.Multiple:
        require_formula(kernel.kernel)
    elif type(kernel) not in (
        kernels.Gaussian,
        kernels.Linear,
        kernels.Polynomial,
        kernels.Sigmoid,
    ):
        name = '"precomputed"' if kernel is None else repr(kernel)
        raise ValueError(
            f"The kernel {name} cannot be converted to ONNX. The linear, polynomial, "
            "Gaussian and sigmoid kernels can, with their sums, products and multiples."
        )


def _weigh(g: Graph, model: Any, K: str) -> str:
    """Sum the kernel values for each pair, from coefficients in LIBSVM's layout."""
    coefficients, edges = model.dual_coef_, np.cumsum([0, *model.n_support_])
    if len(coefficients) == 1:
        return g("MatMul", K, coefficients.T)
    parts = [
        g("MatMul", g("Slice", K, [start], [stop], [1]), coefficients[:, start:stop].T)
        for start, stop in pairwise(edges)
    ]
    by_class, width = g("Concat", *parts, axis=1), len(coefficients)
    i, j = np.triu_indices(len(parts), 1)
    halves = [
        g("Gather", by_class, k, axis=1) for k in (i * width + j - 1, j * width + i)
    ]
    return g("Add", *halves)


def _kernel(g: Graph, kernel: Any, X: str, vectors: Matrix) -> str:
    if isinstance(kernel, kernels.Sum | kernels.Product):
        parts = [_kernel(g, part, X, vectors) for part in (kernel.left, kernel.right)]
        return g("Add" if isinstance(kernel, kernels.Sum) else "Mul", *parts)
    if isinstance(kernel, kernels.Multiple):
        return g("Mul", _kernel(g, kernel.kernel, X, vectors), kernel.factor)
    if isinstance(kernel, kernels.Gaussian):
        return g("Exp", g("Mul", _squared_distances(g, X, vectors), -kernel.gamma))
    products = g("MatMul", X, vectors.T)
    if isinstance(kernel, kernels.Linear):
        return products
    inner = g("Add", g("Mul", products, kernel.gamma), kernel.offset)
    if isinstance(kernel, kernels.Sigmoid):
        return g("Tanh", inner)
    return g("Pow", inner, float(kernel.degree))


def _squared_distances(g: Graph, X: str, vectors: Matrix) -> str:
    # The expanded square cancels far from the origin.
    centre = median_centre(vectors)
    X, vectors = g("Sub", X, centre), shifted(vectors, centre)
    norms = g.total(g("Mul", X, X), 1, keep=True), kernels.Linear().diagonal(vectors)
    return g("Max", g("Add", g("Add", *norms), g("MatMul", X, -2 * vectors.T)), 0.0)
