"""Read the checks that lie beside a master, and write them for a notebook to carry."""

import re
import tokenize
import traceback
from pathlib import Path

from svmlib.course.errors import CourseError
from svmlib.course.homework import own_checks
from svmlib.course.homework.running.notebook import CorruptNotebook, parse

_CARRY = """\
from svmlib.course.homework.own_checks import carry

carry("{name}", '''\\
{text}''')
"""


def read_checks(master: Path) -> dict[str, str]:
    """Return the source of ``hwN.py`` under its name, if ``hwN.ipynb`` uses one."""
    path = master.with_suffix(".py")
    if not path.is_file() or not _uses_a_module(master):
        return {}
    try:
        with tokenize.open(path) as stream:
            source = stream.read()
    except (SyntaxError, UnicodeDecodeError):
        raise CourseError(f"{path} must be saved as UTF-8.") from None
    if "# BEGIN QUESTION" in source:  # The master itself, which Jupytext saves so.
        return {}
    if re.search(r"# ?(BEGIN )?SOLUTION", source):
        raise CourseError(f"{path} holds a solution, but students can read that file.")
    try:
        with own_checks.installed({path.stem: source}):
            return {path.stem: source}
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f.lineno for f in frames if f.filename.startswith(path.name)]
        place = f", line {lines[-1]}" if lines else ""
        raise CourseError(f"{path}{place}: {type(error).__name__}: {error}") from None


def carrying(name: str, source: str) -> str:
    """Return code that installs the checks, with their source left readable."""
    text = source.rstrip().replace("\\", "\\\\").replace("'''", r"\'\'\'")
    return _CARRY.format(name=name, text=text + "\n")


def _uses_a_module(master: Path) -> bool:
    """A file that the set has no use for must not be sent to the students."""
    try:
        cells = parse(master.read_bytes()).cells
    except CorruptNotebook as fault:
        raise CourseError(f"{master} is {fault}.") from None
    pattern = rf"(?m)^checks:(?!\s*\w+\.)|homework\.sets\b.*\b{master.stem}\b"
    return any(re.search(pattern, cell.source) for cell in cells)
