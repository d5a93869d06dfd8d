"""Lay a figure's marks out as strokes, discs and words, and write those as SVG.

A quiz has thousands of figures, which would take matplotlib minutes.
The classes differ in shape and fill as well as colour, for print in black and white.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import pairwise
from typing import NamedTuple

Point = tuple[float, float]
INK = "currentColor"
# The book's blue and vermilion; the blue is lighter, to show on a dark page too.
BLUE, VERMILION = "#1F83C4", "#D55E00"
SIDE = 250  # Of the grid, in pixels: with its numbers it fits a phone unscaled.
LEFT, RIGHT, TOP, BOTTOM = 38, 30, 28, 26
FONT_SIZE = 13
DASH, GAP = 6, 4
MOST_CELLS = 16
SHORT_NAME = 2  # Of the horizontal axis; a longer one goes under it.
LEAST_TICK_SPACE = 27


class Mark(NamedTuple):
    kind: str
    points: tuple[Point, ...]
    label: str = ""


class Stroke(NamedTuple):
    runs: Sequence[Sequence[Point]]
    width: float = 1.6
    colour: str = INK
    opacity: float = 1
    dashed: bool = False
    filled: bool = False


class Disc(NamedTuple):
    centre: Point
    radius: float
    colour: str = INK
    filled: bool = True


class Word(NamedTuple):
    centre: Point
    text: str
    bold: bool = False


@dataclass
class Picture:
    """Shapes in pixels, with the origin at the top left."""

    width: int
    height: int
    shapes: list[Stroke | Disc | Word] = field(default_factory=list)


class _Frame:
    """Where the grid lies in the picture."""

    def __init__(self, x: Point, y: Point, equal: bool) -> None:
        self.x, self.y, self.flat = x, y, y[0] == y[1]
        across, up = x[1] - x[0], y[1] - y[0]
        if equal or self.flat:
            self.scale = (SIDE / max(across, up),) * 2
        else:
            self.scale = (SIDE / across, 0.7 * SIDE / up)
        self.right = LEFT + across * self.scale[0]
        self.bottom = TOP + (28 if self.flat else up * self.scale[1])

    def pixel(self, at: Point) -> Point:
        height = 14 if self.flat else (at[1] - self.y[0]) * self.scale[1]
        return LEFT + (at[0] - self.x[0]) * self.scale[0], self.bottom - height

    def clip(self, corners: Sequence[Point]) -> list[list[Point]]:
        """Return the runs of a path that lie on the grid (Liang-Barsky clipping)."""
        runs: list[list[Point]] = []
        for start, end in pairwise(corners):
            enter, leave = 0.0, 1.0
            for a, b, low, high in zip(
                start, end, (LEFT, TOP), (self.right, self.bottom), strict=True
            ):
                if a != b:
                    first, last = sorted(((low - a) / (b - a), (high - a) / (b - a)))
                    enter, leave = max(enter, first), min(leave, last)
                elif not low - 0.01 <= a <= high + 0.01:
                    leave = -1
            if enter < leave:
                if not runs or math.dist(runs[-1][-1], start) > 0.01:
                    runs.append([between(start, end, enter)])
                runs[-1].append(between(start, end, leave))
        return runs


def lay_out(
    marks: Sequence[Mark], x: Point, y: Point, axes: tuple[str, str], equal: bool
) -> Picture:
    """Return the grid with the marks on it, and a key if there are classes."""
    frame = _Frame(x, y, equal)
    picture = Picture(round(frame.right + RIGHT), round(frame.bottom + BOTTOM))
    picture.shapes += _grid(frame, axes)
    picture.height += 18 * (len(axes[0]) > SHORT_NAME)
    labelled = []
    # Points go last, so that no line covers them.
    for mark in sorted(marks, key=lambda mark: len(mark.points) == 1):
        pixels = [frame.pixel(point) for point in mark.points]
        if mark.kind in ("solid", "dashed"):
            runs = frame.clip(pixels)
            picture.shapes.append(Stroke(runs, dashed=mark.kind == "dashed"))
            anchors = _along(max(runs, key=len)) if runs and mark.label else []
        else:
            picture.shapes += _shapes(mark, pixels)
            anchors = pixels[-1:]
        if mark.label and anchors and mark.kind != "text":
            labelled.append((mark.label, anchors))
    for text, anchors in reversed(labelled):
        picture.shapes.append(_clearest_label(text, anchors, picture))
    if any(mark.kind in ("positive", "negative") for mark in marks):
        picture.width = max(picture.width, 230)
        for left, kind, text in ((50, "positive", "+1"), (145, "negative", "−1")):
            picture.shapes += _shapes(Mark(kind, ()), [(left, picture.height + 8)])
            picture.shapes.append(
                Word((left + 38, picture.height + 8), f"class {text}")
            )
        picture.height += 20
    return picture


def _grid(frame: _Frame, axes: tuple[str, str]) -> Iterator[Stroke | Word]:
    rules, zeros = [], []
    for value, numbered in _ticks(frame.x, frame.scale[0]):
        u = frame.pixel((value, 0))[0]
        rules.append([(u, TOP + 8 * frame.flat), (u, frame.bottom - 8 * frame.flat)])
        zeros += rules[-1:] * (value == 0)
        if numbered:
            yield Word((u, frame.bottom + 15 - 6 * frame.flat), _numeral(value))
    for value, numbered in (
        [(0.0, False)] if frame.flat else _ticks(frame.y, frame.scale[1])
    ):
        v = frame.pixel((0, value))[1]
        rules.append([(LEFT, v), (frame.right, v)])
        zeros += rules[-1:] * (value == 0)
        if numbered:
            text = _numeral(value)
            yield Word((LEFT - 8 - _half_width(text), v), text)
    yield Stroke(rules, width=0.7, opacity=0.3)
    yield Stroke(zeros, width=1, opacity=0.55)
    if len(axes[0]) <= SHORT_NAME:
        yield Word((frame.right + 17, frame.bottom - 14 * frame.flat), axes[0])
    else:
        yield Word(((LEFT + frame.right) / 2, frame.bottom + 33), axes[0])
    if not frame.flat:
        yield Word((max(LEFT, 4 + _half_width(axes[1])), TOP - 16), axes[1])


def _ticks(limits: Point, scale: float) -> list[tuple[float, bool]]:
    """Return the values of the grid's lines, and whether each has room for a number."""
    low, high = limits
    power = 10.0 ** math.floor(math.log10((high - low) / MOST_CELLS))
    steps = (
        power * n for n in (1, 2, 5, 10) if (high - low) / (power * n) <= MOST_CELLS
    )
    step = 1 if 3 <= high - low <= MOST_CELLS else next(steps)
    indices = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    room = max(LEAST_TICK_SPACE, *(8 * len(_numeral(i * step)) for i in indices))
    every = next((n for n in (1, 2, 5) if n * step * scale >= room), 10)
    return [(i * step, i % every == 0) for i in indices]


def _shapes(mark: Mark, pixels: list[Point]) -> list[Stroke | Disc | Word]:
    u, v = at = pixels[-1]
    match mark.kind:
        case "positive":
            return [Disc(at, 5.5, BLUE)]
        case "negative":
            corners = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)]
            square = [(u + 4.5 * i, v + 4.5 * j) for i, j in corners]
            return [Stroke([square], 2.2, VERMILION)]
        case "dot":
            return [Disc(at, 3.5)]
        case "ring":
            return [Disc(at, 10, filled=False)]
        case "region":
            return [Stroke([pixels], opacity=0.16, filled=True)]
        case "arrow":
            back = math.atan2(pixels[0][1] - v, pixels[0][0] - u)
            left, right = (_towards(at, back + turn, 9) for turn in (-0.45, 0.45))
            return [Stroke([pixels, [left, at, right]])]
    return [Word(at, mark.label, bold=True)]


def _clearest_label(text: str, anchors: list[Point], picture: Picture) -> Word:
    """Return the label beside one of its anchors, as far as can be from all else."""
    obstacles: list[tuple[Point, Point, float]] = []
    for shape in picture.shapes:
        if not isinstance(shape, Stroke):
            obstacles.append((shape.centre, shape.centre, 7))
        elif shape.opacity == 1:
            obstacles += [(*ends, 0) for run in shape.runs for ends in pairwise(run)]
    spread = max(0, _half_width(text) - 4)

    def clearance(at: Point) -> float:
        u, v = at
        room = min(u - spread, picture.width - u - spread, v, picture.height - v)
        for p in {(u - spread, v), at, (u + spread, v)}:
            room = min(room, *(_distance(p, a, b) - size for a, b, size in obstacles))
        return round(min(room, 8), 3)  # More is no better, so the first choice wins.

    turns = [math.tau * eighth / 8 for eighth in (7, 5, 1, 3, 0, 4, 6, 2)]
    places = [
        (u + (16 + spread) * math.cos(turn), v + 16 * math.sin(turn))
        for u, v in anchors
        for turn in turns
    ]
    return Word(max(places, key=clearance), text, bold=True)


def _along(run: list[Point]) -> list[Point]:
    """Return places on a path for its label, the best first."""
    spots = (share * (len(run) - 1) for share in (0.88, 0.12, 0.7, 0.3))
    return [between(run[int(t)], run[int(t) + 1], t % 1) for t in spots]


def between(start: Point, end: Point, t: float) -> Point:
    return start[0] + t * (end[0] - start[0]), start[1] + t * (end[1] - start[1])


def _towards(start: Point, angle: float, length: float) -> Point:
    return start[0] + length * math.cos(angle), start[1] + length * math.sin(angle)


def _distance(p: Point, a: Point, b: Point) -> float:
    du, dv = b[0] - a[0], b[1] - a[1]
    t = ((p[0] - a[0]) * du + (p[1] - a[1]) * dv) / (du * du + dv * dv or 1)
    return math.dist(p, between(a, b, min(1, max(0, t))))


def _half_width(text: str) -> float:
    return 0.28 * FONT_SIZE * len(text)


def _numeral(value: float) -> str:
    return f"{value:g}".replace("-", "−")


def to_svg(picture: Picture, alt: str) -> str:
    """Return one line of SVG with no ids, so that any number can share a page."""
    width, height = picture.width, picture.height
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'width="{width}" height="{height}" role="img" aria-label="{escape(alt)}" '
        f'fill="{INK}" font-family="sans-serif" font-size="{FONT_SIZE}" '
        f'text-anchor="middle">{"".join(map(_element, picture.shapes))}</svg>'
    )


def _element(shape: Stroke | Disc | Word) -> str:
    if isinstance(shape, Stroke):
        runs = (" ".join(f"{_px(u)},{_px(v)}" for u, v in run) for run in shape.runs)
        paint = f'fill="none" stroke="{shape.colour}" stroke-width="{shape.width}"'
        paint = f'fill="{shape.colour}"' if shape.filled else paint
        paint += f' stroke-dasharray="{DASH} {GAP}"' * shape.dashed
        paint += f' opacity="{shape.opacity}"' * (shape.opacity < 1)
        return f'<path d="{"".join("M" + run for run in runs)}" {paint}/>'
    u, v = shape.centre
    if isinstance(shape, Word):
        weight = ' font-weight="bold"' * shape.bold
        return (
            f'<text x="{_px(u)}" y="{_px(v + 4.5)}"{weight}>{escape(shape.text)}</text>'
        )
    paint = "fill" if shape.filled else 'fill="none" stroke'
    paint += f'="{shape.colour}"'
    return f'<circle cx="{_px(u)}" cy="{_px(v)}" r="{shape.radius}" {paint}/>'


def _px(value: float) -> str:
    # Rounded twice, so that the last bit of a sine cannot decide a tie.
    return f"{round(round(value, 6), 1):g}"
