"""A quiz: the same questions on every paper, each paper with variants of its own."""

import hashlib
import math
from dataclasses import dataclass
from itertools import islice

from svmlib.course.errors import CourseError
from svmlib.course.quiz.exam.selection import name_lectures, total_minutes
from svmlib.course.quiz.model import Question, Variant, content

# A platform deals variants at random, so more would add bulk and little else.
ONLINE_VARIANTS = 30


@dataclass(frozen=True)
class Item:
    """A question's place in the quiz, with its variant for each paper."""

    number: int
    question: Question
    variants: list[Variant]

    @property
    def marks(self) -> int:
        return math.ceil(self.question.minutes)

    @property
    def online(self) -> list[Variant]:
        return self.variants[: ONLINE_VARIANTS if self.question.generated else 1]


@dataclass(frozen=True)
class Quiz:
    """`code` is on the papers and the key, to show that they belong together."""

    title: str
    course: str
    rules: str
    minutes: int
    code: str
    items: list[Item]

    @property
    def papers(self) -> range:
        return range(1, len(self.items[0].variants) + 1)

    @property
    def marks(self) -> int:
        return sum(item.marks for item in self.items)


def deal(
    questions: list[Question],
    papers: int,
    seed: str,
    *,
    title: str = "",
    course: str = "",
    rules: str = "",
    minutes: int | None = None,
) -> Quiz:
    """Return the quiz. Asking for more papers leaves the earlier ones as they were."""
    lectures = name_lectures(question.lecture for question in questions)
    # With one phrase for the term, a midterm still does not repeat a weekly quiz.
    items = [
        Item(number, question, _variants(question, papers, f"{seed}/{lectures}"))
        for number, question in enumerate(questions, start=1)
    ]
    first_paper = repr([seed, *(content(item.variants[0]) for item in items)])
    return Quiz(
        title=title or f"Quiz on {lectures.replace('-', '–')}",
        course=course,
        rules=rules or "You need no calculator.",
        minutes=minutes or math.ceil(total_minutes(questions)),
        code=hashlib.sha256(first_paper.encode()).hexdigest()[:6].upper(),
        items=items,
    )


def _variants(question: Question, papers: int, seed: str) -> list[Variant]:
    if not question.generated:
        return [question.variant(f"exam/{seed}/{paper}") for paper in range(papers)]
    variants = list(islice(question.exam_variants(seed), papers))
    if len(variants) < papers:
        raise CourseError(
            f"{question.name} ({question.place}) has only {len(variants)} variants "
            f"besides the site's {len(question.site_variants)}, too few for {papers} "
            f"papers. Lower --variants, or add --exclude {question.name}."
        )
    return variants
