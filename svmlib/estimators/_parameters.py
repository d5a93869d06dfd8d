"""Checks on the arguments of the estimators."""

import math
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any

import numpy as np

from svmlib.estimators._kernel import KERNEL_NAMES
from svmlib.solvers.auto import SOLVER_NAMES

#: For each argument, a test of its value and the words for what passes.
Rules = dict[str, tuple[Callable[[Any], bool], str]]


def _among(value: Any, names: tuple[str, ...]) -> bool:
    return isinstance(value, str) and value in names


def _number(value: Any, above: float = -math.inf) -> bool:
    return isinstance(value, Real) and above < float(value) < math.inf


def _positive(value: Any) -> bool:
    return isinstance(value, Real) and float(value) > 0


def _whole(value: Any, least: int) -> bool:
    return isinstance(value, Integral) and int(value) >= least


SVC_RULES: Rules = {
    "C": (_positive, 'positive, or float("inf") for a hard margin'),
    "kernel": (
        lambda v: (callable(v) and not isinstance(v, type)) or _among(v, KERNEL_NAMES),
        f"one of {KERNEL_NAMES}, a kernel object or a function",
    ),
    "degree": (lambda v: _whole(v, 0), "a whole number >= 0"),
    "gamma": (
        lambda v: _among(v, ("scale", "auto")) or (_number(v) and v >= 0),
        '"scale", "auto" or a finite number >= 0',
    ),
    "coef0": (_number, "a finite number"),
    "tol": (lambda v: _number(v, 0), "a positive number"),
    "class_weight": (
        lambda v: v is None or isinstance(v, dict) or _among(v, ("balanced",)),
        'None, "balanced" or a dict from labels to weights',
    ),
    "cache_size": (lambda v: _number(v, 0), "a positive number of megabytes"),
    "solver": (lambda v: _among(v, SOLVER_NAMES), f"one of {SOLVER_NAMES}"),
    "max_iter": (
        lambda v: _whole(v, -1),
        "a whole number, or -1 for the solver's own limit",
    ),
    "max_time": (lambda v: v is None or _positive(v), "None or a positive number"),
    "n_jobs": (
        lambda v: v is None or (isinstance(v, Integral) and v != 0),
        "None or a whole number other than 0",
    ),
    "decision_function_shape": (lambda v: _among(v, ("ovr", "ovo")), '"ovr" or "ovo"'),
    "probability": (
        lambda v: not v or v == "deprecated",
        "False; for probabilities wrap the model as "
        "CalibratedClassifierCV(model, ensemble=False)",
    ),
}


def _svc_rules_but(*names: str) -> Rules:
    return {name: rule for name, rule in SVC_RULES.items() if name not in names}


_NU: Rules = {"nu": (lambda v: _number(v, 0) and v <= 1, "above 0 and at most 1")}
_NO_CLASSES = _svc_rules_but(
    "C", "solver", "class_weight", "decision_function_shape", "probability"
)
NU_SVC_RULES = _svc_rules_but("C", "solver") | _NU
ONE_CLASS_RULES = _NO_CLASSES | _NU
SVR_RULES: Rules = _NO_CLASSES | {
    "C": (lambda v: _number(v, 0), "a positive finite number"),
    "epsilon": (lambda v: _number(v) and v >= 0, "a finite number >= 0"),
}

_PRICE = (lambda v: v is None or _number(v, 0), "None or a positive finite number")
_COUNT = (lambda v: _whole(v, 1), "a whole number >= 1")
_SWITCH = (lambda v: isinstance(v, bool | np.bool_), "True or False")

HINGE_RULES: Rules = {
    "C": _PRICE,
    "lam": _PRICE,
    "method": (lambda v: _among(v, ("full", "stochastic")), '"full" or "stochastic"'),
    "batch_size": _COUNT,
    "average": _SWITCH,
    "tol": (lambda v: _number(v) and v >= 0, "a finite number >= 0"),
    "max_iter": _COUNT,
    "class_weight": SVC_RULES["class_weight"],
    "random_state": (
        lambda v: (
            v is None
            or isinstance(v, np.random.RandomState)
            or (_whole(v, 0) and v < 2**32)
        ),
        "None, a RandomState or a whole number from 0 to 2**32 - 1",
    ),
    "keep_history": _SWITCH,
}

LINEAR_RULES: Rules = {
    "penalty": (lambda v: _among(v, ("l2",)), '"l2"; the "l1" penalty is not offered'),
    "loss": (
        lambda v: _among(v, ("hinge", "squared_hinge")),
        '"hinge" or "squared_hinge"',
    ),
    "dual": (lambda v: _SWITCH[0](v) or _among(v, ("auto",)), '"auto", True or False'),
    "tol": SVC_RULES["tol"],
    "C": (
        lambda v: _number(v, 0),
        'positive and finite; SVC(kernel="linear") offers a hard margin',
    ),
    "multi_class": (
        lambda v: _among(v, ("ovr",)),
        '"ovr"; "crammer_singer" is not offered',
    ),
    "fit_intercept": _SWITCH,
    "intercept_scaling": (lambda v: _number(v, 0), "a positive finite number"),
    "class_weight": SVC_RULES["class_weight"],
    "max_iter": (lambda v: _whole(v, 0), "a whole number >= 0"),
}


def check_parameters(model: Any, rules: Rules) -> None:
    """Raise a ValueError that names the first argument that makes no sense."""
    for name, (allowed, wanted) in rules.items():
        value = getattr(model, name)
        if not allowed(value):
            raise ValueError(
                f"{type(model).__name__} got {name}={value!r}, but {name} must be "
                f"{wanted}."
            )
