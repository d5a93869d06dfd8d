"""Auditing a LinearSVC, of which scikit-learn's keeps only the weights."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from svmlib._core.arrays import Array, dense
from svmlib.certificate import Certificate
from svmlib.estimators._parameters import LINEAR_RULES, check_parameters
from svmlib.estimators._points import audited_training
from svmlib.estimators._weights import weigh_classes
from svmlib.estimators.linear_svc import problems_of, worst_class
from svmlib.solvers.linear import LinearProblem, solve_linear

# Multipliers that have to be found are found to this share of tol, in so many steps.
_TIGHTENING, _MAX_ITER = 1e-3, 2000
_POSING = ("penalty", "loss", "multi_class", "C")


def certify_linear(model: Any, X: Any, y: Any, sample_weight: Any) -> Certificate:
    check_is_fitted(model)
    check_parameters(model, {name: LINEAR_RULES[name] for name in _POSING})
    X, y = audited_training(model, X, y)
    classes = weigh_classes(y, model.class_weight, sample_weight)
    found = X.shape[1], classes.labels.tolist()
    if found != (fitted := (model.coef_.shape[1], model.classes_.tolist())):
        raise ValueError(
            f"certify needs the training data, with {fitted[0]} columns and weight in "
            f"the classes {fitted[1]}, but these have {found[0]} and {found[1]}."
        )
    intercepts = np.broadcast_to(model.intercept_, model.coef_.shape[:1])
    if intercepts.any() and not model.fit_intercept:
        raise ValueError("The model has an intercept, but fit_intercept is False.")
    stored = getattr(model, "_multipliers", [None] * intercepts.size)
    certificates = []
    for k, problem in enumerate(problems_of(model, X, classes)):
        rows, coef = problem.rows, dense(model.coef_[k : k + 1])[0]
        w = np.append(coef[rows.columns], intercepts[k] / (rows.constant or 1))
        proof = _judge(problem, w, stored[k], model.tol, intercepts.size)
        idle = np.delete(coef, rows.columns)
        certificates.append(
            replace(proof, primal=proof.primal + float(idle @ idle) / 2)
        )
    return worst_class(certificates)


def _judge(
    problem: LinearProblem, w: Array, stored: Any, tol: float, n_problems: int
) -> Certificate:
    """Judge ``w`` beside the model's own multipliers, or else the optimal ones.

    Any feasible multipliers bound the optimum, so their origin is not trusted.
    """
    if stored is not None and stored[0].max(initial=0) < problem.y.size:
        alpha = np.zeros(problem.y.size)
        alpha[stored[0]] = stored[1]
        if (proof := problem.certificate(alpha, w, tol)).converged:
            return proof
    alpha = solve_linear(problem, _TIGHTENING * tol, _MAX_ITER, n_problems).alpha
    return problem.certificate(alpha, w, tol)
