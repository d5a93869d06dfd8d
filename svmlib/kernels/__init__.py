"""Kernels: inner products in a feature space, computed without going there.

A kernel ``k`` is an immutable object. ``k(X, Z)`` is the matrix of its values,
``k.features(X)`` is its feature map where it has a finite one, and ``+`` and ``*``
build new kernels from old.

Examples
--------
>>> from svmlib.kernels import Linear, Polynomial
>>> k = Linear() + 2 * Polynomial(2)
>>> k([[1, 2]], [[3, 1]])
array([[55.]])
"""

from typing import Any

from svmlib.kernels._algebra import Kernel, Multiple, Product, Sum
from svmlib.kernels._dot_product import Linear, Polynomial, Sigmoid
from svmlib.kernels._gaussian import Gaussian
from svmlib.kernels._strings import Spectrum, WeightedDegree
from svmlib.kernels._supplied import FunctionKernel, Precomputed
from svmlib.kernels._validity import Validity, check_validity

__all__ = [
    "FunctionKernel",
    "Gaussian",
    "Kernel",
    "Linear",
    "Multiple",
    "Polynomial",
    "Precomputed",
    "Product",
    "Sigmoid",
    "Spectrum",
    "Sum",
    "Validity",
    "WeightedDegree",
    "check_validity",
]


def _blank(name: str) -> Any:
    """Return an empty kernel for a pickle to fill. Stored models name this function."""
    return object.__new__(globals()[name])
