"""The outer loop: select a block, run SMO in it, update the gradient, shrink."""

import time
from collections.abc import Callable

import numpy as np

from svmlib._compiled import routines
from svmlib._core.arrays import EPS, Array, Indices
from svmlib._core.dual import BoxDual
from svmlib._core.optimality import midpoints
from svmlib.solvers._budget import Budget, Stop
from svmlib.solvers.block._active import ActiveSet, violation_of

Progress = Callable[[int, float], object]

# Under the smallest block, a round's time goes on Python. A row of the largest has
# these bytes; beyond that the steps wait for main memory.
_SMALLEST_BLOCK, _LONGEST_ROW = 128, 4096
# The usual block; only many free points are worth a larger one.
_USUAL_BLOCK = 512
# If under this share of a block moved, its points were too much alike.
_FEW_MOVED = 0.25
# With an eighth of the points, the block's matrix costs less than the update.
_POINTS_A_PLACE = 8
# The points outside will move the optimum anyway, so a block is solved only until
# its violation has fallen to this share.
_BLOCK_ACCURACY = 0.1
# While the unit of the tolerance is only a guess, so is a block of all the points.
_WHOLE_ACCURACY = 1e-3
# Some 20 to 50 ms of steps, after which the clock and Ctrl-C are looked at.
_STEPS_A_ROUND = 30_000
# Scores past this could overflow in the certificate, which squares them.
_HUGE = 1e150

_STALLED = Stop("precision", "stalled at the precision of float64")
_UNBOUNDED = Stop(
    "unbounded", "found a direction in which the dual rises without limit"
)


class Search:
    """Block SMO with its counts, which carry over from one `run` to the next.

    Attributes
    ----------
    steps : int
        Two-variable steps so far.
    drift : float
        An estimate of the rounding that updates have left in any score.
    """

    def __init__(
        self, dual: BoxDual, budget: Budget, progress: Progress | None
    ) -> None:
        self.dual, self.budget, self.progress = dual, budget, progress
        self._target_size = float(
            np.median(np.abs(dual.target[:: 1 + dual.target.size // 64]))
        )
        self.steps, self.drift = 0, 0.0
        self._started, self._values_used = time.monotonic(), 0
        self._n_free, self._resolution = 0, 0.0
        self._may_shrink, self._few_moved = True, False

    def run(self, active: ActiveSet, tol: float) -> Stop | None:
        """Improve ``active.whole`` in place; return what, if anything, stopped it."""
        stopped, self._resolution = None, 0.0
        while not stopped:
            intervals = active.intervals()
            violation, wanted = violation_of(intervals), tol * self.unit(intervals)
            aim = max(wanted, self._resolution)
            if violation <= aim:
                if active.is_whole:
                    return None if violation <= wanted else _STALLED
                active.unshrink(aim)
            elif not (stopped := self.budget.spent(self.steps)):
                if self.progress is not None:
                    self.progress(self.steps, violation)
                if self._may_shrink:
                    active.shrink(intervals)
                stopped = self._round(active, intervals, aim)
                self._unshrink_in_time(active)
        active.unshrink()
        return stopped

    def unit(self, intervals: Array) -> float:
        """Return the unit of the tolerance, as far as these intervals tell it."""
        moves = self.dual.unit_moves
        return self.dual.unit(midpoints(intervals) if moves else intervals[0])

    def _round(self, active: ActiveSet, intervals: Array, aim: float) -> Stop | None:
        state = active.state

        # Select a block. One that holds every active point is solved to the end.
        largest = _LONGEST_ROW // np.dtype(active.matrix.dtype).itemsize
        size = max(largest, active.cache.single_block)
        if state.rows.size > size:
            usual = min(active.whole.rows.size // _POINTS_A_PLACE, _USUAL_BLOCK)
            size = min(max(usual, 2 * self._n_free, _SMALLEST_BLOCK), largest)
            aim = max(aim, _BLOCK_ACCURACY * violation_of(intervals))
        elif self.dual.unit_moves:
            aim = max(aim, _WHOLE_ACCURACY * violation_of(intervals))
        if self._few_moved and state.rows.size > 2 * size:
            # With a smooth kernel the worst violators are neighbours, and a few steps
            # settle them all. Points from everywhere give the round more to do.
            stride = 2 * state.rows.size // size
            spread = np.arange(self.steps % stride, state.rows.size, stride)
            block = np.union1d(_select(active, intervals, size // 2), spread)
        else:
            block = _select(active, intervals, size)

        # Step, many times, within the block.
        most = _STEPS_A_ROUND
        if self.budget.max_iter is not None:
            most = min(most, self.budget.max_iter - self.steps)
        K, beta = active.cache.square(block), state.beta[block]
        steps, bounded = routines().smo(K, block, state, float(aim), int(most), beta)
        bounds = active.matrix.bounds[state.rows[block]]
        with np.errstate(over="ignore", invalid="ignore"):
            largest_term = (np.abs(beta) * bounds).max()
        if not (bounded and largest_term < _HUGE):
            return _UNBOUNDED
        change = beta - state.beta[block]
        moved = np.flatnonzero(change)
        if not moved.size:
            return _STALLED

        # Update the gradient, once, for the multipliers that moved.
        state.beta[block] = beta
        free = state.free()
        if block.size == state.rows.size:
            routines().add_rows(K, moved, change[moved], 0, state.scores)
        else:
            active.cache.add_products(block[moved], change[moved], state.scores, free)

        self.steps += steps
        self._few_moved = moved.size < _FEW_MOVED * block.size
        largest_score = np.abs(state.scores[block]).max()
        self.drift += EPS * float(np.abs(change) @ bounds + largest_score)
        self._values_used += moved.size * state.rows.size
        self._n_free = int(np.count_nonzero(free))
        # The least change that a multiplier can make moves the scores by this much.
        self._resolution = active.matrix.resolution * (
            4 * (self._target_size or largest_score) + largest_term
        )
        return None

    def _unshrink_in_time(self, active: ActiveSet) -> None:
        """Stop shrinking while there is still time to bring all scores up to date."""
        left = self.budget.seconds_left
        if left is not None and not active.is_whole:
            pace = (time.monotonic() - self._started) / max(1, self._values_used)
            if left <= pace * active.values_owed():
                self._may_shrink = False
                active.unshrink()


def _select(active: ActiveSet, intervals: Array, size: int) -> Indices:
    """Return the next block, whose places the groups share equally."""
    state, parts = active.state, []
    share = size if state.rows.size <= size else size // len(state.groups)
    for own, ends in zip(state.groups, intervals.T.tolist(), strict=True):
        block, entered = np.empty(share, np.intp), active.rounds_in_block[own]
        count = routines().select_block(state.part(own), *ends, entered, share, block)
        parts.append(block[:count] + own.start)
    return np.concatenate(parts)
