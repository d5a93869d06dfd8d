"""Every question of the bank is right, fair, and small enough for a pencil."""

import re
from collections import Counter
from fractions import Fraction
from functools import cache
from importlib import import_module
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import binom

from svmlib.course.cli import build_parser
from svmlib.course.folder import lectures, number_in_name
from svmlib.course.quiz import Choice, Number
from svmlib.course.quiz.exam.mathml import to_mathml
from svmlib.course.quiz.exam.selection import on_lectures, select
from svmlib.course.quiz.loading import load_questions
from svmlib.course.quiz.markup import to_html
from svmlib.course.quiz.model import SITE_VARIANTS

ROOT = Path(__file__).parents[2]
VARIANTS = 200
LARGEST = 1000  # A module of second routes may raise it: LARGEST = {name: limit}.
QUESTIONS = list(load_questions().values())
GENERATORS = [q for q in QUESTIONS if q.generated]
CONCEPTS = [q for q in QUESTIONS if not q.generated]


def each(questions):
    ids = [f"lecture{q.lecture:02}-{q.name}" for q in questions]
    return pytest.mark.parametrize("question", questions, ids=ids)


def routes(question):
    return import_module(f"second_routes.lecture{question.lecture:02}")


def texts(variant):
    wrong = [text for option in variant.wrong for text in (option.text, option.why)]
    return [variant.text, variant.solution, variant.answer_text, *wrong]


def same(value, found):
    if isinstance(value, str) or isinstance(found, str):
        return value == found
    value, found = np.asarray(value, float), np.asarray(found, float)
    return value.shape == found.shape and np.allclose(value, found, 1e-5, 1e-5)


def check_answer(variant, found):
    if isinstance(variant, Number):
        assert same(variant.answer, found), (variant.answer, found, variant.given)
        return
    holds = found if callable(found) else lambda value: same(value, found)
    verdicts = [bool(holds(option.value)) for option in variant.options]
    assert verdicts == [option.right for option in variant.options], variant.given


def check_size(variant, largest):
    shown = " ".join([variant.text, variant.solution, variant.answer_text])
    assert max(map(int, re.findall(r"(?<![\d.])\d+", shown)), default=0) <= largest, (
        shown
    )
    assert not re.search(r"\.\d{6}", shown), shown
    if isinstance(variant, Number) and isinstance(variant.answer, Fraction):
        assert variant.answer.denominator <= largest / 10, shown


@cache
def visible_length(text):
    """Roughly the characters that a reader sees: a TeX command is one."""
    return len(re.sub(r"[${}^_*]", "", re.sub(r"\\[a-zA-Z]+", "x", text)))


def stands_out(variant, extreme):
    """Say whether the right option alone is the longest (max) or shortest (min)."""
    lengths = [visible_length(option.text) for option in variant.options]
    right = visible_length(variant.answer_text)
    return right == extreme(lengths) and lengths.count(right) == 1


def check_no_give_away(variants):
    options = len(variants[0].options)
    assert {len(variant.options) for variant in variants} == {options}
    most = (1 / options + 0.25) * len(variants)
    assert max(Counter(v.letter for v in variants).values()) <= most, "by position"
    assert max(Counter(v.answer_text for v in variants).values()) <= most, "by habit"
    for extreme in (max, min):
        assert sum(stands_out(v, extreme) for v in variants) <= most, "by length"


@each(GENERATORS)
def test_a_generator_agrees_with_its_second_route(question):
    module = routes(question)
    route = getattr(module, question.name)
    largest = getattr(module, "LARGEST", {}).get(question.name, LARGEST)
    exam = list(islice(question.exam_variants("test"), VARIANTS - SITE_VARIANTS))
    variants = question.site_variants + exam
    assert len(variants) == VARIANTS, "too few distinct variants"
    for variant in variants:
        check_answer(variant, route(**variant.given))
        check_size(variant, largest)
    assert len({type(variant) for variant in variants}) == 1
    if isinstance(variants[0], Choice):
        check_no_give_away(variants)
    else:
        answers = Counter(variant.answer for variant in variants)
        assert max(answers.values()) <= 0.4 * VARIANTS, "one answer is often right"
        assert len(answers) >= 4, "fewer answers than a choice has options"


@each(QUESTIONS)
def test_a_question_is_well_written(question):
    assert question.make.__module__.endswith(f"lecture{question.lecture:02}")
    assert not question.exam_only, "the bank is public"
    for variant in question.site_variants:
        assert len({option.why for option in variant.wrong}) == len(variant.wrong)
        for text in texts(variant):
            prose = to_html(text, lambda tex, display: "")
            assert not re.search(r"[$\\]|<pre>|\{\w+\}", prose), text
            assert to_html(text, to_mathml)  # It refuses TeX that a paper cannot show.
            assert not re.search(r"Fraction\(|np\.|\+ *-|- +-", text), text
        if variant.figure:
            assert len(variant.figure.svg()) < 12_000


@each(CONCEPTS)
def test_a_concept_question_has_options_of_like_length(question):
    (variant,) = question.site_variants
    assert len(variant.options) >= 3
    longest_wrong = max(visible_length(option.text) for option in variant.wrong)
    assert visible_length(variant.answer_text) <= 1.2 * longest_wrong + 3


@pytest.mark.parametrize("habit", ["longest", "shortest", *"ABCD"])
def test_no_habit_beats_guessing_on_the_concept_questions(habit):
    variants = [question.site_variants[0] for question in CONCEPTS]
    extreme = {"longest": max, "shortest": min}.get(habit)
    wins = [
        question.name
        for question, v in zip(CONCEPTS, variants, strict=True)
        if (stands_out(v, extreme) if extreme else v.letter == habit)
    ]
    chance = np.mean([1 / len(variant.options) for variant in variants])
    assert len(wins) <= binom.ppf(0.99, len(variants), chance), wins


@pytest.mark.parametrize("path", lectures(ROOT), ids=lambda path: path.stem)
def test_a_lecture_has_five_questions_and_half_are_generators(path):
    own = [q for q in QUESTIONS if q.lecture == number_in_name(path.name)]
    assert len(own) >= 5
    assert 2 * sum(question.generated for question in own) >= len(own)


def test_the_bank_can_fill_each_quiz_of_the_teaching_plan():
    manual = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    plan = re.findall(r"(?m)^\| \d \| `([\d,-]+)` \| (\d+) \|", manual)
    assert len(plan) == 7
    for named, minutes in plan:
        numbers = build_parser().parse_args(["quiz", "--lectures", named]).lectures
        offered = on_lectures(load_questions(), numbers)
        chosen = select(offered, "seed", minutes=int(minutes), unseen=True)
        assert {question.lecture for question in chosen} == set(numbers)


def test_the_checks_can_fail():
    posed = {"text": "Which?", "solution": "That."}
    choice = Choice(right=10, wrong=[(2, "No."), (3, "Nor.")], **posed)
    for variant, found in [
        (Number(answer=1, **posed), 1.001),
        (choice, 2),
        (choice, lambda value: value > 2),
    ]:
        with pytest.raises(AssertionError):
            check_answer(variant, found)
    with pytest.raises(AssertionError):
        check_size(Number(answer=Fraction(1, 101), **posed), LARGEST)
    with pytest.raises(AssertionError):
        check_no_give_away([choice] * 10)
