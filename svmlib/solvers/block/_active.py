"""Shrinking: points unlikely to move are set aside, and their scores go stale.

The idea is from Joachims, "Making large-scale SVM learning practical" (1999).
"""

from typing import NamedTuple

import numpy as np

from svmlib._compiled import routines
from svmlib._compiled.layout import State
from svmlib._core.arrays import Array, Indices, Mask
from svmlib._core.threads import Team
from svmlib.solvers.block._cache import RowCache
from svmlib.solvers.block._matrix import KernelMatrix

# With fewer points, a round's time goes on the block and not on the gradient.
_FEW_POINTS = 1500
# Moving the active points together is worth it once this share of them can go.
_WORTHWHILE = 0.25
# Until the violation has fallen by a tenth, the same points would stay.
_PROGRESS = 0.9


class _Shrunk(NamedTuple):
    """Points that were set aside together, and the multipliers still free to move."""

    points: Indices
    movers: Indices
    beta: Array


def violation_of(intervals: Array) -> float:
    """Return the most by which the ends of any group's interval cross."""
    return float((intervals[0] - intervals[1]).max())


def near_bias(state: State, intervals: Array, error: float = 0.0) -> Mask:
    """Return which points some bias in their interval, give or take, would move."""
    rising, falling = state.slopes()
    near = np.empty(rising.size, bool)
    for own, ends in zip(state.groups, intervals.T, strict=True):
        # Where a group's ends do not cross, the points that mark them count too.
        low, high = ends.min() - error, ends.max() + error
        near[own] = (rising[own] >= low) | (falling[own] <= high)
    return near


class ActiveSet:
    """The points still being worked on, as `state`, within the `whole` problem."""

    def __init__(
        self, matrix: KernelMatrix, whole: State, cache_bytes: float, team: Team
    ) -> None:
        self.matrix, self.whole, self.team = matrix, whole, team
        self.cache = RowCache(matrix, whole.rows, cache_bytes, team)
        self.state = whole
        self.rounds_in_block = np.zeros(whole.rows.size)
        self._points = np.arange(whole.rows.size)
        self._shrunk: list[_Shrunk] = []
        self._next_try = np.inf

    @property
    def is_whole(self) -> bool:
        """Whether no point is set aside."""
        return not self._shrunk

    def intervals(self) -> Array:
        """Return the least bias that each group allows, above the greatest."""
        state = self.state
        parts = map(state.part, state.groups) if state.split else [state]
        return np.array([routines().bias_interval(part) for part in parts]).T

    def shrink(self, intervals: Array) -> None:
        """Set aside the points at a bound that no bias in its interval would move."""
        state, violation = self.state, violation_of(intervals)
        if state.rows.size < _FEW_POINTS or violation > self._next_try:
            return
        if self.cache.keeps_every_row:
            return  # they will update any point for less than unshrinking would cost
        self._next_try = _PROGRESS * violation
        stays = near_bias(state, intervals)
        kept = np.flatnonzero(stays)
        if kept.size > (1 - _WORTHWHILE) * stays.size:
            return
        self._write_back()
        leaving = self._points[~stays]
        self._points, self.state = self._points[kept], self.state.subset(kept)
        self._shrunk.append(_Shrunk(leaving, self._points, self.state.beta.copy()))
        self.rounds_in_block = self.rounds_in_block[kept]
        self.cache.restrict(kept)

    def unshrink(self, tol: float = np.inf) -> None:
        """Bring points back, the latest first, until some violate by ``tol``.

        The latest lie nearest the margin, so a mistake usually comes to light before
        the many distant points have been paid for.
        """
        if self.is_whole:
            return
        self._write_back()
        rows, beta, scores = self.whole.rows, self.whole.beta, self.whole.scores
        while self._shrunk:
            points, movers, old_beta = self._shrunk.pop()
            change = beta[movers] - old_beta
            moved, fresh = np.flatnonzero(change), scores[points]
            self.matrix.add_products(
                rows[movers[moved]], change[moved], rows[points], fresh, self.team
            )
            scores[points] = fresh
            self._points = np.sort(
                np.concatenate([self._points, points]), kind="stable"
            )
            self.state = self.whole.subset(self._points) if self._shrunk else self.whole
            if violation_of(self.intervals()) > tol:
                break
        self.rounds_in_block, self._next_try = np.zeros(self._points.size), np.inf
        self.cache.start_afresh(self.state.rows)

    def values_owed(self) -> int:
        """Return how many kernel values it would take to bring every point back."""
        self._write_back()
        return sum(
            points.size * int(np.count_nonzero(self.whole.beta[movers] != old_beta))
            for points, movers, old_beta in self._shrunk
        )

    def _write_back(self) -> None:
        self.whole.beta[self._points] = self.state.beta
        self.whole.scores[self._points] = self.state.scores
