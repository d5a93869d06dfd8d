"""Support vector machines that prove their answers, and the course built on them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from svmlib.certificate import Certificate
    from svmlib.estimators.audit import certify
    from svmlib.estimators.hinge import HingeClassifier
    from svmlib.estimators.linear_svc import LinearSVC
    from svmlib.estimators.nu_svc import NuSVC
    from svmlib.estimators.one_class import OneClassSVM
    from svmlib.estimators.perceptron import Perceptron
    from svmlib.estimators.svc import SVC
    from svmlib.estimators.svr import SVR
    from svmlib.problem import Problem
    from svmlib.separability import NotSeparableError
    from svmlib.solution import Solution

__version__ = "0.1.0"

__all__ = [
    "SVC",
    "SVR",
    "Certificate",
    "HingeClassifier",
    "LinearSVC",
    "NotSeparableError",
    "NuSVC",
    "OneClassSVM",
    "Perceptron",
    "Problem",
    "Solution",
    "certify",
]

# Loaded on first use, so that the command line starts without scikit-learn and
# `svmlib.plots` costs nothing until something is drawn.
_HOMES = {
    "SVC": "estimators.svc",
    "SVR": "estimators.svr",
    "Certificate": "certificate",
    "HingeClassifier": "estimators.hinge",
    "LinearSVC": "estimators.linear_svc",
    "NotSeparableError": "separability",
    "NuSVC": "estimators.nu_svc",
    "OneClassSVM": "estimators.one_class",
    "Perceptron": "estimators.perceptron",
    "Problem": "problem",
    "Solution": "solution",
    "certify": "estimators.audit",
}
_MODULES = (
    "bounds",
    "capacity",
    "certificate",
    "convex",
    "datasets",
    "geometry",
    "kernels",
    "losses",
    "onnx",
    "plots",
    "selection",
    "solvers",
)


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"svmlib.{_HOMES[name]}"), name)
    if name in _MODULES:
        return import_module(f"svmlib.{name}")
    raise AttributeError(f"module 'svmlib' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted([*__all__, *_MODULES, "__version__"])
