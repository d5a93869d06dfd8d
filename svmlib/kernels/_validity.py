"""Test a would-be kernel on a set of points."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import eigh

from svmlib._core.arrays import EPS, Array
from svmlib.kernels._algebra import Kernel
from svmlib.kernels._supplied import FunctionKernel

_MAX_POINTS = 5000


@dataclass(frozen=True, eq=False)
class Validity:
    """What :func:`check_validity` found. It is true if the kernel passed.

    Attributes
    ----------
    least_eigenvalue : float
        The least value of ``c @ K @ c`` over unit vectors ``c``.
    vector : ndarray of shape (l,)
        A unit ``c`` that attains it. If the value is negative, ``c`` is the proof
        that no feature map exists.
    asymmetry : float
        The largest ``|K[i, j] - K[j, i]|``.
    tolerance : float
        How far from zero rounding alone could take either number.
    """

    least_eigenvalue: float
    vector: Array
    asymmetry: float
    tolerance: float

    @property
    def symmetric(self) -> bool:
        """Whether the Gram matrix is symmetric, up to rounding."""
        return self.asymmetry <= self.tolerance

    @property
    def valid(self) -> bool:
        """Whether it is symmetric and positive semidefinite, up to rounding."""
        return self.symmetric and self.least_eigenvalue >= -self.tolerance

    def __bool__(self) -> bool:
        return self.valid

    def __repr__(self) -> str:
        if not self.symmetric:
            return f"not a kernel: k(x, z) and k(z, x) differ by {self.asymmetry:.3g}"
        if abs(self.least_eigenvalue) <= self.tolerance:
            return "valid on these points: least eigenvalue 0, up to rounding"
        verdict = "valid on these points" if self.valid else "not a kernel"
        return f"{verdict}: least eigenvalue {self.least_eigenvalue:.3g}"


def check_validity(kernel: Kernel | Callable[[Any, Any], Any], X: Any) -> Validity:
    r"""Test whether a kernel's Gram matrix on ``X`` could hold inner products.

    If :math:`k(x, z) = \phi(x) \cdot \phi(z)`, then :math:`K` is symmetric and
    :math:`c^\top K c = \|\sum_i c_i \phi(x_i)\|^2 \ge 0` for every :math:`c`. A
    failure refutes the kernel; a pass speaks only of these points.

    Parameters
    ----------
    kernel : Kernel or callable
        Called as ``kernel(X, Z)``.
    X : array-like or sparse matrix of shape (l, d), or l strings
        From 1 to 5,000 points; the work grows as the cube of their number.

    Returns
    -------
    Validity

    Examples
    --------
    >>> from svmlib.kernels import Polynomial
    >>> found = check_validity(Polynomial(2, offset=-1), [[0], [1]])
    >>> found
    not a kernel: least eigenvalue -0.618
    >>> found.vector.round(3)
    array([ 0.526, -0.851])
    """
    kernel = kernel if isinstance(kernel, Kernel) else FunctionKernel(kernel)
    X = kernel._points(X)
    if not 1 <= X.shape[0] <= _MAX_POINTS:
        raise ValueError(
            f"check_validity takes from 1 to {_MAX_POINTS:,} points, and X has "
            f"{X.shape[0]:,}. A failure on a sample of the rows refutes a kernel too."
        )
    K = kernel(X)
    # c @ K @ c sees only the symmetric part of K.
    values, vectors = eigh(K / 2 + K.T / 2, subset_by_index=(0, 0))
    vector = vectors[:, 0]
    # Fix the sign by the first sizeable entry: the largest one can be a tie.
    leading = vector[np.abs(vector) > 1e-6][0]
    return Validity(
        least_eigenvalue=float(values[0]),
        vector=vector * np.sign(leading),
        asymmetry=float(np.abs(K - K.T).max()),
        tolerance=100 * EPS * len(K) * float(np.abs(K).max()),
    )
