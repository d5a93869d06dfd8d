"""A question, and the two kinds of problem that it can pose."""

import inspect
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, count, islice
from numbers import Real
from typing import Any, NamedTuple

from svmlib.course.errors import CourseError
from svmlib.course.quiz.draw import Draw, Redraw
from svmlib.course.quiz.figure import Figure
from svmlib.course.quiz.notation import as_markdown, tex

SITE_VARIANTS = 8
MOST_REDRAWS = 5000
MOST_REPEATS = 300  # In a row, before a generator is taken to have no more variants.
LETTERS = "ABCDEFGH"
HOW_TO_ANSWER = (
    "Give a number as a fraction, or as a decimal correct to two places "
    "(to two significant figures if it is smaller than 0.1)."
)


class Option(NamedTuple):
    """An option of a choice, or a wrong value that a numeric question foresees."""

    value: Any
    text: str
    why: str  # Empty for the right option, whose reason is the solution.
    right: bool = False


class _Posed:
    def __init__(
        self,
        text: str,
        solution: str,
        figure: Figure | None,
        given: Mapping[str, Any] | None,
    ) -> None:
        if not isinstance(figure, Figure | None):
            raise TypeError(f"figure must be a Figure, not {type(figure).__name__}")
        self.text = _prose(text, "the text")
        self.solution = _prose(solution, "the solution")
        self.figure = figure
        self.given = dict(given or {})


class Number(_Posed):
    """A problem whose answer is a number.

    `answer` is an int or a Fraction, or a float with its exact form as TeX in `exact`.
    `wrong` pairs the results of likely mistakes with their explanations. `given` holds
    the problem's data, for a test that solves it another way.
    """

    def __init__(
        self,
        text: str,
        *,
        answer: Any,
        solution: str,
        wrong: Iterable[tuple[Any, str]] = (),
        exact: str | None = None,
        tolerance: float | None = None,
        figure: Figure | None = None,
        given: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(text, solution, figure, given)
        self.wrong = _wrong_options(wrong)
        for value in (answer, *(option.value for option in self.wrong)):
            if not (isinstance(value, Real) and math.isfinite(value)):
                raise TypeError(f"an answer must be a finite number, not {value!r}")
        if tolerance is not None and not 0 <= tolerance < math.inf:
            raise ValueError(f"tolerance must be 0 or more, not {tolerance!r}")
        self.answer = answer
        self.exact = exact or tex(answer)
        self.tolerance = _rounding(answer) if tolerance is None else float(tolerance)
        values = sorted([answer, *(option.value for option in self.wrong)])
        if any(b - a <= 2 * self.tolerance for a, b in combinations(values, 2)):
            raise Redraw("two of the right and wrong values are the same")

    @property
    def answer_text(self) -> str:
        """The answer as Markdown: its exact form, then a decimal if that differs."""
        decimal = tex(round(float(self.answer), 3 if abs(self.answer) >= 0.1 else 5))
        if decimal == self.exact:
            return f"${decimal}$"
        sign = "=" if float(decimal) == float(self.answer) else r"\approx"
        return f"${self.exact} {sign} {decimal}$"


class Choice(_Posed):
    """A problem with one right option, and wrong ones paired with their explanations.

    An option is Markdown, a number, a vector or a matrix. They are shuffled, unless
    `sort` asks for their natural order, as the names of points need.
    """

    def __init__(
        self,
        text: str,
        *,
        right: Any,
        wrong: Iterable[tuple[Any, str]],
        solution: str,
        sort: bool = False,
        figure: Figure | None = None,
        given: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(text, solution, figure, given)
        self.answer_text = _prose(as_markdown(right), "the right option")
        self.wrong = _wrong_options(wrong)
        self.options = [Option(right, self.answer_text, "", right=True), *self.wrong]
        self.sort = sort
        if not 2 <= len(self.options) <= len(LETTERS):
            raise ValueError(f"a choice needs from 2 to {len(LETTERS)} options")
        if len({option.text for option in self.options}) < len(self.options):
            raise Redraw("two options are the same")
        if sort:
            self.options.sort(key=lambda option: option.value)

    @property
    def letter(self) -> str:
        """The letter of the right option."""
        return LETTERS[[option.right for option in self.options].index(True)]


Variant = Number | Choice


def content(variant: Variant) -> tuple[str, str, str]:
    """Return what makes two variants the same problem, whatever their wrong options."""
    drawn = repr(variant.figure.marks) if variant.figure else ""
    return variant.text, drawn, variant.answer_text


@dataclass(frozen=True)
class Question:
    """A named source of variants; a concept question has only one."""

    make: Callable[..., Variant]
    lecture: int
    minutes: float
    exam_only: bool = False

    @property
    def name(self) -> str:
        return self.make.__name__

    @cached_property
    def generated(self) -> bool:
        return bool(inspect.signature(self.make).parameters)

    @property
    def place(self) -> str:
        code = self.make.__code__
        return f"{code.co_filename}, line {code.co_firstlineno}"

    def broken(self, cause: str) -> str:
        """Return a message that tells the question's author where to look."""
        return f"the question {self.name} ({self.place}) is broken: {cause}"

    def variant(self, seed: str) -> Variant:
        """Return the variant of this seed, with its options in that seed's order."""
        draw = Draw(f"{self.name}/{seed}")
        try:
            variant = self._pose(draw)
        except Exception as error:  # The question may be anybody's code.
            cause = f"{type(error).__name__}: {error}"
            raise CourseError(self.broken(cause)) from error
        if isinstance(variant, Choice) and not variant.sort:
            variant = copy(variant)  # The function may return one object every time.
            variant.options = draw.sample(variant.options)
        return variant

    def _pose(self, draw: Draw) -> Variant:
        for _ in range(MOST_REDRAWS if self.generated else 1):
            try:
                variant = self.make(draw) if self.generated else self.make()
            except Redraw as redraw:
                reason = str(redraw)
                continue
            if not isinstance(variant, Variant):
                raise TypeError("it must return a Number or a Choice")
            return variant
        raise ValueError(f"every time, {reason}")

    def distinct(self, seed: str, avoid: Iterable[Variant] = ()) -> Iterator[Variant]:
        """Yield variants unlike each other and those to avoid, until they run out."""
        seen = set(map(content, avoid))
        repeats = 0
        for index in count():
            variant = self.variant(f"{seed}/{index}")
            if (key := content(variant)) not in seen:
                seen.add(key)
                repeats = 0
                yield variant
            elif (repeats := repeats + 1) >= (MOST_REPEATS if self.generated else 1):
                return

    @cached_property
    def site_variants(self) -> list[Variant]:
        """All that the site, the slides, the notebooks and the PDF may show."""
        return list(
            islice(self.distinct("site"), 0 if self.exam_only else SITE_VARIANTS)
        )

    def exam_variants(self, seed: str) -> Iterator[Variant]:
        """Yield a generator's variants that are not on the site, each once."""
        return self.distinct(f"exam/{seed}", avoid=self.site_variants)


def question(
    *, lecture: int, minutes: float, exam_only: bool = False
) -> Callable[[Callable[..., Variant]], Question]:
    """Make a question of a function that returns a `Number` or a `Choice`.

    A function that takes a `Draw` is a generator; one that takes nothing is a concept
    question. `minutes` is what a prepared student needs.
    """
    if not isinstance(lecture, int) or lecture < 0:
        raise ValueError(f"lecture must be a lecture's number, not {lecture!r}")
    if not (isinstance(minutes, int | float) and 0 < minutes < math.inf):
        raise ValueError(f"minutes must be a positive number, not {minutes!r}")
    return lambda make: Question(make, lecture, minutes, exam_only)


def _rounding(answer: Any) -> float:
    """Return a little over the error that `HOW_TO_ANSWER` allows."""
    places = max(2, 1 - math.floor(math.log10(abs(answer)))) if answer else 3
    return float(f"5.1e-{places + 1}")


def _wrong_options(pairs: Iterable[tuple[Any, str]]) -> list[Option]:
    options = []
    for pair in pairs:
        if not (isinstance(pair, tuple | list) and len(pair) == 2):
            raise TypeError("wrong must be a list of (option, explanation) pairs")
        text = _prose(as_markdown(pair[0]), "an option")
        options.append(Option(pair[0], text, _prose(pair[1], "an explanation")))
    return options


def _prose(text: str, what: str) -> str:
    """Return the text without the indentation that it has in its source."""
    if not (isinstance(text, str) and text.strip()):
        raise ValueError(f"{what} must be some text, not {text!r}")
    if re.search(r"[\x00-\x09\x0b-\x1f]", text):
        raise ValueError(
            f'{what} holds a control character; TeX needs a raw string, r"..."'
        )
    # Not the least indentation of all lines: a table put into the text has none.
    indent = re.search(r"\n( +)\S", text)
    return (text.replace(f"\n{indent[1]}", "\n") if indent else text).strip()
