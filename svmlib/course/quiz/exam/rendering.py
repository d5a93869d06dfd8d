"""Fill the templates of the papers, the key and the exports."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from svmlib.course.quiz.model import HOW_TO_ANSWER, LETTERS, Choice
from svmlib.course.quiz.secrecy import QUIZ_MARK

_TEMPLATES = Environment(
    loader=PackageLoader("svmlib.course.quiz.exam"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.globals.update(
    HOW_TO_ANSWER=HOW_TO_ANSWER, LETTERS=LETTERS, QUIZ_MARK=QUIZ_MARK
)
_TEMPLATES.tests["choice"] = lambda variant: isinstance(variant, Choice)


def render(template: str, **values: Any) -> bytes:
    """Return the filled template, in which all that is not `Markup` is escaped."""
    return _TEMPLATES.get_template(template).render(values).encode()
