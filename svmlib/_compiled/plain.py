"""NumPy's version of the compiled routines that block SMO cannot do without.

The arguments are described with the compiled functions of the same names.
"""

from itertools import cycle

import numpy as np

from svmlib._compiled.layout import WIDTH, State
from svmlib._core.arrays import EPS, Array, Indices, Mask
from svmlib._core.optimality import slopes


@np.errstate(all="ignore")
def smo(
    K: Array, block: Indices, state: State, tol: float, max_steps: int, out: Array
) -> tuple[int, bool]:
    """Take the compiled steps, bit for bit."""
    # The compiled search settles a tie by lane, and argmax by place.
    order = np.argsort(np.arange(block.size) % WIDTH, kind="stable")
    K = K[np.ix_(order, order)]
    chosen = block[order]
    _, target, lower, upper, beta, scores, epsilon, _ = state.subset(chosen)
    g, diagonal = target - scores, K.diagonal()
    first = chosen < state.split
    hidden = [
        slopes(
            np.zeros(g.size), beta, epsilon, own & (beta < upper), own & (beta > lower)
        )
        for own in ([first, ~first] if state.split else [~first])
    ]
    steps = idle = 0
    for hide_rise, hide_fall in cycle(hidden):
        if idle == len(hidden) or steps == max_steps:
            break
        idle += 1
        rising = g + hide_rise
        i = rising.argmax()
        ascents = np.maximum(rising[i] - (g + hide_fall), 0.0)
        if not ascents.max() > tol:
            continue
        floor = EPS * abs(diagonal[i]) + 1e-290
        curvatures = np.maximum(diagonal + diagonal[i] - 2.0 * K[i], floor)
        gains = ascents * ascents / curvatures
        j = gains.argmax()
        if not gains[j] > 0:
            continue
        end_i = 0.0 if beta[i] < 0 else upper[i]
        end_j = 0.0 if beta[j] > 0 else lower[j]
        room_i, room_j = end_i - beta[i], beta[j] - end_j
        if curvatures[j] == floor and room_i == room_j == np.inf:
            return steps, False
        moved = min(room_i, room_j, ascents[j] / curvatures[j])
        new_i = end_i if moved == room_i else min(beta[i] + moved, end_i)
        new_j = end_j if moved == room_j else max(beta[j] - moved, end_j)
        if new_i == beta[i] and new_j == beta[j]:
            continue
        beta[i], beta[j] = new_i, new_j
        for k, new in ((i, new_i), (j, new_j)):
            above = epsilon if new < 0 else -epsilon
            below = -epsilon if new > 0 else epsilon
            hide_rise[k] = above if new < upper[k] else -np.inf
            hide_fall[k] = below if new > lower[k] else np.inf
        g += (K[j] - K[i]) * moved
        steps, idle = steps + 1, 0
    out[order] = beta
    return steps, True


def bias_interval(state: State) -> tuple[float, float]:
    rising, falling = state.slopes()
    return float(rising.max(initial=-np.inf)), float(falling.min(initial=np.inf))


def select_block(
    state: State,
    least: float,
    greatest: float,
    entered: Array,
    size: int,
    block: Indices,
) -> int:
    rising, falling = state.slopes()
    taken = np.full(rising.size, rising.size <= size)

    def take(keys: Array, eligible: Mask, share: int) -> None:
        points = np.flatnonzero(eligible & ~taken)
        count = (size - np.count_nonzero(taken)) // share
        taken[points[np.argsort(-keys[points], kind="stable")[:count]]] = True

    take(-entered, state.free() & (entered > 0), 2)
    take(rising, rising > greatest, 2)
    take(-falling, falling < least, 1)
    take(rising, rising > greatest, 1)
    entered[:] = (entered + 1) * taken
    chosen = np.flatnonzero(taken)
    block[: chosen.size] = chosen
    return chosen.size


def pick(
    source: Array,
    rows: Indices,
    columns: Indices,
    out: Array,
    rows_out: Indices,
    columns_out: Indices,
) -> None:
    out[np.ix_(rows_out, columns_out)] = source[np.ix_(rows, columns)]


def mirror(
    cache: Array, line_of: Indices, known: Indices, missing: Indices, lines: Indices
) -> None:
    cache[np.ix_(lines, known)] = cache[np.ix_(line_of[known], missing)].T


def add_rows(
    cache: Array, lines: Indices, weights: Array, first: int, out: Array
) -> None:
    out += weights @ cache[lines, first : first + out.size]
