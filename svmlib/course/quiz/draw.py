"""The random numbers of a generated question."""

import random
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


class Redraw(Exception):
    """These numbers make a poor question; the generator is run again."""


class Draw:
    """Random choices that depend on the seed alone, in every version of Python.

    All are made from `random.random`, the one method whose sequence is promised.
    """

    def __init__(self, seed: str) -> None:
        source = random.Random()
        source.seed(seed, version=2)
        self._uniform = source.random

    def integer(self, low: int, high: int) -> int:
        """Return a whole number from `low` to `high`, both included."""
        if high < low:
            raise ValueError(f"there is no whole number from {low} to {high}")
        return low + int(self._uniform() * (high - low + 1))

    def nonzero(self, low: int, high: int) -> int:
        """Return a whole number from `low` to `high`, but not 0."""
        return self.choice(n for n in range(low, high + 1) if n)

    def point(self, low: int, high: int, dimension: int = 2) -> tuple[int, ...]:
        """Return a point whose coordinates are whole numbers from `low` to `high`."""
        return tuple(self.integer(low, high) for _ in range(dimension))

    def choice(self, items: Iterable[T]) -> T:
        """Return one of the items."""
        return self.sample(items, 1)[0]

    def sample(self, items: Iterable[T], count: int | None = None) -> list[T]:
        """Return `count` of the items in random order, or all of them."""
        if isinstance(items, set | frozenset):
            raise TypeError("a set has no fixed order; draw from sorted(...) instead")
        left = list(items)
        count = len(left) if count is None else count
        if count > len(left):
            raise ValueError(f"cannot draw {count} of {len(left)} items")
        return [left.pop(self.integer(0, len(left) - 1)) for _ in range(count)]

    def require(self, condition: object) -> None:
        """Start the question again with other numbers, unless the condition holds."""
        if not condition:
            raise Redraw("draw.require(...) is false")
