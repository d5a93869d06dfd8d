"""SMO on one small problem after another, with no return to Python between.

This is Vapnik's chunking. A working set starts small and takes in the worst violators
round by round. Nobody leaves it, so its kernel matrix only gains rows, and a problem
with few support vectors costs few kernel values.
"""

from typing import Any

import numpy as np

from svmlib._compiled.jit import compiled
from svmlib._compiled.layout import WIDTH, Formula, Points, State, initial_state
from svmlib._compiled.native import two_points
from svmlib._compiled.rows import add_rows
from svmlib._compiled.smo import smo
from svmlib._compiled.tiles import fill, weighted_sums
from svmlib._compiled.working_set import bias_interval, take_largest
from svmlib._core.arrays import EPS, Array, Indices

# A round takes in this many points, and half as many again as the set holds.
_NEWCOMERS = 64
# While violators are left outside, a round cuts the violation only to this share.
_ROUND_ACCURACY = 0.1
# Kernel values, or points visited by steps, between two looks at the clock: 50 ms.
_WORK_A_CALL = 20_000_000


@compiled
def solve_pairs(
    formula: Formula,
    points: Points,
    bounds: Array,
    K: Array,
    stacked: State,
    edges: Indices,
    aims: Array,
    max_steps: Indices,
    steps: Indices,
    drift: Array,
    first: int,
) -> int:
    """Improve problem p, which lies from ``edges[p]`` to ``edges[p + 1]``.

    Start with ``first``, and return the next p when it is time to look at the clock.
    ``K`` is room for a working set's matrix; a problem that outgrows it is left
    unfinished. The scores must be zero on entry; ``steps`` and ``drift`` are added to.
    """
    # For a plain 0 or True, numba would compile the callees a second time.
    zero: Any = np.intp(0)
    symmetric: Any = np.bool_(True)
    work = 0
    for p in range(first, len(aims)):
        if work > _WORK_A_CALL:
            return p
        a, z = edges[p], edges[p + 1]
        rows, beta, scores = stacked.rows[a:z], stacked.beta[a:z], stacked.scores[a:z]
        y, lower, upper = stacked.target[a:z], stacked.lower[a:z], stacked.upper[a:z]
        state, n = State(rows, y, lower, upper, beta, scores, 0.0, zero), z - a
        # The working set is ``order[:size]``, and ``members`` has their rows.
        order, members = np.zeros(n, np.intp), np.zeros(n, np.intp)
        places, lines = np.zeros(n, np.intp), np.zeros(n, np.intp)
        moved, change, new = np.zeros(n, np.intp), np.zeros(n), np.zeros(n)
        taken, rising, falling = np.zeros(n), np.zeros(n), np.zeros(n)
        n_moved = size = zero
        for k in range(n):
            order[k], members[k], places[k] = k, rows[k], k
            if beta[k] != 0:  # a warm start is the first move
                moved[n_moved], change[n_moved] = rows[k], beta[k]
                n_moved += 1

        while True:
            # Update the scores: from K inside the set, and from the kernel outside.
            if n_moved:
                new[:] = 0.0
                add_rows(K, lines[:n_moved], change, zero, new[:size])
                outside, movers = members[size:], moved[:n_moved]
                weighted_sums(
                    formula, points, outside, points, movers, change, new[size:]
                )
                for k in range(n):
                    scores[order[k]] += new[k]
                work += n_moved * n
            least, greatest = bias_interval(state)
            if not least - greatest > aims[p] or steps[p] == max_steps[p]:
                break

            # Take in the worst violators from both ends, or all if few are left.
            wanted = min(_NEWCOMERS + size // 2, len(K) - size)
            aim = aims[p]
            if size + wanted >= n:
                taken[:] = 1.0
            else:
                for k in range(n):
                    rising[k] = y[k] - scores[k] if beta[k] < upper[k] else -np.inf
                    falling[k] = scores[k] - y[k] if beta[k] > lower[k] else -np.inf
                found = take_largest(rising, greatest, wanted // 2, taken)
                found += take_largest(falling, -least, wanted - found, taken)
                if wanted < 2:
                    break
                if found == wanted:
                    aim = max(aim, _ROUND_ACCURACY * (least - greatest))
            before = size
            for k in range(before, n):
                if taken[order[k]]:
                    order[size], order[k] = order[k], order[size]
                    members[size], members[k] = members[k], members[size]
                    size += 1
            own, at = members[:size], places[:size]
            fill(formula, points, own[before:], own, K, at, at[before:], symmetric)
            for k in range(size):
                new[k] = beta[order[k]]
                for column in range(size, size + -size % WIDTH):
                    K[k, column] = 0.0

            count = smo(K, order[:size], state, aim, max_steps[p] - steps[p], new)[0]
            steps[p] += count
            work += size * (size - before + count)
            n_moved, largest_score = 0, 0.0
            for k in range(size):
                point = order[k]
                largest_score = max(largest_score, abs(scores[point]))
                if new[k] != beta[point]:
                    moved[n_moved], lines[n_moved] = own[k], k
                    change[n_moved], beta[point] = new[k] - beta[point], new[k]
                    drift[p] += EPS * abs(change[n_moved]) * bounds[own[k]]
                    n_moved += 1
            drift[p] += EPS * largest_score
            if not n_moved:
                break
    return len(aims)


def try_out() -> None:
    """Compile the loop, and raise an error unless it solves a known problem."""
    rows, y = np.arange(2, dtype=np.intp), np.array([-1.0, 1.0])
    points, formula = two_points()
    state = initial_state(rows, y, np.full(2, 9.0), np.zeros(2))
    limits = np.full(1, 1e-3), np.full(1, 10, np.intp)
    counts = np.zeros(1, np.intp), np.zeros(1)
    matrix = formula, points, np.ones(2), np.zeros((2, WIDTH))
    solve_pairs(*matrix, state, 2 * rows, *limits, *counts, 0)
    if not np.allclose(state.beta, 2 * y):
        raise ArithmeticError("the compiled loop gives a wrong answer")
