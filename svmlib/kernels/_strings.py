"""Kernels that compare strings by the words they share."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from svmlib._core.arrays import Array, Indices, Matrix, dense
from svmlib._core.checks import whole_number
from svmlib._core.strings import Strings
from svmlib.kernels._algebra import Kernel

# A word in more than this share of the strings is quicker in a dense product.
_COMMON = 1 / 8


class _OnStrings(Kernel):
    """A kernel that is evaluated only through `_numbered`."""

    normalise: bool

    @property
    def always_valid(self) -> bool:
        """True: the value is an inner product of counts."""
        return True

    @property
    def takes_strings(self) -> bool:
        """True."""
        return True

    def _check(self, name: str) -> None:
        if (size := whole_number(getattr(self, name), name)) == 0:
            raise ValueError(f"{name} must be 1 or more, not 0.")
        if not isinstance(self.normalise, bool | np.bool_):
            raise TypeError(f"normalise must be True or False, not {self.normalise!r}.")
        object.__setattr__(self, name, size)
        object.__setattr__(self, "normalise", bool(self.normalise))

    def _matrix(self, X: Matrix, Z: Matrix) -> Array:
        raise NotImplementedError

    def _diagonal(self, X: Matrix) -> Array:
        raise NotImplementedError


@dataclass(frozen=True)
class Spectrum(_OnStrings):
    r"""The spectrum kernel :math:`\sum_u n_u(x)\, n_u(z)`, on strings of any length.

    :math:`n_u` counts the occurrences, overlapping ones too, of the word :math:`u`,
    wherever they are. Every character is a letter, and case matters.

    Parameters
    ----------
    length : int, default 3
        The length :math:`p` of the words. A shorter string has none, and so has the
        value 0 with every string.
    normalise : bool, default False
        Divide by :math:`\sqrt{k(x, x)\, k(z, z)}`, so that long strings weigh no more
        than short ones.

    Examples
    --------
    >>> Spectrum(2)(["ACGA", "CGAC", "ACGT"])
    array([[3., 3., 2.],
           [3., 3., 2.],
           [2., 2., 3.]])
    """

    length: int = 3
    normalise: bool = False

    def __post_init__(self) -> None:
        self._check("length")

    def _numbered(self, strings: Strings) -> Kernel:
        letters, lengths = _letters(strings)
        counts = sparse.csr_array((strings.size, 0))
        if self.length <= lengths.max(initial=0):
            (words,) = deque(_words(letters, self.length), maxlen=1)
            rows = np.repeat(np.arange(strings.size), lengths)
            # The other words run on into the next string.
            whole = np.flatnonzero(rows[: words.size] == rows[self.length - 1 :])
            counts = _count(rows[whole], words[whole], strings.size)
        return _Counts(counts, np.ones(counts.shape[1]), 1, self)


@dataclass(frozen=True)
class WeightedDegree(_OnStrings):
    r"""The weighted-degree kernel, on strings that all have one length.

    For each :math:`p` up to :math:`P` it counts the positions at which both strings
    start the same word of :math:`p` letters, and adds the counts with the weights
    :math:`2 (P - p + 1) / (P (P + 1))`. Every character is a letter, and case matters.

    Parameters
    ----------
    degree : int, default 3
        The longest word, :math:`P`. At 1, this is the linear kernel on one-hot letters.
    normalise : bool, default False
        Divide by :math:`\sqrt{k(x, x)\, k(z, z)}`, so that the diagonal is 1.

    Examples
    --------
    >>> 3 * WeightedDegree(2)(["ACGA", "CGAC", "ACGT"])
    array([[11.,  0.,  8.],
           [ 0., 11.,  0.],
           [ 8.,  0., 11.]])
    """

    degree: int = 3
    normalise: bool = False

    def __post_init__(self) -> None:
        self._check("degree")

    def _numbered(self, strings: Strings) -> Kernel:
        letters, lengths = _letters(strings)
        width, P = int(lengths.max(initial=0)), self.degree
        if (lengths != width).any():
            short, long = strings[lengths.argmin()], strings[lengths.argmax()]
            raise ValueError(
                "WeightedDegree compares strings position by position, so all must "
                f"have one length, in training and after it. But {short!r:.70} has "
                f"{len(short)} letters and {long!r:.70} has {width}. Trim or pad them, "
                "or use Spectrum."
            )
        parts, weights = [sparse.csr_array((strings.size, 0))], [np.empty(0)]
        table = letters.reshape(strings.size, width)
        for p, words in enumerate(_words(table, min(P, width), by_position=True), 1):
            rows = np.repeat(np.arange(strings.size), words.shape[1])
            parts.append(_count(rows, words.ravel(), strings.size))
            weights.append(np.full(parts[-1].shape[1], float(P - p + 1)))
        counts = sparse.hstack(parts, format="csr")
        return _Counts(counts, np.concatenate(weights), P * (P + 1) / 2, self)


def _letters(strings: Strings) -> tuple[Indices, Indices]:
    """Return all the letters end to end, numbered from 0, and each string's length."""
    text = "".join(strings).encode("utf-32-le", "surrogatepass")
    letters = _renumbered(np.frombuffer(text, "<u4").astype(np.intp))
    return letters, np.fromiter(map(len, strings), np.intp, strings.size)


def _words(
    letters: Indices, longest: int, by_position: bool = False
) -> Iterator[Indices]:
    """Yield a number for the word at each place, for the lengths 1 to ``longest``.

    Equal words get equal numbers; if ``by_position``, only in the same column.
    """
    alphabet, width = letters.max(initial=0) + 1, letters.shape[-1]
    words: Any = np.arange(width) if by_position else np.zeros(width, np.intp)
    for p in range(longest):
        words = _renumbered(words[..., : width - p] * alphabet + letters[..., p:])
        yield words


def _renumbered(values: Indices) -> Indices:
    """Replace each value by its rank among the distinct ones."""
    if values.max(initial=0) > 8 * values.size:
        return np.unique(values, return_inverse=True)[1].reshape(values.shape)
    return np.asarray(np.cumsum(np.bincount(values.ravel()) > 0)[values] - 1)


def _count(rows: Indices, words: Indices, n_rows: int) -> Matrix:
    shape = n_rows, words.max(initial=-1) + 1
    return sparse.csr_array((np.ones(rows.size), (rows, words)), shape)


class _Counts(Kernel):
    """A string kernel on fixed strings, whose points are their row numbers.

    Counts and weights are whole numbers, so a value does not depend on the order of
    its sum, nor therefore on which other strings are present.
    """

    def __init__(
        self, counts: Matrix, weights: Array, divisor: float, source: _OnStrings
    ) -> None:
        holders = np.bincount(counts.indices, minlength=counts.shape[1])
        common = holders > _COMMON * counts.shape[0]
        self.common, self.common_weights = dense(counts[:, common]), weights[common]
        self.rare, self.rare_weights = counts[:, ~common], weights[~common]
        self.squares = counts.power(2) @ weights
        self.divisor, self.source = divisor, source

    def __repr__(self) -> str:
        return repr(self.source)

    @property
    def always_valid(self) -> bool:
        return True

    def _matrix(self, X: Matrix, Z: Matrix) -> Array:
        rows, columns = X[:, 0].astype(np.intp), Z[:, 0].astype(np.intp)
        K = (self.common[rows] * self.common_weights) @ self.common[columns].T
        if self.rare.nnz:
            left = self.rare[rows]
            left.data *= self.rare_weights[left.indices]
            K += dense(left @ self.rare[columns].T)
        if not self.source.normalise:
            return np.asarray(K / self.divisor)
        # A string without words stays at the origin.
        sizes = np.outer(*(np.maximum(self.squares[i], 1) for i in (rows, columns)))
        return np.asarray(K / np.sqrt(sizes, out=sizes))

    def _diagonal(self, X: Matrix) -> Array:
        squares = self.squares[X[:, 0].astype(np.intp)]
        return np.sign(squares) if self.source.normalise else squares / self.divisor
