"""The choice of the next block, among points that share an equality."""

import numpy as np

from svmlib._compiled.jit import compiled, inlined
from svmlib._compiled.layout import State
from svmlib._core.arrays import Array, Indices


@inlined
def slope_above(g: float, beta: float, upper: float, epsilon: float) -> float:
    """Return the dual's slope as beta rises, or minus infinity if it cannot."""
    return g + (epsilon if beta < 0 else -epsilon) if beta < upper else -np.inf


@inlined
def slope_below(g: float, beta: float, lower: float, epsilon: float) -> float:
    """Return the dual's slope just below beta, or infinity if it cannot fall."""
    return g + (-epsilon if beta > 0 else epsilon) if beta > lower else np.inf


@compiled
def bias_interval(state: State) -> tuple[float, float]:
    """Return the least and greatest b allowed; they cross unless beta is optimal."""
    _, target, lower, upper, beta, scores, epsilon, _ = state
    least, greatest = -np.inf, np.inf
    for k in range(len(target)):
        g = target[k] - scores[k]
        rising = slope_above(g, beta[k], upper[k], epsilon)
        falling = slope_below(g, beta[k], lower[k], epsilon)
        least = rising if rising > least else least
        greatest = falling if falling < greatest else greatest
    return least, greatest


@compiled
def take_largest(keys: Array, floor: float, count: int, taken: Array) -> int:
    """Mark the ``count`` largest keys above ``floor`` that are not yet taken."""
    # A heap whose root is the least key kept; most keys fail against it at once.
    heap, owners = np.zeros(count) + floor, np.zeros(count)
    for k in range(len(keys) if count else 0):
        if keys[k] > heap[0] and not taken[k]:
            parent, child = 0, 1
            while child < count:
                child += child + 1 < count and heap[child + 1] < heap[child]
                if heap[child] >= keys[k]:
                    break
                heap[parent], owners[parent] = heap[child], owners[child]
                parent, child = child, 2 * child + 1
            heap[parent], owners[parent] = keys[k], k
    found = 0
    for n in range(count):
        if heap[n] > floor:
            taken[int(owners[n])] = 1
            found += 1
    return found


@compiled
def select_block(
    state: State,
    least: float,
    greatest: float,
    entered: Array,
    size: int,
    block: Indices,
) -> int:
    """Write at most ``size`` points to ``block``, in order, and return how many.

    Up to half are free points of the last block, the newest first: without them,
    each block would undo part of the one before. The rest are the worst violators
    from both ends. ``entered`` counts the rounds that each point has been in the
    block, and is brought up to date.
    """
    _, target, lower, upper, beta, scores, epsilon, _ = state
    n = len(target)
    taken, recent = np.zeros(n), np.zeros(n)
    rising, falling = np.zeros(n), np.zeros(n)
    for k in range(n):
        free = (beta[k] < upper[k]) & (beta[k] > lower[k]) & (beta[k] != 0)
        recent[k] = -entered[k] if free & (entered[k] > 0) else -np.inf
        g = target[k] - scores[k]
        rising[k] = slope_above(g, beta[k], upper[k], epsilon)
        falling[k] = -slope_below(g, beta[k], lower[k], epsilon)
    if n > size:
        count = take_largest(recent, -np.inf, size // 2, taken)
        count += take_largest(rising, greatest, (size - count) // 2, taken)
        count += take_largest(falling, -least, size - count, taken)
        take_largest(rising, greatest, size - count, taken)
    count = 0
    for k in range(n):
        if taken[k] or n <= size:
            block[count] = k
            count += 1
        entered[k] = (entered[k] + 1) * taken[k]
    return count
