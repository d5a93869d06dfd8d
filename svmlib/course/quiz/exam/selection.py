"""Choose the questions of a quiz."""

from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches

from svmlib.course.errors import CourseError
from svmlib.course.quiz.draw import Draw
from svmlib.course.quiz.model import Question

USUAL_MINUTES = 30


def on_lectures(
    bank: Mapping[str, Question], lectures: Collection[int]
) -> list[Question]:
    """Return the questions on these lectures, each of which must have some."""
    known = {question.lecture for question in bank.values()}
    if unknown := set(lectures) - known:
        raise CourseError(
            f"there are no questions on {name_lectures(unknown)}; "
            f"the bank covers {name_lectures(known)}."
        )
    return [question for question in bank.values() if question.lecture in lectures]


def select(
    offered: list[Question],
    seed: str,
    *,
    minutes: int | None = None,
    include: Collection[str] = (),
    exclude: Collection[str] = (),
    unseen: bool = False,
) -> list[Question]:
    """Fill the minutes evenly from the lectures, with two generators to each concept.

    A question's rank depends on the seed and its name alone, so that leaving one out
    changes few of the others.
    """
    _check_names(offered, include, exclude)
    chosen = [q for q in offered if q.name in include]
    left = [
        q
        for q in offered
        if q.name not in {*include, *exclude} and not (unseen and is_public(q))
    ]
    budget = _budget(minutes, chosen, left)

    def priority(q: Question) -> tuple[int, ...]:
        concept_is_due = 3 * sum(not c.generated for c in chosen) < len(chosen) - 1
        siblings = [c for c in chosen if c.lecture == q.lecture]
        return (
            len(siblings),
            not q.exam_only,
            q.generated == concept_is_due,
            sum(c.generated == q.generated for c in siblings),
            Draw(f"{seed}/{q.name}").integer(0, 2**32),
        )

    while fitting := [q for q in left if total_minutes([*chosen, q]) <= budget]:
        chosen.append(min(fitting, key=priority))
        left.remove(chosen[-1])
    return sorted(chosen, key=lambda q: (q.lecture, q.generated, q.name))


def _check_names(
    offered: list[Question], include: Collection[str], exclude: Collection[str]
) -> None:
    names = [question.name for question in offered]
    for name in (*include, *exclude):
        if name not in names:
            near = get_close_matches(name, names, n=1)
            hint = f"Is it {near[0]}?" if near else "--list names those that there are."
            raise CourseError(f"these lectures have no question {name!r}. {hint}")
        if name in include and name in exclude:
            raise CourseError(f"{name} is both included and excluded.")


def _budget(
    minutes: int | None, included: list[Question], left: list[Question]
) -> float:
    least, most = total_minutes(included), total_minutes(included + left)
    if not most:
        raise CourseError("every question on these lectures is left out.")
    budget = minutes or max(least, min(USUAL_MINUTES, most))
    if budget > most:
        raise CourseError(
            f"the bank has only {most:g} minutes of such questions "
            f"({len(included + left)} of them), and you asked for {minutes}. "
            "Ask for fewer minutes or more lectures, or add questions of your own."
        )
    if budget < least:
        raise CourseError(
            f"the included questions take {least:g} minutes, more than {minutes}."
        )
    if budget < (shortest := min(q.minutes for q in included + left)):
        raise CourseError(f"the shortest question takes {shortest:g} minutes.")
    return budget


def total_minutes(questions: Iterable[Question]) -> float:
    """Return the time that the questions take."""
    return round(sum(question.minutes for question in questions), 6)


def is_public(question: Question) -> bool:
    """Say whether a student can have seen this very question, with its answer."""
    return not question.generated and not question.exam_only


def kind(question: Question) -> str:
    """Return what an instructor needs to know of a question's secrecy."""
    if is_public(question):
        return "concept, public"
    name = "generated" if question.generated else "concept"
    return name + ", exams only" * question.exam_only


def name_lectures(numbers: Iterable[int]) -> str:
    """Return the lectures in words.

    >>> name_lectures([9, 1, 2, 3]), name_lectures([4])
    ('lectures 1-3, 9', 'lecture 4')
    """
    known = set(numbers)
    firsts = sorted(n for n in known if n - 1 not in known)
    lasts = sorted(n for n in known if n + 1 not in known)
    runs = (
        f"{a}" if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True)
    )
    return f"lecture{'s' * (len(known) > 1)} {', '.join(runs)}"
