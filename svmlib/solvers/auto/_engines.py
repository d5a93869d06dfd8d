"""The ways to take SMO's steps for a batch of pairs, and when each applies."""

from typing import Any

import numpy as np

from svmlib._compiled import available, pair_solver, routines, take_steps
from svmlib._compiled.formula import (
    FORMULA_KERNELS,
    bounds_and_error,
    formula_for,
    value_cost,
)
from svmlib._compiled.layout import WIDTH, Formula, Points, State, padded_square
from svmlib._compiled.points import as_tile_points
from svmlib._compiled.table import Tabulated, numbers
from svmlib._core.arrays import EPS, Array, Indices, row_length
from svmlib.kernels import Gaussian
from svmlib.kernels._space import FeatureSpace
from svmlib.solvers.auto._choice import SMALL, TINY
from svmlib.solvers.auto._training import Training
from svmlib.solvers.block._active import near_bias
from svmlib.solvers.block._cache import PICK_COST

# Up to this many subtractions, NumPy forms a Gaussian Gram matrix in a millisecond.
_QUICK_GRAM = 10**6
# With more pairs, a call from Python for each is most of the time.
_FEW_PAIRS = 45
# Two classes of no more points are an example worked by hand, which wants exact zeros.
_PENCIL = 30
# A larger pair gains more from shrinking than it loses to Python.
_LARGEST_PAIR = 6000
# So small a pair needs its whole matrix, however dear the values.
_SMALL_PAIR = 128
# A pair whose working set outgrows this, 19 MB of kernel values, is handed on.
_LARGEST_SET = 1544
# Copying the active points' matrix pays once it is under this share of the width.
_WORTH_COPYING = 0.4
# A round cuts the violation to this share, on all points and on a copy.
_WHOLE_ACCURACY, _COPY_ACCURACY = 0.5, 0.1


class GramEngine:
    """SMO on parts of one Gram matrix: for any kernel, and with no wait for numba."""

    #: Infinite, because several threads would only take turns in Python.
    bytes_a_thread = np.inf
    error = 0.0

    def __init__(self, space: FeatureSpace, centre: bool) -> None:
        self.gram = space.kernel(space.points if centre else space.X)
        self.lengths = self.bounds = np.sqrt(np.abs(self.gram.diagonal()))

    def improve(
        self,
        stacked: State,
        edges: Indices,
        aims: Array,
        max_steps: Indices,
        steps: Indices,
        drift: Array,
        first: int,
    ) -> int:
        """Solve the problem ``first`` in place, and return the number of the next."""
        own = slice(edges[first], edges[first + 1])
        state = stacked.part(own)
        rows, beta = state.rows, state.beta
        padded = padded_square(rows.size)
        K = padded[:, : rows.size]
        whole = rows.size == len(self.gram)
        K[:] = self.gram if whole else self.gram.take(rows, 0).take(rows, 1)
        state.scores[:] = K @ beta
        limits = float(aims[first]), int(max_steps[first])
        steps[first], _ = take_steps(padded, np.arange(rows.size), state, *limits, beta)
        state.scores[:] = K @ beta
        return first + 1


class TableEngine:
    """SMO with shrinking, on kernel values that are all in memory."""

    bytes_a_thread = np.inf
    error = 0.0

    def __init__(self, kernel: Tabulated, X: Array) -> None:
        self.table, self.lines = kernel.table, numbers(X)
        self.lengths = self.bounds = np.sqrt(kernel.diagonal(X))

    def improve(
        self,
        stacked: State,
        edges: Indices,
        aims: Array,
        max_steps: Indices,
        steps: Indices,
        drift: Array,
        first: int,
    ) -> int:
        """Solve the problem ``first`` in place, and return the number of the next."""
        state = stacked.part(slice(edges[first], edges[first + 1]))
        rows, beta, scores = state.rows, state.beta, state.scores
        K, change = _square(self.table, self.lines[rows]), beta.copy()
        while True:
            moved = np.flatnonzero(change)
            routines().add_rows(K, moved, change[moved], 0, scores)
            terms = np.abs(change) @ self.bounds[rows] + np.abs(scores).max()
            drift[first] += EPS * terms
            least, greatest = routines().bias_interval(state)
            if not least - greatest > aims[first]:
                return first + 1

            stays = near_bias(state, np.array([[least], [greatest]]))
            active, accuracy = np.flatnonzero(stays), _COPY_ACCURACY
            if active.size > max(SMALL, _WORTH_COPYING * rows.size):
                active, accuracy = np.arange(rows.size), _WHOLE_ACCURACY
            aim = max(float(aims[first]), accuracy * (least - greatest))
            left, new = int(max_steps[first] - steps[first]), beta[active]
            count, _ = routines().smo(_square(K, active), active, state, aim, left, new)
            if not count:
                return first + 1
            steps[first] += count
            change[:] = 0
            change[active], beta[active] = new - beta[active], new


def _square(K: Array, chosen: Indices) -> Array:
    """Return ``K[chosen, chosen]``, padded, for rising numbers."""
    if chosen.size == len(K):
        return K
    square, places = padded_square(chosen.size), np.arange(chosen.size)
    routines().pick(K, chosen, chosen, square, places, places)
    return square


class TileEngine:
    """Chunking in compiled code, which computes only the kernel values it needs."""

    def __init__(
        self, solve: Any, formula: Formula, points: Points, lengths: Array, room: int
    ) -> None:
        self.bounds, self.error = bounds_and_error(formula, points)
        self.lengths, self._solve = lengths, solve
        self._matrix = formula, points, self.bounds
        self._room = room
        self.bytes_a_thread = 8.0 * room**2

    def improve(
        self,
        stacked: State,
        edges: Indices,
        aims: Array,
        max_steps: Indices,
        steps: Indices,
        drift: Array,
        first: int,
    ) -> int:
        """Solve some problems from ``first`` on, and return the number of the next."""
        matrix, limits = (
            (*self._matrix, np.empty((self._room, self._room + -self._room % WIDTH))),
            (aims, max_steps),
        )
        return int(self._solve(*matrix, stacked, edges, *limits, steps, drift, first))


Engine = GramEngine | TableEngine | TileEngine


def engine_for(
    training: Training, space: FeatureSpace, cache_size: float
) -> Engine | None:
    """Return the engine for the rows in ``space``, or None to solve pair by pair."""
    kernel, n_points, centre = space.kernel, space.X.shape[0], training.wants_weights
    gaussian = type(kernel) is Gaussian
    if training.nu is not None or np.isinf(training.bounds).any():
        return None
    if isinstance(kernel, Tabulated):
        return TableEngine(kernel, space.X)
    # Only a Gaussian kernel's multipliers are sure to be unique, and so to be the
    # ones that polishing would give.
    if training.n_classes == 2 and n_points <= (_PENCIL if gaussian else TINY):
        return None
    quick = not gaussian or n_points**2 * row_length(space.X) <= _QUICK_GRAM
    formula_known = type(kernel) in FORMULA_KERNELS and kernel.always_valid
    few_pairs = training.n_pairs <= _FEW_PAIRS or not formula_known
    if n_points <= TINY or (n_points <= SMALL and quick and few_pairs):
        return None if space.concavity.size else GramEngine(space, centre)

    if training.n_classes == 2 or training.largest_pair > _LARGEST_PAIR:
        return None
    if not (formula_known and available()):
        return None
    X = space.points if centre else space.X
    (points,) = as_tile_points(X)
    formula = formula_for(kernel, float(points.norms.max()))
    cheap = value_cost(points) <= PICK_COST or training.largest_pair <= _SMALL_PAIR
    if not (formula and cheap and (solve := pair_solver())):
        return None
    room = min(
        training.largest_pair, _LARGEST_SET, int((cache_size * 2**20 / 8) ** 0.5)
    )
    return TileEngine(solve, formula, points, np.sqrt(kernel.diagonal(X)), max(2, room))
