"""The schedule in ``book/course.yml``: classes, with their minutes, and deadlines."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from svmlib.course.errors import CourseError
from svmlib.course.folder import lecture_files, listed_lectures, number_in_name
from svmlib.course.outline import Section, read_sections
from svmlib.course.settings import SETTINGS, mapping, read_yaml, sequence, text

PLANS = Path("book", "schedules")


@dataclass
class Portion:
    """Some of one lecture's sections."""

    lecture: Path
    outline: list[Section]  # All of them; the first is the opening.
    sections: list[Section] = field(default_factory=list)
    is_rest: bool = False  # Of a core whose other sections are taught.


@dataclass
class Class:
    """One meeting."""

    title: str
    date: datetime | None
    taught: list[Portion]
    read: list[Portion]
    homework: str  # The number of the set that is given out.

    @property
    def minutes(self) -> int:
        """The sum of what its sections state."""
        return sum(s.minutes for portion in self.taught for s in portion.sections)


@dataclass
class Deadline:
    """Something that is due: a homework set, or whatever the title says."""

    title: str
    date: datetime
    homework: str


def core(outline: list[Section], part: int | None = None) -> list[Section]:
    """Return the opening and the timed core sections, of one class or of all."""
    return [
        section
        for section in outline
        if section.minutes and not section.optional and part in (None, section.part)
    ]


def read_schedule(course: Path, written: object) -> tuple[list[Class], list[Deadline]]:
    """Return the classes and deadlines that the setting `schedule` describes."""
    where = f"schedule in {SETTINGS.as_posix()}"
    given = mapping(written, where, ("plan", "classes", "dates", "deadlines"))
    classes = _classes(course, given, where)
    dates = [_date(date, where) for date in sequence(given.get("dates"), where)]
    if dates and len(dates) != len(classes):
        raise CourseError(f"{where} has {len(dates)} dates for {len(classes)} classes.")
    for meeting, date in zip(classes, dates, strict=False):
        meeting.date = date
    dated = [meeting.date for meeting in classes if meeting.date]
    if dated != sorted(dated):
        raise CourseError(f"{where} has a class dated before the one above it.")
    entries = sequence(given.get("deadlines"), f"deadlines of {where}")
    return classes, [_deadline(entry, f"a deadline of {where}") for entry in entries]


def _classes(course: Path, given: dict[str, Any], where: str) -> list[Class]:
    entries = given.get("classes")
    if plan := text(given.get("plan"), f"plan of {where}"):
        if entries:
            raise CourseError(f"{where} has both a plan and classes; remove one.")
        plans = sorted(path.stem for path in (course / PLANS).glob("*.yml"))
        if plan not in plans:
            raise CourseError(
                f"{where} names the plan {plan!r}, but {PLANS.as_posix()} has "
                f"{', '.join(plans) or 'none'}."
            )
        where = (PLANS / f"{plan}.yml").as_posix()
        whole = mapping(read_yaml(course, Path(where)), where, ("classes",))
        entries = whole.get("classes")
    lectures = _Lectures(course)
    classes = [
        _class(entry, lectures, f"class {number} of {where}")
        for number, entry in enumerate(sequence(entries, f"classes of {where}"), 1)
    ]
    _open_each_lecture_once(classes)
    _leave_the_rest_to_read(classes)
    return classes


def _class(entry: object, lectures: "_Lectures", where: str) -> Class:
    given = mapping(entry, where, ("title", "date", "teach", "read", "homework"))
    return Class(
        title=text(given.get("title"), f"title of {where}"),
        date=_date(given["date"], where) if given.get("date") else None,
        taught=lectures.portions(given.get("teach"), f"teach of {where}"),
        read=lectures.portions(given.get("read"), f"read of {where}"),
        homework=text(given.get("homework"), f"homework of {where}"),
    )


def _deadline(entry: object, where: str) -> Deadline:
    given = mapping(entry, where, ("title", "date", "homework"))
    title, homework = (text(given.get(key), where) for key in ("title", "homework"))
    if not (title or homework):
        raise CourseError(f"{where} needs a title, or the number of a homework.")
    return Deadline(title, _date(given.get("date"), where), homework)


def _date(value: object, where: str) -> datetime:
    for form in ("%Y-%m-%d", "%Y-%m-%d %H:%M"):
        with suppress(ValueError):
            return datetime.strptime(text(value, f"a date of {where}"), form)
    raise CourseError(
        f"{where} needs a date such as 2027-01-31 or 2027-01-31 17:00, "
        f"not {value or ''!r}."
    )


def _open_each_lecture_once(classes: list[Class]) -> None:
    """The first class to teach any of a lecture also gives its opening."""
    opened = set()
    for portion in (portion for meeting in classes for portion in meeting.taught):
        opening = portion.outline[0]
        if portion.lecture not in opened and opening not in portion.sections:
            portion.sections.insert(0, opening)
        opened.add(portion.lecture)


def _leave_the_rest_to_read(classes: list[Class]) -> None:
    """To read a lecture is to read what no class teaches of it, if there is any."""
    taught = [s for c in classes for portion in c.taught for s in portion.sections]
    for portion in (portion for meeting in classes for portion in meeting.read):
        if portion.sections == core(portion.outline):
            rest = [section for section in portion.sections if section not in taught]
            if rest and rest != portion.sections:
                portion.sections, portion.is_rest = rest, True


class _Lectures:
    """Finds what a schedule's words name: 5, 6b, a file's name or a section's label."""

    def __init__(self, course: Path) -> None:
        # Of two lectures with one number, it belongs to the first in the contents.
        listed = [course / page for page in listed_lectures(course)]
        self._paths = list(dict.fromkeys([*listed, *lecture_files(course)]))
        self._outline = cache(read_sections)

    def portions(self, names: object, where: str) -> list[Portion]:
        found: dict[Path, Portion] = {}
        for name in sequence(names, where):
            path, sections = self._find(text(name, where), where)
            portion = found.setdefault(path, Portion(path, self._outline(path)))
            portion.sections += [s for s in sections if s not in portion.sections]
        return list(found.values())

    def _find(self, name: str, where: str) -> tuple[Path, list[Section]]:
        numbered = re.fullmatch(r"([0-9]+)([ab]?)", name)
        for path in self._paths:
            if name == path.stem:
                return path, core(self._outline(path))
            if numbered and int(numbered[1]) == number_in_name(path.name):
                part = {"": None, "a": 1, "b": 2}[numbered[2]]
                if sections := core(self._outline(path), part):
                    return path, sections
                raise CourseError(f"{where} names {name}; {path.name} takes one class.")
        for path in self._paths:
            with suppress(CourseError):  # A draft that cannot be read has no labels.
                if sections := [s for s in self._outline(path) if s.label == name]:
                    return path, sections
        raise CourseError(
            f"{where} names {name!r}, which is neither a lecture in lectures/ "
            "nor the label of a section."
        )
