"""Exact arithmetic on small vectors, and ways to show it, for the bank's generators."""

from collections.abc import Iterable, Sequence
from typing import Any

from svmlib.course.quiz import Draw, Figure, table, tex

Vector = tuple[Any, ...]


def dot(x: Iterable[Any], z: Iterable[Any]) -> Any:
    return sum(a * b for a, b in zip(x, z, strict=True))


def times(factor: Any, x: Iterable[Any]) -> Vector:
    return tuple(factor * a for a in x)


def combination(factors: Sequence[Any], X: Iterable[Sequence[Any]]) -> Vector:
    """Return the sum of the vectors, each times its factor."""
    return tuple(dot(factors, column) for column in zip(*X, strict=True))


def minus(x: Sequence[Any], z: Sequence[Any]) -> Vector:
    return combination((1, -1), (x, z))


def functional_margins(
    X: Iterable[Sequence[Any]], y: Iterable[int], w: Sequence[Any], b: Any = 0
) -> list[Any]:
    return [label * (dot(w, x) + b) for x, label in zip(X, y, strict=True)]


def sign(draw: Draw) -> int:
    return draw.choice((-1, 1))


def nonzero_point(draw: Draw, size: int, dimension: int = 2) -> Vector:
    """Return a point with no zero coordinate, which would save its solver a step."""
    return tuple(draw.nonzero(-size, size) for _ in range(dimension))


def added(terms: Iterable[Any]) -> str:
    """Return the TeX of a sum that is still to be worked out.

    >>> added([-3, 0, -2, 1])
    '-3 + 0 - 2 + 1'
    """
    first, *rest = terms
    return tex(first) + "".join(f" {'-' if t < 0 else '+'} {tex(abs(t))}" for t in rest)


def worked_dot(w: Sequence[Any], x: Sequence[Any], *constants: Any) -> str:
    """Return the terms of a dot product and any constants, and then their sum.

    >>> worked_dot((1, -2), (3, 4), 6)
    '3 - 8 + 6 = 1'
    """
    terms = [*(a * b for a, b in zip(w, x, strict=True)), *constants]
    return f"{added(terms)} = {tex(sum(terms))}"


def listed(values: Iterable[Any]) -> str:
    """Return Markdown with a formula for each value, so that a line can break.

    >>> listed([1, (0, 2), -3])
    '$1$, $(0, 2)$ and $-3$'
    """
    *rest, last = (f"${tex(value)}$" for value in values)
    return f"{', '.join(rest)} and {last}" if rest else last


def data_table(
    X: Sequence[Any], y: Sequence[int], *columns: tuple[str, Sequence[Any]]
) -> str:
    """Return a table of numbered points and labels; a column is a title and values."""
    labels = [f"${label:+}$" for label in y]
    values = [range(1, len(X) + 1), X, labels, *(column for _, column in columns)]
    titles = ["$i$", "$x_i$", "$y_i$", *(title for title, _ in columns)]
    return table(titles, zip(*values, strict=True))


def scatter(
    X: Sequence[Vector], y: Sequence[int], names: Sequence[str] = (), also: str = ""
) -> Figure:
    """Return a figure of labelled points, with `also` added to its alt text."""
    called = list(names) or [""] * len(X)
    places = [x if len(x) > 1 else x[0] for x in X]
    classes = [
        f"Class {label:+}: "
        + ", ".join(
            f"{name} at {place}" if name else str(place)
            for name, place, own in zip(called, places, y, strict=True)
            if own == label
        )
        for label in (1, -1)
    ]
    limits = [(min(0, *axis) - 1, max(0, *axis) + 1) for axis in zip(*X, strict=True)]
    return Figure(f"{'. '.join(classes)}. {also}", *limits).points(X, y, called)
