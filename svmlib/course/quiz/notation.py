"""Write a question's numbers as TeX."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from numbers import Integral, Real
from typing import Any


def tex(value: Any, *, brackets: bool = False) -> str:
    r"""Return a number, a vector or a matrix as TeX; a string is TeX already.

    With `brackets` a negative number is put in them, as a factor needs.

    >>> print(tex((Fraction(-1, 2), 3, 0.25)), tex(-2, brackets=True))
    (-\tfrac{1}{2}, 3, 0.25) (-2)
    >>> print(tex([[1, 0], [0, 1]]))
    \begin{pmatrix} 1 & 0 \\ 0 & 1 \end{pmatrix}
    """
    if isinstance(value, str):
        return value
    if isinstance(value, Real):
        size = _magnitude(value)
        if not value < 0 or size == "0":
            return size
        return f"(-{size})" if brackets else f"-{size}"
    entries = list(value)
    if all(isinstance(entry, Real | str) for entry in entries):
        return f"({', '.join(map(tex, entries))})"
    rows = r" \\ ".join(" & ".join(map(tex, row)) for row in entries)
    return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"


def _magnitude(value: Any) -> str:
    size = abs(value)
    if isinstance(size, Fraction) and size.denominator > 1:
        return rf"\tfrac{{{size.numerator}}}{{{size.denominator}}}"
    if isinstance(size, Integral | Fraction):
        return str(int(size))
    if size == float("inf"):
        return r"\infty"
    return f"{size:.6f}".rstrip("0").rstrip(".")


def linear(
    coefficients: Sequence[Any], constant: Any = 0, symbols: str | Sequence[str] = "x"
) -> str:
    """Return a sum of terms as TeX, with no ``1 x``, ``0 x`` or ``+ -``.

    `symbols` is one symbol to be numbered, or a list with one for each coefficient.

    >>> linear((1, -2), 3), linear((0, -1), symbols=["u", "v"])
    ('x_{1} - 2 x_{2} + 3', '-v')
    """
    if isinstance(symbols, str):
        symbols = [f"{symbols}_{{{i + 1}}}" for i in range(len(coefficients))]
    written = ""
    for factor, symbol in [*zip(coefficients, symbols, strict=True), (constant, "")]:
        if factor:
            size = "" if abs(factor) == 1 and symbol else _magnitude(factor)
            minus, plus = (" - ", " + ") if written else ("-", "")
            written += (minus if factor < 0 else plus) + f"{size} {symbol}".strip()
    return written or "0"


def as_markdown(value: Any) -> str:
    """Return a string as it is, and anything else as a formula."""
    return value if isinstance(value, str) else f"${tex(value)}$"


def table(header: Iterable[Any], rows: Iterable[Iterable[Any]]) -> str:
    """Return a Markdown table; a cell is Markdown, a number or a vector.

    >>> print(table(["$i$", "$x_i$"], [[1, (0, 2)]]).strip())
    | $i$ | $x_i$ |
    | :-: | :-: |
    | $1$ | $(0, 2)$ |
    """
    titles = list(header)
    lines = (
        "| " + " | ".join(map(_cell, row)) + " |\n"
        for row in [titles, [":-:"] * len(titles), *rows]
    )
    return "\n\n" + "".join(lines) + "\n"


def _cell(value: Any) -> str:
    # A bar would end the cell, in a formula too.
    return as_markdown(value).replace(r"\|", r"\Vert{}").replace("|", r"\vert{}")
