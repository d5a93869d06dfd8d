"""Each shipped lecture has its questions on its page, and a few on its slides."""

from pathlib import Path

import pytest

from svmlib.course import notebooks
from svmlib.course.folder import lectures, number_in_name
from svmlib.course.outline import read_sections
from svmlib.course.quiz.loading import load_questions
from svmlib.course.slides.script import Pull, read_scripts

LEAST_MINUTES = 2  # To read a question, think, vote and hear the reason.

pytestmark = pytest.mark.parametrize(
    "path", lectures(Path(__file__).parents[1]), ids=lambda path: path.stem
)


def questions_on(path):
    lecture = number_in_name(path.name)
    bank = load_questions().values()
    return sorted(x.name for x in bank if x.lecture == lecture and not x.exam_only)


def test_the_core_has_every_question_once_and_not_all_in_one_place(path):
    placed = [
        (token.info.split()[-1], section)
        for section in read_sections(path)
        for token in section.tokens
        if token.meta.get("kind") == "question"
    ]
    assert sorted(name for name, _ in placed) == questions_on(path)
    assert [name for name, section in placed if section.optional] == []
    assert len({section for _, section in placed}) >= 3


def test_the_deck_has_two_or_three_with_time_for_a_vote(path):
    votes = [
        (piece.label, script)
        for script in read_scripts(notebooks.read(path))
        for row in script.rows
        for column in row
        for piece in column
        if isinstance(piece, Pull) and "question" in piece.options
    ]
    names = {name for name, _ in votes}
    assert len(names) == len(votes) in (2, 3)
    assert names <= set(questions_on(path))
    for name, script in votes:
        assert script.minutes >= LEAST_MINUTES and not script.place.optional, name
