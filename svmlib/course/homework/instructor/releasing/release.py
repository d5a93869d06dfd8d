"""Write what an instructor hands out: notebook, solutions and autograder."""

import tempfile
import threading
from pathlib import Path

import nbformat
from nbclient.exceptions import CellExecutionError

from svmlib.course.errors import CourseError
from svmlib.course.homework.instructor.releasing.assignment import (
    Assignment,
    build,
    write_notebook,
)
from svmlib.course.homework.instructor.releasing.autograder import write_autograder
from svmlib.course.homework.instructor.releasing.masters import set_numbers
from svmlib.course.homework.running.notebook import parse
from svmlib.course.homework.running.outcome import describe_incident
from svmlib.course.homework.running.supervisor import Limits, run_job
from svmlib.course.homework.running.worker import Job
from svmlib.course.notebooks import execute
from svmlib.course.online.repository import Repository
from svmlib.course.settings import read_settings as read_course_settings


def release(assignment: Assignment, out: Path, limits: Limits) -> list[Path]:
    """Write the three files, once the solutions have earned full marks."""
    _require_full_marks(assignment, limits)
    student = out / "student" / f"{assignment.name}.ipynb"
    solutions = out / "solutions" / f"{assignment.name}.ipynb"
    autograder = out / f"{assignment.name}-autograder.zip"
    with tempfile.TemporaryDirectory() as scratch:
        try:
            executed = execute(assignment.solutions, Path(scratch))
        except CellExecutionError as error:
            raise CourseError(f"the solutions fail in Jupyter:\n{error}") from None
    write_notebook(assignment.student, student)
    write_notebook(executed, solutions)
    write_autograder(assignment, autograder, limits)
    return [student, solutions, autograder]


def write_student_notebooks(
    masters: Path, folder: Path, repository: Repository | None
) -> list[Path]:
    """Write the student's copy of every set."""
    assignments = [
        build(masters, number, None, repository) for number in set_numbers(masters)
    ]
    paths = [folder / f"{assignment.name}.ipynb" for assignment in assignments]
    for assignment, path in zip(assignments, paths, strict=True):
        write_notebook(assignment.student, path)
    return paths


def _require_full_marks(assignment: Assignment, limits: Limits) -> None:
    code = parse(nbformat.writes(assignment.solutions)).code(assignment.term)
    job = Job(code, assignment.tests, checks=assignment.checks)
    outcome = run_job(job, limits, threading.Event())
    faults = list(map(describe_incident, outcome.incidents))
    faults += [
        f"{question}, {case['name']}: {case['feedback']}"
        for question, cases in outcome.cases.items()
        for case in cases
        if case["feedback"]
    ]
    if faults:
        raise CourseError(
            f"the solutions of set {assignment.number} do not pass, so nothing was "
            "written:\n  " + "\n  ".join(faults)
        )


def course_repository(course: Path) -> Repository | None:
    """Return the public repository from which Colab can install svmlib."""
    settings = read_course_settings(course)
    if not settings.repository:
        return None
    return Repository.parse(settings.repository, settings.branch)
