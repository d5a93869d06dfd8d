"""Reading a schedule, on lectures whose minutes are known."""

import pytest
import yaml

from svmlib.course.errors import CourseError
from svmlib.course.outline import read_sections
from svmlib.course.schedule import read_schedule
from svmlib.course.site.timetable import in_order

LECTURE = """# Title

```python
## Not a heading
```

(a)=
{minutes=10}
## First

(aside)=
{.optional minutes=40}
### Aside

#### Within the aside

(b)=
{minutes=20}
## Second

(c)=
{.second-class minutes=30}
## Third

(exercises)=
## Exercises
"""


@pytest.fixture
def course(tmp_path):
    (tmp_path / "lectures").mkdir()
    (tmp_path / "lectures/06_long.md").write_text(LECTURE)
    (tmp_path / "lectures/07_short.md").write_text("# Short\n\n{minutes=7}\n## One\n")
    (tmp_path / "book/schedules").mkdir(parents=True)
    (tmp_path / "book/schedules/2.yml").write_text("classes: [teach: 6a, teach: 6b]")
    (tmp_path / "book/_toc.yml").write_text("- file: lectures/07_short\n")
    return tmp_path


def read(course, text):
    return read_schedule(course, yaml.load(text, yaml.BaseLoader))


def test_a_number_stays_with_the_listed_lecture_when_a_namesake_arrives(course):
    (course / "lectures/07_new.md").write_text("# New\n\n{minutes=60}\n## One\n")
    classes, _ = read(course, "classes: [teach: 7, teach: 07_new]")
    assert [meeting.minutes for meeting in classes] == [12, 65]


def test_sections_are_read_from_the_source(course):
    sections = read_sections(course / "lectures/06_long.md")
    assert [(s.label, s.minutes, s.optional, s.part) for s in sections] == [
        ("", 5, False, 1),
        ("a", 10, False, 1),
        ("aside", 40, True, 1),
        ("", 0, True, 1),
        ("b", 20, False, 1),
        ("c", 30, False, 2),
        ("exercises", 0, False, 2),
    ]


def test_minutes_must_be_a_number(course):
    (path := course / "lectures/08_bad.md").write_text("# A\n\n{minutes=ten}\n## B\n")
    with pytest.raises(CourseError, match=r"08_bad\.md: the minutes of 'B'"):
        read_sections(path)


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("plan: 2", [35, 30]),
        ("classes: [teach: [6, 07_short]]", [77]),
        ("classes: [teach: [6a, a, aside]]", [75]),
        ("classes: [teach: b, teach: [a, c], title: Exam]", [25, 40, 0]),
    ],
)
def test_the_minutes_add_up_with_each_opening_once(course, text, minutes):
    assert [meeting.minutes for meeting in read(course, text)[0]] == minutes


def test_reading_is_what_no_class_teaches(course):
    (first, _), _ = read(course, "classes: [{teach: a, read: 6}, teach: c]")
    assert [section.label for section in first.read[0].sections] == ["b"]


def test_deadlines_stand_among_the_classes_by_date(course):
    text = """{plan: 2, dates: [2027-01-12, 2027-01-19], deadlines: [
        {date: 2027-02-01, title: Exam}, {date: 2027-01-12 17:00, homework: 1}]}"""
    rows = in_order(*read(course, text))
    assert [f"{row.date:%d %H}" for row in rows] == ["12 00", "12 17", "19 00", "01 00"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("plan: 3", "book/schedules has 2"),
        ("plan: ../course", "book/schedules has 2"),
        ("{plan: 2, classes: [teach: 6]}", "both a plan and classes"),
        ("{plan: 2, dates: [2027-01-12]}", "1 dates for 2 classes"),
        ("{plan: 2, dates: [2027-01-12, 2026-01-19]}", "dated before"),
        ("classes: [date: 2027-02-30]", "class 1 .* not '2027-02-30'"),
        ("classes: [teach: 6, teach: 9]", "class 2 .* names '9'"),
        ("classes: [teach: 7b]", "takes one class"),
        ("classes: [taech: 7]", "cannot have 'taech'"),
        ("deadlines: [homework: 1]", "needs a date"),
        ("deadlines: [date: 2027-01-12]", "needs a title"),
    ],
)
def test_a_mistake_is_named(course, text, cause):
    with pytest.raises(CourseError, match=cause):
        read(course, text)
