"""Export a copy of the course that can be published: no masters, exams or history."""

import os
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

from svmlib.course.errors import CourseError
from svmlib.course.folder import holds_library
from svmlib.course.homework.instructor.platforms.hand_ins import LITTER
from svmlib.course.homework.instructor.releasing.beside import read_checks
from svmlib.course.homework.instructor.releasing.masters import master_path, set_numbers
from svmlib.course.homework.instructor.releasing.release import (
    course_repository,
    write_student_notebooks,
)
from svmlib.course.homework.instructor.settings import read_secret
from svmlib.course.quiz.secrecy import holds_exam_questions, is_from_quiz

MASTERS = Path("homework/masters")
STUDENT = Path("homework/student")
SETS = Path("svmlib/course/homework/sets")
_TABLE = re.compile(rb"student\W+student_id\W|svmlib_record")
_SOLUTION = re.compile(rb"# (BEGIN )?SOLUTION|otter_assign_solution_cell")


def export(course: Path, masters: Path, out: Path) -> int:
    """Copy the files that git tracks, as they are now; return how many."""
    course, masters, out = course.resolve(), masters.resolve(), out.resolve()
    if out.is_relative_to(course):
        raise CourseError(f"{out} is inside the course; export to a folder outside it.")
    if out.exists() and _holds_files(out):
        raise CourseError(
            f"{out} is not empty. To update a public repository, run 'git rm -rq .' "
            "there first; its .git folder may stay."
        )
    if (out / ".git").exists() and _git(out, "log", "--all", "-1", "--", str(MASTERS)):
        raise CourseError(f"the history in {out} holds the masters; use a new folder.")

    private = (course / MASTERS, masters)
    tracked = (course / name for name in _git(course, "ls-files", "-z").split("\0"))
    files = [
        path
        for path in tracked
        if path.is_file() and not any(map(path.resolve().is_relative_to, private))
    ]
    files = [path for path in files if not _is_for_exams(path, course)]
    secret = read_secret(masters) if masters.is_dir() else None
    for path in files:
        if leak := _leak(path, secret):
            raise CourseError(
                f"{path.relative_to(course)} holds {leak}, so nothing was exported. "
                "Take it out of the repository with 'git rm --cached'."
            )
    if secret is not None:
        fresh = write_student_notebooks(
            masters, out / STUDENT, course_repository(course)
        )
    for path in files:
        target = out / path.relative_to(course)
        if secret is None or target not in fresh:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, target)
    if secret is not None and holds_library(course):
        _publish_checks(masters, out / SETS)
    return len(files)


def _publish_checks(masters: Path, folder: Path) -> None:
    """Notebooks released before their checks moved to the masters look here."""
    for number in set_numbers(masters):
        for name, source in read_checks(master_path(masters, number)).items():
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{name}.py").write_text(source, encoding="utf-8", newline="\n")


def _is_for_exams(path: Path, course: Path) -> bool:
    # The library and its tests speak of exam questions, and have none.
    own = path.relative_to(course).parts[0] not in ("svmlib", "tests")
    return own and holds_exam_questions(path)


def _holds_files(folder: Path) -> bool:
    """Leave aside git's own folder, and what a file manager drops in every other."""
    return any(
        not path.is_dir() or _holds_files(path)
        for path in folder.iterdir()
        if path.name not in {".git", *LITTER}
    )


def _git(folder: Path, *arguments: str) -> str:
    if shutil.which("git") is None:
        raise CourseError("exporting needs git, which is not on the PATH.")
    result = subprocess.run(["git", "-C", folder, *arguments], capture_output=True)
    if result.returncode:
        raise CourseError(
            f"{folder} must be a git checkout, because only tracked files are "
            f"exported. git says: {os.fsdecode(result.stderr).strip()}"
        )
    return os.fsdecode(result.stdout)


def _leak(path: Path, secret: str | None) -> str:
    """Name what is private in a file that the instructor committed by accident."""
    content = path.read_bytes()
    if path.suffix == ".ipynb" and (
        _SOLUTION.search(content) or b"**Rubric" in content
    ):
        return "solutions"
    if is_from_quiz(path):
        return "a quiz"
    if path.suffix == ".toml" and secret and f'"{secret}"'.encode() in content:
        return "the secret seed"
    if path.suffix == ".csv" and _TABLE.search(content.partition(b"\n")[0]):
        return "grades"
    if any(
        parent.name.endswith("-files") and (parent / "work").is_dir()
        for parent in path.parents
    ):
        return "students' work or marks"
    if path.suffix == ".zip" and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if "run_autograder" in archive.namelist():
                return "hidden tests"
    return ""
