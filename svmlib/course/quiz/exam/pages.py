"""Share a quiz's questions among pages, alike on every paper.

A browser would break each paper in other places, and leave the foot of a page empty.
With fixed pages a marker finds an answer in the same place every time, and what space
is left becomes room to work. The heights, in millimetres, are estimates for
templates/paper.css; the room to work takes up their error.
"""

import math
import re

from svmlib.course.quiz.exam.quiz import Item, Quiz
from svmlib.course.quiz.model import Choice, Variant

PAGE = 236  # Of US Letter, the shorter sheet, within the margins and the running head.
TITLE = 42
LINE, TABLE_ROW, DISPLAY, HEADING_AND_BOX = 5.8, 7.5, 14, 14
CHARACTERS, CHARACTERS_BY_FIGURE = 102, 56
PIXEL = 0.23
ROOM_A_MINUTE = 10
ASSUMED_PAPERS = 8


def paginate(quiz: Quiz) -> list[list[Item]]:
    """Return the items of each page."""
    pages: list[list[Item]] = [[]]
    used = TITLE + _text_height(quiz.rules, CHARACTERS)
    for item in quiz.items:
        height = _height(item)
        if pages[-1] and used + height > PAGE:
            pages.append([])
            used = 0
        pages[-1].append(item)
        used += height
    return pages


def _height(item: Item) -> float:
    # Not the papers' own variants: one more paper must not move the others' breaks.
    question = item.question
    samples = [question.variant(f"size/{index}") for index in range(ASSUMED_PAPERS)]
    room = ROOM_A_MINUTE * question.minutes * question.generated
    return max(_variant_height(variant, room) for variant in samples)


def _variant_height(variant: Variant, room: float) -> float:
    width = CHARACTERS_BY_FIGURE if variant.figure else CHARACTERS
    height = _text_height(variant.text, width)
    if isinstance(variant, Choice):
        height += sum(
            _text_height(option.text, width - 6) for option in variant.options
        )
    figure = PIXEL * variant.figure.size[1] if variant.figure else 0
    return HEADING_AND_BOX + max(height + room, figure)


def _text_height(text: str, width: int) -> float:
    height = 0.0
    for block in re.split(r"\n\s*\n", text):
        if block.startswith("|"):
            height += TABLE_ROW * block.count("\n") + 4
            continue
        seen = re.sub(r"[${}^_*]", "", re.sub(r"\\[a-zA-Z]+", "x", block))
        lines = math.ceil(len(seen) / width) + block.count(r"\\") + block.count("\n- ")
        height += LINE * lines + 1.5 + (DISPLAY - LINE) * block.count("$$") / 2
    return height
