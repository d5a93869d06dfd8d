"""Write a quiz into its folder, where nothing else may be lost or published."""

import re
from pathlib import Path

from svmlib.course.errors import CourseError
from svmlib.course.folder import COURSE_FOLDERS, NOTEBOOKS
from svmlib.course.homework.instructor.files import replace_file
from svmlib.course.quiz.secrecy import is_from_quiz

_OURS = re.compile(r"(paper-\d+|all-papers|key)\.html|canvas\.zip|moodle\.xml")


def check_folder(out: Path, course: Path | None) -> None:
    """Refuse a folder that students are given, or one that holds other work."""
    for folder in (*COURSE_FOLDERS, NOTEBOOKS):
        if course and out.resolve().is_relative_to((course / folder).resolve()):
            raise CourseError(
                f"{out} is in {folder}/, which students are given; change --out."
            )
    if out.exists() and not out.is_dir():
        raise CourseError(f"{out} is a file; --out names a folder.")
    held = sorted(path.name for path in out.glob("[!.]*"))
    if held and not is_from_quiz(out / "key.html"):
        raise CourseError(
            f"{out} holds other work, such as {held[0]}. Choose a new or empty folder."
        )


def write(files: dict[str, bytes], out: Path, *, replace: bool) -> None:
    """Write the files. Those of an earlier quiz give way only if `replace` says so."""
    earlier = sorted(path for path in out.glob("*") if _OURS.fullmatch(path.name))
    lost = [path for path in earlier if path.read_bytes() != files.get(path.name)]
    if lost and not replace:
        raise CourseError(
            f"{out} holds a quiz that differs from this one, in {lost[-1].name} for "
            "instance. Its key may still be needed: choose another --out, or add "
            "--replace."
        )
    if not out.exists():
        replace_file(out / ".gitignore", "# A quiz stays out of the repository.\n*\n")
    for name, content in files.items():
        replace_file(out / name, content)
    for path in lost:
        if path.name not in files:
            path.unlink()
