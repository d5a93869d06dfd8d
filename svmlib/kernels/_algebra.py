"""What every kernel can do, and the three ways to make a kernel from others."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from svmlib._core.arrays import Array, Matrix, as_matrix, dense, row_numbers
from svmlib._core.checks import positive, whole_number
from svmlib._core.strings import Strings, as_strings, expecting_numbers
from svmlib.kernels._checks import check_feature_size


class Kernel(ABC):
    r"""A function :math:`k(x, z)` that stands for :math:`\phi(x) \cdot \phi(z)`.

    The base of all kernels. To use a formula of your own, wrap it in
    :class:`FunctionKernel`.

    Examples
    --------
    >>> from svmlib.kernels import Polynomial
    >>> k, X = Polynomial(2, offset=1), [[1, 0], [1, 2]]
    >>> k(X)
    array([[ 4.,  4.],
           [ 4., 36.]])
    >>> k.diagonal(X)
    array([ 4., 36.])
    >>> k.features(X).shape, k.n_features(2)
    ((2, 6), 6)
    """

    # Makes ``np.float64(2) * k`` reach ``__rmul__`` instead of building an array.
    __array_ufunc__ = None

    def __call__(self, X: Any, Z: Any = None) -> Array:
        """Return the matrix of values ``k(X[i], Z[j])``.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (l, d)
            Or l strings, if the kernel `takes_strings`.
        Z : array-like or sparse matrix of shape (m, d), optional
            Left out, it is ``X``, and the result is the Gram matrix.

        Returns
        -------
        ndarray of shape (l, m)
            A new dense float64 array.

        Raises
        ------
        ValueError
            If the points are not finite or the values overflow.
        """
        same = Z is None or Z is X
        X = self._points(X)
        Z = X if same else self._points(Z, "Z")
        if self.takes_strings:
            strings = X if same else np.concatenate([X, Z])
            columns = row_numbers(len(strings) - len(Z), len(strings))
            return self._numbered(strings)(row_numbers(0, len(X)), columns)
        if X.shape[1] != Z.shape[1]:
            raise ValueError(
                f"X has {X.shape[1]} columns and Z has {Z.shape[1]}; a kernel "
                "compares points with the same features."
            )
        if X.shape[0] == 0 or Z.shape[0] == 0:
            return np.zeros((X.shape[0], Z.shape[0]))
        with np.errstate(all="ignore"):
            return self._finite(self._matrix(X, Z))

    def diagonal(self, X: Any) -> Array:
        """Return ``k(x, x)`` for each row of ``X``, without the Gram matrix."""
        X = self._points(X)
        if self.takes_strings:
            return self._numbered(X).diagonal(row_numbers(0, len(X)))
        with np.errstate(all="ignore"):
            return self._finite(self._diagonal(X))

    def features(self, X: Any) -> Array:
        """Return a dense ``F``, one row a point, with ``F @ F.T`` equal to ``k(X)``.

        Raises
        ------
        ValueError
            If the kernel has no finite feature map, or ``F`` would hold more than
            50 million numbers or monomials of degree above 1000.
        """
        X = self._points(X)
        count = None if self.takes_strings else self.n_features(X.shape[1])
        if count is None:
            raise ValueError(
                f"No finite feature map is known for {self!r}. Call the kernel "
                "itself, as k(X, Z)."
            )
        check_feature_size(X.shape[0], count)
        with np.errstate(all="ignore"):
            return self._finite(self._features(dense(X)))

    def n_features(self, d: int) -> int | None:
        """Return the length of the feature map on ``d`` inputs, or None if none."""
        return self._n_features(whole_number(d, "d"))

    @property
    def always_valid(self) -> bool:
        """Whether every Gram matrix is positive semidefinite by construction."""
        return False

    @property
    def separates_distinct_points(self) -> bool:
        """Whether distinct points are known to give a positive definite Gram matrix.

        Every labelling of such points is separable, in exact arithmetic.
        """
        return False

    @property
    def takes_strings(self) -> bool:
        """Whether the points are strings, and not rows of numbers."""
        return False

    def __reduce_ex__(self, protocol: Any) -> Any:
        # A pickle would name the class's file; stored models must outlive the layout.
        from svmlib import kernels

        name = type(self).__name__
        if getattr(kernels, name, None) is not type(self):
            return super().__reduce_ex__(protocol)
        return kernels._blank, (name,), vars(self)

    def __add__(self, other: "Kernel") -> "Kernel":
        return Sum(self, other) if isinstance(other, Kernel) else NotImplemented

    def __mul__(self, other: "Kernel | float") -> "Kernel":
        if isinstance(other, Kernel):
            return Product(self, other)
        return Multiple(other, self) if isinstance(other, Real) else NotImplemented

    def __rmul__(self, other: float) -> "Kernel":
        return self.__mul__(other)

    @abstractmethod
    def _matrix(self, X: Matrix, Z: Matrix) -> Array:
        """Evaluate on checked input; ``Z is X`` for a Gram matrix."""

    @abstractmethod
    def _diagonal(self, X: Matrix) -> Array:
        """Evaluate each checked row against itself."""

    def _points(self, X: Any, name: str = "X") -> Matrix:
        """Return checked points of the kind that this kernel takes."""
        if self.takes_strings:
            return as_strings(X, name)
        with expecting_numbers(X):
            return as_matrix(X, name)

    def _numbered(self, strings: Strings) -> "Kernel":
        """Return this kernel on the strings' row numbers, which solvers can take."""
        raise NotImplementedError

    def _n_features(self, d: int) -> int | None:
        return None

    def _features(self, X: Array) -> Array:
        """Build the map; called only where ``_n_features`` gives a number."""
        raise NotImplementedError

    @property
    def _never_vanishes(self) -> bool:
        """Whether the kernel is valid and ``k(x, x) > 0`` for every ``x``."""
        return self.separates_distinct_points

    def _finite(self, values: Array) -> Array:
        if not np.isfinite(values).all():
            raise ValueError(
                f"The values of {self!r} overflow float64 on these points. Scale "
                "the features (with StandardScaler, say) or choose milder kernel "
                "parameters, such as a lower degree or gamma."
            )
        return values


def _check_parts(*parts: Any) -> None:
    for part in parts:
        if not isinstance(part, Kernel):
            raise TypeError(
                f"Only kernels can be combined, and {part!r} is not one. Wrap a "
                "function in FunctionKernel."
            )
    if len({part.takes_strings for part in parts}) > 1:
        raise TypeError(
            f"{parts[0]!r} and {parts[1]!r} cannot be combined: one takes strings and "
            "the other numbers."
        )


def _bracketed(kernel: Kernel) -> str:
    compound = isinstance(kernel, Sum | Product | Multiple)
    return f"({kernel!r})" if compound else repr(kernel)


@dataclass(frozen=True, repr=False)
class Sum(Kernel):
    """The kernel ``left + right``, whose features are both lists end to end.

    Examples
    --------
    >>> from svmlib.kernels import Linear, Polynomial
    >>> (Linear() + Polynomial(2)).features([[3]])
    array([[3., 9.]])
    """

    left: Kernel
    right: Kernel

    def __post_init__(self) -> None:
        _check_parts(self.left, self.right)

    def __repr__(self) -> str:
        right = _bracketed if isinstance(self.right, Sum) else repr
        return f"{self.left!r} + {right(self.right)}"

    @property
    def always_valid(self) -> bool:
        """True if both terms are always valid."""
        return self.left.always_valid and self.right.always_valid

    @property
    def separates_distinct_points(self) -> bool:
        """True if one term does and the other is always valid."""
        return self.always_valid and (
            self.left.separates_distinct_points or self.right.separates_distinct_points
        )

    @property
    def _never_vanishes(self) -> bool:
        return self.always_valid and (
            self.left._never_vanishes or self.right._never_vanishes
        )

    @property
    def takes_strings(self) -> bool:
        """As for both terms."""
        return self.left.takes_strings

    def _numbered(self, strings: Strings) -> Kernel:
        return self.left._numbered(strings) + self.right._numbered(strings)

    def _matrix(self, X: Matrix, Z: Matrix) -> Array:
        return self.left._matrix(X, Z) + self.right._matrix(X, Z)

    def _diagonal(self, X: Matrix) -> Array:
        return self.left._diagonal(X) + self.right._diagonal(X)

    def _n_features(self, d: int) -> int | None:
        left, right = self.left._n_features(d), self.right._n_features(d)
        return None if left is None or right is None else left + right

    def _features(self, X: Array) -> Array:
        return np.hstack([self.left._features(X), self.right._features(X)])


@dataclass(frozen=True, repr=False)
class Product(Kernel):
    """The kernel ``left * right``, whose features are all products of one from each.

    Examples
    --------
    >>> from svmlib.kernels import Linear
    >>> (Linear() * Linear()).features([[2, 3]])
    array([[4., 6., 6., 9.]])
    """

    left: Kernel
    right: Kernel

    def __post_init__(self) -> None:
        _check_parts(self.left, self.right)

    def __repr__(self) -> str:
        return f"{_bracketed(self.left)} * {_bracketed(self.right)}"

    @property
    def always_valid(self) -> bool:
        """True if both factors are always valid."""
        return self.left.always_valid and self.right.always_valid

    @property
    def separates_distinct_points(self) -> bool:
        """True if one factor does and the other maps no point to the origin."""
        return self._never_vanishes and (
            self.left.separates_distinct_points or self.right.separates_distinct_points
        )

    @property
    def _never_vanishes(self) -> bool:
        return self.left._never_vanishes and self.right._never_vanishes

    @property
    def takes_strings(self) -> bool:
        """As for both factors."""
        return self.left.takes_strings

    def _numbered(self, strings: Strings) -> Kernel:
        return self.left._numbered(strings) * self.right._numbered(strings)

    def _matrix(self, X: Matrix, Z: Matrix) -> Array:
        return self.left._matrix(X, Z) * self.right._matrix(X, Z)

    def _diagonal(self, X: Matrix) -> Array:
        return self.left._diagonal(X) * self.right._diagonal(X)

    def _n_features(self, d: int) -> int | None:
        left, right = self.left._n_features(d), self.right._n_features(d)
        return None if left is None or right is None else left * right

    def _features(self, X: Array) -> Array:
        left, right = self.left._features(X), self.right._features(X)
        products = left[:, :, None] * right[:, None, :]
        return products.reshape(len(X), left.shape[1] * right.shape[1])


@dataclass(frozen=True, repr=False)
class Multiple(Kernel):
    """The kernel ``factor * kernel``, whose features grow by ``sqrt(factor)``.

    Examples
    --------
    >>> from svmlib.kernels import Linear
    >>> (4 * Linear()).features([[1, 3]])
    array([[2., 6.]])
    """

    factor: float
    kernel: Kernel

    def __post_init__(self) -> None:
        _check_parts(self.kernel)
        object.__setattr__(self, "factor", positive(self.factor, "A kernel's factor"))

    def __repr__(self) -> str:
        return f"{self.factor} * {_bracketed(self.kernel)}"

    @property
    def always_valid(self) -> bool:
        """As for the kernel that is multiplied."""
        return self.kernel.always_valid

    @property
    def separates_distinct_points(self) -> bool:
        """As for the kernel that is multiplied."""
        return self.kernel.separates_distinct_points

    @property
    def _never_vanishes(self) -> bool:
        return self.kernel._never_vanishes

    @property
    def takes_strings(self) -> bool:
        """As for the kernel that is multiplied."""
        return self.kernel.takes_strings

    def _numbered(self, strings: Strings) -> Kernel:
        return self.factor * self.kernel._numbered(strings)

    def _matrix(self, X: Matrix, Z: Matrix) -> Array:
        return self.factor * self.kernel._matrix(X, Z)

    def _diagonal(self, X: Matrix) -> Array:
        return self.factor * self.kernel._diagonal(X)

    def _n_features(self, d: int) -> int | None:
        return self.kernel._n_features(d)

    def _features(self, X: Array) -> Array:
        return np.sqrt(self.factor) * self.kernel._features(X)
