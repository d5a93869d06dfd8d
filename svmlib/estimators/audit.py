"""Auditing a fitted model against its training data."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from svmlib._core.arrays import Array, Indices, Matrix, as_matrix, as_targets, dense
from svmlib._core.dual import BoxDual, NuClassification, OneClass, Regression
from svmlib._core.optimality import FEASIBLE
from svmlib.certificate import Certificate, check_dual
from svmlib.estimators import _layout
from svmlib.estimators._audit_linear import certify_linear
from svmlib.estimators._kernel import make_kernel, training_set, weighted_space
from svmlib.estimators._machine import KernelMachine
from svmlib.estimators._points import audited_training
from svmlib.estimators._weights import Classes, as_sample_weight
from svmlib.kernels import Kernel, Linear
from svmlib.problem import Problem, dual_of, space_of

_KINDS = ("SVC", "NuSVC", "LinearSVC", "SVR", "OneClassSVM")


def certify(
    model: Any, X: Any, y: Any = None, sample_weight: Any = None
) -> Certificate:
    """Check a fitted model against the conditions of optimality, from scratch.

    Only the model's coefficients and settings are read; every kernel value is
    computed again. The tolerance is the model's ``tol``, in the unit that svmlib's
    estimator of that name gives it.

    Parameters
    ----------
    model : SVC, NuSVC, LinearSVC, SVR or OneClassSVM, from svmlib or scikit-learn
        A fitted model. scikit-learn's LinearSVC keeps no multipliers, so its problem is
        solved again to find them.
    X, y, sample_weight
        What it was fitted on. A OneClassSVM needs no y.

    Examples
    --------
    >>> from svmlib import SVC
    >>> X, y = [[0, 0], [2, 0], [0, 1]], [0, 1, 1]
    >>> model = SVC(kernel="linear", C=10).fit(X, y)
    >>> certify(model, X, y).converged
    True
    >>> model.intercept_ += 0.25
    >>> round(certify(model, X, y).kkt_violation, 6)
    0.25
    """
    kind = next((b.__name__ for b in type(model).__mro__ if b.__name__ in _KINDS), None)
    if kind is None:
        raise TypeError(
            f"certify takes an {', '.join(_KINDS[:-1])} or {_KINDS[-1]} from svmlib or "
            f"scikit-learn, not a {type(model).__name__}. From a pipeline, pass its "
            "last step and the transformed X; from a search, its best_estimator_."
        )
    check_is_fitted(model)
    if kind == "OneClassSVM":
        y = np.zeros(X.shape[0] if hasattr(X, "shape") else len(X))
    elif y is None:
        raise ValueError(f"certify needs the y that this {kind} was fitted on.")
    if kind == "LinearSVC":
        return certify_linear(model, X, y, sample_weight)
    X, y = audited_training(model, X, y)
    if X.shape != tuple(model.shape_fit_):
        raise ValueError(
            f"certify needs the training data, whose shape was {model.shape_fit_}, but "
            f"this X has shape {X.shape}."
        )
    weights = as_sample_weight(sample_weight, len(y))
    if kind in ("SVC", "NuSVC"):
        return _certify_pairs(model, kind, X, _classes_of(model, y, weights))
    return _certify_single(model, kind, X, y, weights)


def _certify_pairs(model: Any, kind: str, X: Matrix, classes: Classes) -> Certificate:
    support = _support(model, classes.sample_weight)
    _require_training_rows(model, X, support, classes.codes)
    if kind == "NuSVC" and not isinstance(model, KernelMachine):
        # scikit-learn's takes class weights, and makes no use of them.
        classes = replace(classes, class_weight=np.ones(classes.labels.size))
    C, kernel = model.C if kind == "SVC" else 1.0, _kernel(model)
    training = training_set(X, classes, C, kernel)
    sign, weights = _layout.orientation(training.n_classes), _weights(model, kernel)
    certificates = []
    for index, pair in enumerate(training.pairs()):
        rows, problem = training.problem(*pair)
        beta = _layout.unpack(model, support, *pair)[rows]
        w = None if weights is None else sign * dense(weights[index : index + 1])[0]
        b = sign * model.intercept_[index]
        certificates.append(
            check_dual(space_of(problem), dual_of(problem), beta, b, w=w, tol=model.tol)
            if kind == "SVC"
            else _certify_nu(model, problem, beta, b, w)
        )
    return _layout.worst_of(certificates)


def _certify_nu(
    model: Any, problem: Problem, beta: Array, b: float, w: Array | None
) -> Certificate:
    """Undo the division by rho, which the sum of the multipliers gives away."""
    dual = NuClassification(problem.y, problem.C, model.nu)
    rho = 2 * dual.totals[1] / (np.abs(beta).sum() or 1.0)
    at_bound = np.abs(rho * beta * dual.y - dual.C) <= FEASIBLE * dual.C
    beta = np.where(at_bound, dual.y * dual.C, rho * beta)
    biases, w = [rho * (b + 1), rho * (b - 1)], None if w is None else rho * w
    return check_dual(space_of(problem), dual, beta, biases, w=w, tol=model.tol)


def _certify_single(
    model: Any, kind: str, X: Matrix, y: Any, weights: Array
) -> Certificate:
    support, kernel = _support(model, weights), _kernel(model)
    _require_training_rows(model, X, support, np.where(weights > 0, 0, -1))
    rows, beta = np.flatnonzero(weights), np.zeros(weights.size)
    beta[support] = dense(model.dual_coef_).ravel()
    space = weighted_space(X, kernel, rows, movable=kind == "SVR")
    dual: BoxDual
    if kind == "SVR":
        targets = as_targets(y, weights.size)[rows]
        dual = Regression(targets, model.C * weights[rows], model.epsilon)
    else:
        dual = OneClass(weights[rows], model.nu, space.variance())
    w = _weights(model, kernel)
    w = None if w is None else dense(w)[0]
    return check_dual(space, dual, beta[rows], model.intercept_, w=w, tol=model.tol)


def _kernel(model: Any) -> Kernel | None:
    if isinstance(model, KernelMachine):
        return model.kernel_
    return make_kernel(model.kernel, model.degree, model._gamma, model.coef0)


def _weights(model: Any, kernel: Kernel | None) -> Matrix | None:
    if not isinstance(kernel, Linear):
        return None
    ours = isinstance(model, KernelMachine)
    weights = _layout.weights_of(model) if ours else model.coef_
    return weights.tocsr() if sparse.issparse(weights) else weights


def _classes_of(model: Any, y: Any, weights: Array) -> Classes:
    code_of = {label: code for code, label in enumerate(model.classes_.tolist())}
    codes = np.array([code_of.get(label, -1) for label in y.tolist()])
    dropped = model.class_weight if isinstance(model.class_weight, dict) else {}
    for label in y[(codes < 0) & (weights > 0)].tolist():
        if dropped.get(label) != 0:
            raise ValueError(f"y holds {label!r}, a class that the model never saw.")
    codes[(weights == 0) | (model.class_weight_[codes] == 0)] = -1
    return Classes(model.classes_, model.class_weight_, codes, weights)


def _support(model: Any, sample_weight: Array) -> Indices:
    """Return the support vectors' rows. LIBSVM's numbers skip those of zero weight."""
    weighted, support = np.flatnonzero(sample_weight), np.asarray(model.support_)
    if isinstance(model, KernelMachine) or support.max(initial=0) >= weighted.size:
        return support
    return weighted[support]


def _require_training_rows(
    model: Any, X: Matrix, support: Indices, codes: Indices
) -> None:
    expected = np.repeat(np.arange(model.n_support_.size), model.n_support_)
    vectors = model.support_vectors_
    rows = vectors if X.ndim == 1 else as_matrix(vectors)
    moved = vectors.shape[0] > 0 and (X[support] != rows).sum() > 0
    if moved or not np.array_equal(codes[support], expected):
        raise ValueError(
            "The model's support vectors are not at their rows in this data. Pass the "
            "X, y and sample_weight of the fit, in the same order."
        )
