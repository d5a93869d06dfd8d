"""Each lecture's core fits its class and stands alone, and the schedules add up."""

import re
from functools import cache
from pathlib import Path

import pytest

from svmlib.course.folder import lecture_files, number_in_name
from svmlib.course.outline import read_sections
from svmlib.course.schedule import core, read_schedule

ROOT = Path(__file__).parents[1]
LECTURES = lecture_files(ROOT)
MINUTES, WORDS = 75, 2500  # Of one class.
TWO_CLASSES = (6, 13)
UNTIMED = ("Exercises", "Sources")
# The lectures that book/homework.md says each set comes after.
HOMEWORK = {
    "1": {1, 2, 3},
    "2": {4, 5, 6},
    "3": {7, 8},
    "4": {9, 10, 14},
    "5": {11, 15},
    "6": {12, 13},
    "7": {16, 17, 18},
}
# By a plan's number of classes: it teaches every core up to this lecture's.
TAUGHT_IN_FULL = {17: 15, 22: 20}

outline = cache(read_sections)
each_lecture = pytest.mark.parametrize("path", LECTURES, ids=lambda path: path.stem)


def core_text(sections):
    """Yield each run of text in the core, with its section."""
    for section in sections:
        if section.level <= 2:
            is_untimed = section.title in UNTIMED
        if not (section.optional or is_untimed):
            for token in section.tokens:
                for child in token.children or ():
                    yield section, child


def count_words(sections):
    """Count the prose, with statements and proofs, but not formulas or code."""
    texts = [child.content for _, child in core_text(sections) if child.type == "text"]
    return sum(bool(re.search(r"[^\W\d]", word)) for word in " ".join(texts).split())


def core_references(sections):
    for section, child in core_text(sections):
        if child.type == "link_open" and "#" in child.attrs["href"]:
            yield section, child.attrs["href"].partition("#")[2]
        elif child.type == "myst_role":
            yield section, re.sub(r"(?s).*<(.*)>$", r"\1", child.content)


def reliance_on_optional_sections(sections, book):
    """List the core's references to what an optional section states or shows.

    A link to such a section as a whole only says that there is more to read.
    """
    inside = {
        label
        for section in book
        for label, (kind, _) in section.labels.items()
        if section.optional and kind != "section"
    }
    return [
        (s.title, label) for s, label in core_references(sections) if label in inside
    ]


@each_lecture
def test_every_section_has_a_label_and_its_minutes(path):
    parent = None
    for section in outline(path)[1:]:
        if section.level == 2:
            parent = section
            assert section.label, section.title
            assert bool(section.minutes) != (section.title in UNTIMED), section.title
        elif section.minutes:  # Or they would be counted twice.
            assert section.optional and not parent.optional, section.title


@each_lecture
def test_the_core_fits_its_classes(path):
    sections = outline(path)
    classes = 2 if number_in_name(path.name) in TWO_CLASSES else 1
    assert sections[-1].part == classes
    for part in range(1, classes + 1):
        assert sum(section.minutes for section in core(sections, part)) <= MINUTES
    assert count_words(sections) <= WORDS * classes


@each_lecture
def test_the_core_refers_to_nothing_within_an_optional_section(path):
    book = [section for lecture in LECTURES for section in outline(lecture)]
    assert reliance_on_optional_sections(outline(path), book) == []


def test_words_are_counted_and_references_are_caught(tmp_path):
    (path := tmp_path / "trial.md").write_text(
        "# One\n\n:::{prf:proof}\nTwo $x + y$ `code`, {eq}`e`, [three](#more).\n:::\n\n"
        "(more)=\n{.optional}\n## More\n\nUncounted.\n\n$$\nx\n$$ (e)\n\n"
        "## Exercises\n\n### Hard\n\nUncounted, like {eq}`e`.\n"
    )
    sections = read_sections(path)
    assert count_words(sections) == 3
    assert reliance_on_optional_sections(sections, sections) == [("One", "e")]


@pytest.fixture(scope="module", params=[6, 12, 17, 22])
def plan(request):
    classes, _ = read_schedule(ROOT, {"plan": str(request.param)})
    assert len(classes) == request.param
    return classes


def test_each_class_of_a_schedule_is_full_and_ends_on_time(plan):
    minutes = [meeting.minutes for meeting in plan]
    assert min(minutes) >= MINUTES - 10 and max(minutes) <= MINUTES, minutes


def test_a_schedule_teaches_nothing_twice_and_homework_follows_its_lectures(plan):
    met, taught = set(), []
    for meeting in plan:
        taught += [s for portion in meeting.taught for s in portion.sections]
        met |= {
            s for portion in meeting.taught + meeting.read for s in portion.sections
        }
        for path in LECTURES:
            if number_in_name(path.name) in HOMEWORK.get(meeting.homework, ()):
                labels = {section.label for section in met}
                assert {section.label for section in core(outline(path))} <= labels
    assert len(taught) == len(set(taught))
    if last := TAUGHT_IN_FULL.get(len(plan)):
        whole = [path for path in LECTURES if number_in_name(path.name) <= last]
        assert len(taught) == sum(len(core(outline(path))) for path in whole)
