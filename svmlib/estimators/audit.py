"""Auditing a fitted classifier against its training data."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from svmlib._core.arrays import Indices, Matrix, as_matrix, dense
from svmlib.certificate import Certificate, check_optimality
from svmlib.estimators import _layout
from svmlib.estimators._audit_linear import certify_linear
from svmlib.estimators._kernel import make_kernel, training_set
from svmlib.estimators._points import audited_training
from svmlib.estimators._weights import Classes, as_sample_weight
from svmlib.estimators.svc import SVC
from svmlib.kernels import Linear


def certify(model: Any, X: Any, y: Any, sample_weight: Any = None) -> Certificate:
    """Check a fitted SVC against the conditions of optimality, from scratch.

    Only the model's coefficients and settings are read; every kernel value is
    computed again. The tolerance is the model's ``tol``.

    Parameters
    ----------
    model : SVC or LinearSVC, from svmlib or scikit-learn
        A fitted model. scikit-learn's LinearSVC keeps no multipliers, so its problem is
        solved again to find them.
    X, y, sample_weight
        What it was fitted on.

    Examples
    --------
    >>> X, y = [[0, 0], [2, 0], [0, 1]], [0, 1, 1]
    >>> model = SVC(kernel="linear", C=10).fit(X, y)
    >>> certify(model, X, y).converged
    True
    >>> model.intercept_ += 0.25
    >>> round(certify(model, X, y).kkt_violation, 6)
    0.25
    """
    if "LinearSVC" in [base.__name__ for base in type(model).__mro__]:
        return certify_linear(model, X, y, sample_weight)
    ours = isinstance(model, SVC)
    if not ours and "SVC" not in [base.__name__ for base in type(model).__mro__]:
        raise TypeError(
            f"certify takes an SVC from svmlib or scikit-learn, not a "
            f"{type(model).__name__}. From a pipeline, pass its last step and the "
            "transformed X; from a search, its best_estimator_."
        )
    check_is_fitted(model)
    X, y = audited_training(model, X, y)
    if X.shape != tuple(model.shape_fit_):
        raise ValueError(
            f"certify needs the training data, whose shape was {model.shape_fit_}, but "
            f"this X has shape {X.shape}."
        )
    classes = _classes_of(model, y, sample_weight)
    if ours:
        kernel, support = model.kernel_, model.support_
    else:
        kernel = make_kernel(model.kernel, model.degree, model._gamma, model.coef0)
        support = _true_support(model, classes)
    _require_training_rows(model, X, classes, support)

    training = training_set(X, classes, model.C, kernel)
    sign = _layout.orientation(training.n_classes)
    weights = None
    if isinstance(kernel, Linear):
        weights = _layout.weights_of(model) if ours else model.coef_
        weights = weights.tocsr() if sparse.issparse(weights) else weights
    certificates = []
    for index, pair in enumerate(training.pairs()):
        rows, problem = training.problem(*pair)
        alpha = _layout.unpack(model, support, *pair)[rows] * problem.y
        w = None if weights is None else sign * dense(weights[index : index + 1])[0]
        b = sign * model.intercept_[index]
        certificates.append(check_optimality(problem, alpha, b, w=w, tol=model.tol))
    return _layout.worst_of(certificates)


def _classes_of(model: Any, y: Any, sample_weight: Any) -> Classes:
    weights = as_sample_weight(sample_weight, len(y))
    code_of = {label: code for code, label in enumerate(model.classes_.tolist())}
    codes = np.array([code_of.get(label, -1) for label in y.tolist()])
    dropped = model.class_weight if isinstance(model.class_weight, dict) else {}
    for label in y[(codes < 0) & (weights > 0)].tolist():
        if dropped.get(label) != 0:
            raise ValueError(f"y holds {label!r}, a class that the model never saw.")
    codes[(weights == 0) | (model.class_weight_[codes] == 0)] = -1
    return Classes(model.classes_, model.class_weight_, codes, weights)


def _true_support(model: Any, classes: Classes) -> Indices:
    """Undo LIBSVM's numbering, which skips the rows of zero weight."""
    weighted = np.flatnonzero(classes.sample_weight)
    support = np.asarray(model.support_)
    return weighted[support] if support.max(initial=0) < weighted.size else support


def _require_training_rows(
    model: Any, X: Matrix, classes: Classes, support: Indices
) -> None:
    expected = np.repeat(np.arange(classes.labels.size), model.n_support_)
    vectors = model.support_vectors_
    rows = vectors if X.ndim == 1 else as_matrix(vectors)
    moved = vectors.shape[0] > 0 and (X[support] != rows).sum() > 0
    if moved or not np.array_equal(classes.codes[support], expected):
        raise ValueError(
            "The model's support vectors are not at their rows in this data. Pass the "
            "X, y and sample_weight of the fit, in the same order."
        )
