"""Make the students' edition of a course: the one converter behind every copy."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from svmlib.course import folder
from svmlib.course.edition.bibliography import read_works
from svmlib.course.edition.blocks import blocks
from svmlib.course.edition.lecture import Lecture, Notebook
from svmlib.course.edition.references import References, Target
from svmlib.course.edition.sources import read_cells
from svmlib.course.errors import CourseError
from svmlib.course.quiz.placing import Questions


@dataclass
class Edition:
    """The `notebooks` by file name, and the `faults` of lectures that have none."""

    notebooks: dict[str, Notebook] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)


def convert(course: Path) -> Edition:
    """Return the edition of the lectures that the course's contents list."""
    bibliography = (_text(path) for path in sorted((course / "book").glob("*.bib")))
    references = References(read_works("\n".join(bibliography)))
    for path in sorted((course / "book").glob("*.md")):
        _index_page(references, _text(path), f"book/{path.name}")

    listed = folder.listed_lectures(course)
    others = [f"lectures/{path.name}" for path in folder.lectures(course)]
    dropped = [page for page in others if page not in listed]
    references.dropped.update(dropped)
    numbers = {page: folder.number_in_name(page) for page in dropped}
    numbers |= folder.lecture_numbers(listed, course)

    edition, lectures, questions = Edition(), [], Questions(course)
    # The dropped come first: one in the book may be a copy, with the same labels.
    for page, number in numbers.items():
        if not page.endswith(".ipynb"):
            _index_page(references, _text(course / page), page)
            continue
        try:
            lecture = Lecture(read_cells(course / page), page, number, questions)
        except CourseError as error:
            edition.faults += [] if page in dropped else [f"{page}: {error}"]
            references.dropped.add(page)
        else:
            references.targets |= lecture.targets()
            lectures += [] if page in dropped else [lecture]

    for lecture in lectures:
        own = replace(references, targets=references.targets | lecture.targets())
        edition.notebooks[Path(lecture.page).name] = lecture.notebook(own)
    return edition


def _index_page(references: References, text: str, page: str) -> None:
    for block in blocks(text):
        labels = [*block.labels, page] if block.level == 1 else block.labels
        references.targets |= dict.fromkeys(labels, Target(block.title or "here", page))


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
