"""The arrays that compiled code takes. Importing this does not load numba."""

from typing import Any, NamedTuple

import numpy as np

from svmlib._core.arrays import Array, Indices, Mask
from svmlib._core.optimality import slopes

#: Points in a strip. Eight AVX2 registers: enough separate sums to keep both
#: multiply-add units busy through their four cycles of latency.
STRIP = 32
#: The block's rows are padded to a multiple of this. Two AVX2 registers hide the
#: latency of a running maximum, and its final reduction is still short.
WIDTH = 8

GAUSSIAN, POLYNOMIAL, SIGMOID = range(3)


class Points(NamedTuple):
    """Rows in CSR form, or dense rows end to end with no ``columns``."""

    values: Array
    columns: Any
    starts: Any
    norms: Array  # squared
    n_features: int
    longest_row: int
    is_sparse: bool


class Formula(NamedTuple):
    """A kernel as a function of ``t = scale * (x.z or |x - z|^2) + offset``."""

    kind: int  # GAUSSIAN is 2^t, POLYNOMIAL is t^degree, SIGMOID is tanh(t)
    scale: float
    offset: float
    degree: int
    far: float  # past this |z|^2, distances to z are summed from differences


class State(NamedTuple):
    """Where the search in a `BoxDual` stands, one entry a point.

    The dual's gradient is ``g = target - scores``, but for the term in epsilon. The
    scores are kept in place of g, which would round away those far below the target.
    """

    rows: Indices  # in the kernel matrix
    target: Array
    lower: Array
    upper: Array
    beta: Array
    scores: Array  # K @ beta
    epsilon: float = 0.0
    split: int = 0  # so many points, the first, have an equality of their own

    def subset(self, chosen: Indices) -> "State":
        """Return a copy that holds only the chosen points, groups in their order."""
        split = int(np.count_nonzero(chosen < self.split)) if self.split else 0
        return self._taken(chosen, split)

    def part(self, run: slice) -> "State":
        """Return a view of a run of points that share an equality."""
        return self._taken(run, 0)

    @property
    def groups(self) -> list[slice]:
        """The runs of points that share an equality."""
        split, size = self.split, self.rows.size
        return [slice(0, split), slice(split, size)] if split else [slice(0, size)]

    def slopes(self) -> tuple[Array, Array]:
        """Return the dual's slope just above and just below each multiplier."""
        can_move = self.beta < self.upper, self.beta > self.lower
        return slopes(self.target - self.scores, self.beta, self.epsilon, *can_move)

    def free(self) -> Mask:
        """Return whether each multiplier is neither 0 nor at a bound."""
        return (self.lower < self.beta) & (self.beta < self.upper) & (self.beta != 0)

    def _taken(self, chosen: Indices | slice, split: int) -> "State":
        columns: Any = (column[chosen] for column in self[:6])
        return State._make((*columns, self.epsilon, split))


def initial_state(rows: Indices, y: Array, C: Array, alpha: Array) -> State:
    """Return a two-class problem's state at ``alpha``, with the scores left at zero."""
    lower, upper = np.minimum(0, y * C), np.maximum(0, y * C)
    return State(rows, y, lower, upper, y * alpha, np.zeros(y.size))


def padded_square(size: int, dtype: type = np.float64) -> Array:
    """Return room for a block's kernel matrix, with zeros in the padding."""
    K: Array = np.empty((size, size + -size % WIDTH), dtype)
    K[:, size:] = 0
    return K


def frozen(array: Any, dtype: type) -> Any:
    """Return a read-only view; numba would compile once for each sort of array."""
    view: Any = np.require(array, dtype, ["C", "A"]).view()
    view.flags.writeable = False
    return view
