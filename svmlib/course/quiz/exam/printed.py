"""The papers and their key, as HTML files that need nothing else."""

from functools import cache
from typing import Any

from markupsafe import Markup

from svmlib.course.errors import CourseError
from svmlib.course.quiz.exam.fonts import font_faces
from svmlib.course.quiz.exam.mathml import keep_punctuation, to_mathml
from svmlib.course.quiz.exam.pages import paginate
from svmlib.course.quiz.exam.quiz import Item, Quiz
from svmlib.course.quiz.exam.rendering import render
from svmlib.course.quiz.exam.selection import kind
from svmlib.course.quiz.markup import to_html


def printed_files(quiz: Quiz, command: str) -> dict[str, bytes]:
    """Return the key, which records `command`, each paper, and all of them in one."""
    for item in quiz.items:
        _check_formulas(item)
    shared: dict[str, Any] = {
        "quiz": quiz,
        "font": Markup(font_faces()),
        "prose": _prose,
        "svg": cache(lambda figure: Markup(figure.svg())),
        "pages": paginate(quiz),
    }
    files = {"key.html": render("key.html", command=command, kind=kind, **shared)}
    for paper in quiz.papers:
        files[f"paper-{paper}.html"] = render("papers.html", papers=[paper], **shared)
    files["all-papers.html"] = render("papers.html", papers=quiz.papers, **shared)
    return files


@cache
def _prose(text: str, inline: bool = False) -> Markup:
    return Markup(keep_punctuation(to_html(text, to_mathml, inline=inline)))


def _check_formulas(item: Item) -> None:
    """Typeset ahead of the templates, so that an error can name its question."""
    try:
        for variant in item.variants:
            _prose(variant.text), _prose(variant.solution)
            _prose(variant.answer_text, True)
            for option in variant.wrong:
                _prose(option.text, True), _prose(option.why)
    except ValueError as error:
        raise CourseError(item.question.broken(str(error))) from error
