"""Paint a figure as a PNG, for the places that refuse SVG."""

import io
import math
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.metadata import distribution
from itertools import pairwise

from PIL import Image, ImageDraw, ImageFont

from svmlib.course.quiz.drawing import (
    DASH,
    FONT_SIZE,
    GAP,
    INK,
    Disc,
    Picture,
    Point,
    Stroke,
    Word,
    between,
)

DENSITY = 2
SCALE = 2 * DENSITY  # Pillow does not smooth edges: paint twice as large, then reduce.


def to_png(picture: Picture) -> bytes:
    """Return the picture on white, with `DENSITY` pixels to each of its own."""
    image = Image.new("RGB", (SCALE * picture.width, SCALE * picture.height), "white")
    pen = ImageDraw.Draw(image, "RGBA")
    for shape in picture.shapes:
        if isinstance(shape, Word):
            place, font = _scaled(shape.centre), _font(shape.bold)
            pen.text(place, shape.text, "black", font, anchor="mm")
        elif isinstance(shape, Disc):
            colour = _colour(shape.colour, 1)
            fill = colour if shape.filled else None
            pen.circle(_scaled(shape.centre), SCALE * shape.radius, fill, colour, SCALE)
        else:
            _paint(pen, shape)
    file = io.BytesIO()
    small = image.reduce(SCALE // DENSITY).quantize(64, Image.Quantize.FASTOCTREE)
    small.save(file, "PNG", dpi=(96 * DENSITY,) * 2)
    return file.getvalue()


def _paint(pen: ImageDraw.ImageDraw, stroke: Stroke) -> None:
    colour = _colour(stroke.colour, stroke.opacity)
    for run in stroke.runs:
        for piece in _dashes(run) if stroke.dashed else [run]:
            corners = list(map(_scaled, piece))
            if stroke.filled:
                pen.polygon(corners, colour)
            else:
                pen.line(corners, colour, round(SCALE * stroke.width), joint="curve")


def _dashes(run: Sequence[Point]) -> Iterator[list[Point]]:
    along = 0.0  # From the start of the last dash to the start of this segment.
    for start, end in pairwise(run):
        length = math.dist(start, end)
        for dash in range(0, math.ceil(along + length), DASH + GAP):
            first, last = max(0, dash - along), min(length, dash + DASH - along)
            if first < last:
                yield [between(start, end, t / length) for t in (first, last)]
        along = (along + length) % (DASH + GAP)


def _scaled(at: Point) -> tuple[int, int]:
    return round(SCALE * at[0]), round(SCALE * at[1])


def _colour(name: str, opacity: float) -> str:
    return f"{'#000000' if name == INK else name}{round(255 * opacity):02x}"


@cache
def _font(bold: bool) -> ImageFont.FreeTypeFont:
    """Return matplotlib's font, which has Greek letters and subscripts."""
    name = f"matplotlib/mpl-data/fonts/ttf/DejaVuSans{'-Bold' * bold}.ttf"
    path = str(distribution("matplotlib").locate_file(name))
    size = 0.92 * SCALE * FONT_SIZE  # It is wider than a browser's sans-serif.
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)
