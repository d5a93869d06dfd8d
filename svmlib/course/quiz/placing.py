"""A question as a lecture places it: found by name, and worded for a reader."""

import re
from base64 import b64encode
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from svmlib.course.errors import CourseError
from svmlib.course.quiz.figure import Figure
from svmlib.course.quiz.loading import OWN_FOLDER, load_questions
from svmlib.course.quiz.model import LETTERS, Choice, Option, Question, Variant

TITLE = "Check yourself"


class Questions:
    """Those that a course may show. They are read when the first is asked for."""

    def __init__(self, course: Path) -> None:
        self._folder = course / OWN_FOLDER

    @cached_property
    def _all(self) -> dict[str, Question]:
        return load_questions(self._folder)

    def variants(self, name: str) -> list[Variant]:
        """Return the variants that students may see. Only a page goes past one."""
        if name not in self._all:
            near = get_close_matches(name, self._all, n=1)
            raise CourseError(
                f"neither the bank nor {OWN_FOLDER}/ has a question called {name!r}."
                + (f" Did you mean {near[0]}?" if near else "")
            )
        if self._all[name].exam_only:
            raise CourseError(
                f"the question {name} is for exams only, so a lecture cannot show it."
            )
        return self._all[name].site_variants


def lettered(options: list[Option]) -> dict[str, Option]:
    """Return the options by their letters."""
    return dict(zip(LETTERS, options, strict=False))


def mistakes(variant: Variant) -> dict[str, Option]:
    """Return the wrong answers, by what a solution calls them: a letter or a value."""
    if isinstance(variant, Choice):
        return {key: x for key, x in lettered(variant.options).items() if not x.right}
    return {option.text: option for option in variant.wrong}


def written_options(variant: Variant) -> str:
    """Return Markdown for the options, if it has any."""
    options = lettered(variant.options) if isinstance(variant, Choice) else {}
    return "\n\n".join(f"**{key}.** {option.text}" for key, option in options.items())


def written_answer(variant: Variant) -> str:
    """Return Markdown for the answer, its solution, and why the others are wrong."""
    lead = f"{variant.letter}." if isinstance(variant, Choice) else "Answer:"
    others = (f"**Not {key}.** {x.why}" for key, x in mistakes(variant).items())
    return "\n\n".join([f"**{lead}** {variant.answer_text}", variant.solution, *others])


def embedded(figure: Figure) -> tuple[str, int]:
    """Return an address that holds the figure's picture, and its width in pixels."""
    width = re.search(r' width="(\d+)"', figure.svg())
    assert width
    return f"data:image/png;base64,{b64encode(figure.png()).decode()}", int(width[1])
