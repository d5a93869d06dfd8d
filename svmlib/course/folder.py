"""The course folder: finding the reader's, and making one from the installed copy."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from importlib.resources import files
from itertools import count
from pathlib import Path

from svmlib.course.errors import CourseError

# All that a reader is given. The wheel's list in pyproject.toml is the same.
COURSE_FOLDERS = ("book", "lectures", "homework/student")
NOTEBOOKS = Path("notebooks")  # The students' edition, made from the lectures.
TABLE_OF_CONTENTS = Path("book", "_toc.yml")
_LISTED = re.compile(r"""\b(?:file|glob): *["']?([^\n"',}\]]+)""")


def find_course() -> Path:
    """Return the course folder that is, or contains, the working directory."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        if (folder / TABLE_OF_CONTENTS).is_file():
            return folder
    raise CourseError(
        f"{here} is not in a course folder (one with book/_toc.yml).\n"
        "Make one with `svmlib init DIR`, then change into it."
    )


def lectures(course: Path) -> list[Path]:
    """Return the notebooks in the course's lectures folder, in order."""
    return sorted((course / "lectures").glob("[!.]*.ipynb"))


def lecture_files(course: Path) -> list[Path]:
    """Return the sources in the lectures folder, in the book or not."""
    found = (course / "lectures").glob("[!.]*")
    return sorted(path for path in found if path.suffix in (".ipynb", ".md"))


def listed_lectures(course: Path) -> list[str]:
    """Return the lectures in the contents, in order. PyYAML is in the course extra."""
    sources = [f"lectures/{path.name}" for path in lecture_files(course)]
    contents = (course / TABLE_OF_CONTENTS).read_text("utf-8", errors="replace")
    entries = _LISTED.findall(re.sub(r"(?m)(?:^|\s)#.*", "", contents))
    found = (
        page
        for entry in map(str.strip, entries)
        for page in sources
        if any(fnmatchcase(page, entry + end) for end in ("", ".ipynb", ".md"))
    )
    return list(dict.fromkeys(found))


def number_in_name(name: str) -> int | None:
    """Return the number that opens the name of a lecture's file, if one does."""
    found = re.match(r"([0-9]+)(?:[_. -]|$)", name.rpartition("/")[2])
    return int(found[1]) if found else None


def lecture_numbers(pages: list[str], course: Path) -> dict[str, int]:
    """Return the number of each page.

    One with no number in its name, or with the number of an earlier page, follows the
    highest in the lectures folder: a dropped lecture's number is still in the prose.
    """
    names = [*pages, *(path.name for path in lecture_files(course))]
    spare = count(max((number_in_name(name) or 0 for name in names), default=0) + 1)
    numbers: dict[str, int] = {}
    for page in pages:
        number = number_in_name(page)
        if number is None or number in numbers.values():
            number = next(spare)
        numbers[page] = number
    return numbers


def holds_library(course: Path) -> bool:
    """Say whether svmlib installs from `course`; from `svmlib init`'s, it does not."""
    return (course / "pyproject.toml").is_file() and (course / "svmlib").is_dir()


def materials() -> Path:
    """Return the course that came with this installation of svmlib."""
    package = Path(str(files("svmlib")))
    packaged = package / "course" / "_materials"
    # An editable installation has no copy: the course lies beside the package.
    return packaged if packaged.is_dir() else package.parent


def course_files(course: Path) -> Iterator[Path]:
    """Yield, relative to `course`, every file that a reader is given."""
    for folder in COURSE_FOLDERS:
        for path in sorted((course / folder).rglob("*")):
            relative = path.relative_to(course)
            if path.is_file() and not any(map(_is_by_product, relative.parts)):
                yield relative


def _is_by_product(name: str) -> bool:
    return name.startswith(".") or name in ("_build", "__pycache__")


@dataclass
class Copied:
    """What :func:`copy_course` did with each file."""

    written: list[Path] = field(default_factory=list)
    identical: list[Path] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)


def copy_course(source: Path, target: Path) -> Copied:
    """Copy the course into `target`, leaving every file already there as it is."""
    names = list(course_files(source))
    if TABLE_OF_CONTENTS not in names:
        raise CourseError(f"the course is missing from {source}; reinstall svmlib.")
    for folder in sorted({target / up for name in names for up in name.parents}):
        if folder.exists() and not folder.is_dir():
            raise CourseError(
                f"{folder} is a file where the course needs a folder; "
                "move it, or choose another place."
            )

    copied = Copied()
    for name in names:
        content = (source / name).read_bytes()
        path = target / name
        if path.exists() or path.is_symlink():
            same = path.is_file() and path.read_bytes() == content
            (copied.identical if same else copied.kept).append(name)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            copied.written.append(name)
    return copied
