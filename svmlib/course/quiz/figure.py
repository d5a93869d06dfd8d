"""A question's figure, described as marks on a grid."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self

from svmlib.course.quiz import drawing
from svmlib.course.quiz.drawing import Mark, Point

CURVE_STEPS = 120


class Figure:
    """A grid from `x[0]` to `x[1]` and `y[0]` to `y[1]`, with marks on it.

    `alt` replaces the figure for a reader who cannot see it, so it gives all that the
    question needs. Without `y` it is a number line. Both axes have one scale unless
    `equal` is false. Labels are plain text. Every method returns the figure.
    """

    def __init__(
        self,
        alt: str,
        x: Sequence[Any],
        y: Sequence[Any] | None = None,
        *,
        axes: tuple[str, str] | None = None,
        equal: bool = True,
    ) -> None:
        if not (isinstance(alt, str) and alt.strip()):
            raise ValueError("a figure needs its alt text")
        self.alt = " ".join(alt.split())
        self.x, self.y = _point(x), (0.0, 0.0) if y is None else _point(y)
        if self.x[0] >= self.x[1] or (y is not None and self.y[0] >= self.y[1]):
            raise ValueError("an axis runs from a lower limit to a higher one")
        self.axes = axes or (("x", "") if y is None else ("x₁", "x₂"))
        self.equal = equal
        self.marks: list[Mark] = []

    def points(
        self,
        X: Iterable[Any],
        y: Iterable[int] | None = None,
        labels: Iterable[str] | None = None,
    ) -> Self:
        """Add points: discs for the class +1, squares for -1, dots for 0 or no `y`."""
        places = [self._inside(x) for x in X]
        signs = [0] * len(places) if y is None else y
        names = [""] * len(places) if labels is None else labels
        for place, sign, name in zip(places, signs, names, strict=True):
            if sign not in (1, -1, 0):
                raise ValueError(f"a point's class is 1, -1 or 0, not {sign!r}")
            kind = {1: "positive", -1: "negative", 0: "dot"}[sign]
            self.marks.append(Mark(kind, (place,), str(name)))
        return self

    def rings(self, X: Iterable[Any]) -> Self:
        """Ring these points, as the book rings support vectors."""
        self.marks += [Mark("ring", (self._inside(x),)) for x in X]
        return self

    def line(
        self, w: Sequence[Any], b: Any, label: str = "", *, dashed: bool = False
    ) -> Self:
        """Add the line ``w . x + b = 0``."""
        (u, v), centre = _point(w), (sum(self.x) / 2, sum(self.y) / 2)
        length = math.hypot(u, v)
        back = (u * centre[0] + v * centre[1] + float(b)) / length**2
        foot = (centre[0] - back * u, centre[1] - back * v)
        reach = (self.x[1] - self.x[0] + self.y[1] - self.y[0]) / length
        ends = [(foot[0] - t * v, foot[1] + t * u) for t in (-reach, reach)]
        return self.path(ends, label, dashed=dashed)

    def margins(self, w: Sequence[Any], b: Any) -> Self:
        """Add the line ``w . x + b = 0``, and dash its two margin lines."""
        return self.line(w, b).line(w, b - 1, dashed=True).line(w, b + 1, dashed=True)

    def curve(
        self, function: Callable[[float], Any], label: str = "", *, dashed: bool = False
    ) -> Self:
        """Add the graph of a smooth function; `path` keeps corners sharp."""
        low, high = self.x
        steps = (low + (high - low) * i / CURVE_STEPS for i in range(CURVE_STEPS + 1))
        return self.path([(t, function(t)) for t in steps], label, dashed=dashed)

    def circle(
        self, centre: Any, radius: Any, label: str = "", *, dashed: bool = False
    ) -> Self:
        """Add a circle."""
        (u, v), r = _point(centre), float(radius)
        turns = (math.tau * i / 60 for i in range(61))
        corners = [(u + r * math.cos(t), v + r * math.sin(t)) for t in turns]
        return self.path(corners, label, dashed=dashed)

    def path(
        self, corners: Iterable[Any], label: str = "", *, dashed: bool = False
    ) -> Self:
        """Join the corners by straight lines."""
        kind = "dashed" if dashed else "solid"
        self.marks.append(Mark(kind, tuple(map(_point, corners)), label))
        return self

    def arrow(self, start: Any, end: Any, label: str = "") -> Self:
        """Add an arrow."""
        self.marks.append(
            Mark("arrow", (self._inside(start), self._inside(end)), label)
        )
        return self

    def region(self, corners: Iterable[Any]) -> Self:
        """Shade a polygon."""
        self.marks.append(Mark("region", tuple(map(self._inside, corners))))
        return self

    def label(self, at: Any, text: str) -> Self:
        """Write the text with its centre at a point."""
        self.marks.append(Mark("text", (self._inside(at),), text))
        return self

    @property
    def size(self) -> tuple[int, int]:
        """The width and height of the SVG, in pixels."""
        picture = self._picture()
        return picture.width, picture.height

    def svg(self) -> str:
        """Return the figure as SVG, inked in the colour of the text round it."""
        return drawing.to_svg(self._picture(), self.alt)

    def png(self) -> bytes:
        """Return the figure as a PNG on white, with two pixels to each of the SVG's."""
        from svmlib.course.quiz.raster import to_png

        return to_png(self._picture())

    def _picture(self) -> drawing.Picture:
        return drawing.lay_out(self.marks, self.x, self.y, self.axes, self.equal)

    def _inside(self, at: Any) -> Point:
        u, v = _point(at)
        if not (self.x[0] <= u <= self.x[1] and self.y[0] <= v <= self.y[1]):
            raise ValueError(f"the point ({u:g}, {v:g}) is outside the figure")
        return u, v


def _point(at: Any) -> Point:
    """Return two floats; a lone number lies on the horizontal axis."""
    coordinates = list(at) if isinstance(at, Iterable) else [at]
    u, v = [*coordinates, 0] if len(coordinates) == 1 else coordinates
    return round(float(u), 9) + 0.0, round(float(v), 9) + 0.0
