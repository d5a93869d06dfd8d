"""Read a master notebook and complete it for ``otter assign``.

A master is an otter master whose questions may list ``checks:``, a mapping from
functions of its module, beside it or in `sets`, to points. Each becomes a visible test
worth nothing and a hidden test worth the points.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import takewhile
from pathlib import Path
from typing import Any

import nbformat
import yaml
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from svmlib.course.errors import CourseError
from svmlib.course.homework.checking import find_check
from svmlib.course.homework.instructor.releasing.choice import choose
from svmlib.course.homework.instructor.settings import Settings
from svmlib.course.homework.stamp import (
    FORMAT,
    IGNORE_TAG,
    QUESTION_KEY,
    STAMP_KEY,
    with_term,
)
from svmlib.course.online.colab import INSTALL
from svmlib.course.online.repository import Repository

_BEGIN_QUESTION = "# BEGIN QUESTION"
_END_QUESTION = "# END QUESTION"
_BEGIN_TESTS = "# BEGIN TESTS"
GRADER_CELL = "# The checks of this set. Run this cell first."
_INSTALL_OTTER = """
if find_spec("otter") is None:
    %pip install --quiet "otter-grader>=7,<8"\
"""
_LAST_CELL = """\
# Save the notebook. Then remove the # from the next line, and run this cell.
# grader.check_hand_in()"""
_TEST_CELL = '''\
""" # BEGIN TEST CONFIG
hidden: {hidden}
points: {points}
""" # END TEST CONFIG
def {function}(env):
    from svmlib.course.homework.checking import verify
    seeds = {seeds!r}
    verify({check!r}, env, *seeds)'''


@dataclass(frozen=True)
class Question:
    """A question's name and worth, and whether a person marks it."""

    name: str
    points: float
    by_rubric: bool
    #: Each with its module, as in ``hw1.clears_the_threshold``.
    checks: tuple[str, ...] = ()


def set_numbers(masters: Path) -> list[int]:
    """Return the sets that a folder has masters for."""
    names = (re.fullmatch(r"hw(\d+)\.ipynb", path.name) for path in masters.glob("*"))
    numbers = sorted(int(name[1]) for name in names if name)
    if not numbers:
        raise CourseError(
            f"no masters (hw1.ipynb, ...) in {masters}. Public copies of the course "
            "come without them; name your private folder with --masters DIR."
        )
    return numbers


def complete(
    path: Path,
    settings: Settings,
    chosen: Sequence[str] | None,
    repository: Repository | None,
) -> tuple[NotebookNode, list[Question]]:
    """Return a master with its tests, seeds and instructions, and its questions."""
    try:
        notebook = nbformat.read(path, as_version=4)
        blocks = _blocks(notebook.cells, path.stem)
        cells, questions = _complete_questions(blocks, settings, chosen)
    except (ValueError, yaml.YAMLError, nbformat.ValidationError) as error:
        raise CourseError(f"{path}: {error}") from None
    is_part = len(questions) < sum(question is not None for question, _ in blocks)
    text = files(__package__).joinpath("instructions.md").read_text(encoding="utf-8")
    before, after = (part.strip() for part in text.split("<!-- the end -->"))
    config = {
        "name": path.stem,
        "init_cell": False,
        "export_cell": False,
        "generate": False,
        "tests": {"ok_format": False, "files": False},
    }
    notebook.cells = [
        new_raw_cell(f"# ASSIGNMENT CONFIG\n{json.dumps(config)}"),
        cells[0],
        new_markdown_cell(f"{_points_in_all(questions, is_part)}\n\n{before}"),
        *([_install_cell(repository)] if repository else []),
        new_code_cell(GRADER_CELL, metadata={"tags": [IGNORE_TAG]}),
        *cells[1:],
        new_markdown_cell(after),
        new_code_cell(_LAST_CELL, metadata={"tags": [IGNORE_TAG]}),
    ]
    for cell in notebook.cells:
        cell.source = with_term(cell.source, settings.term)
    notebook.nbformat_minor = 5
    stamp = {"format": FORMAT, "set": int(path.stem[2:]), "term": settings.term}
    if is_part:
        stamp["questions"] = ",".join(question.name for question in questions)
    notebook.metadata[STAMP_KEY] = stamp
    return notebook, questions


def _install_cell(repository: Repository) -> NotebookNode:
    """On Colab nothing is installed; anywhere else the cell does nothing."""
    source = INSTALL.format(url=repository.url, branch=repository.branch)
    source += _INSTALL_OTTER
    return new_code_cell(source, metadata={"tags": [IGNORE_TAG]})


def master_path(masters: Path, number: int) -> Path:
    """Return the master of a set, or say which sets there are."""
    numbers = set_numbers(masters)
    if number not in numbers:
        listed = ", ".join(map(str, numbers))
        raise CourseError(f"there is no set {number} in {masters}, only {listed}.")
    return masters / f"hw{number}.ipynb"


def _points_in_all(questions: list[Question], is_part: bool) -> str:
    total = sum(question.points for question in questions)
    marked = sum(question.points for question in questions if question.by_rubric)
    sources = (
        (total - marked, "automatic tests"),
        (marked, "a person who reads your answers"),
    )
    parts = " and ".join(f"{points:g} from {who}" for points, who in sources if points)
    numbers = ", ".join(question.name[1:] for question in questions)
    only = (
        f" Of this set's questions, your class answers: {numbers}." if is_part else ""
    )
    return f"**{total:g} points:** {parts}.{only}"


def _blocks(
    cells: list[NotebookNode], module: str
) -> list[tuple[Question | None, list[NotebookNode]]]:
    """Return each question with its cells, and each cell outside one by itself."""
    blocks: list[tuple[Question | None, list[NotebookNode]]] = []
    is_open = False
    for cell in cells:
        marker = cell.source.strip() if cell.cell_type == "raw" else ""
        if marker.startswith(_BEGIN_QUESTION):
            if is_open:
                break
            is_open = True
            blocks.append((_read_question(yaml.safe_load(cell.source), module), [cell]))
        elif is_open:
            is_open = not marker.startswith(_END_QUESTION)
            blocks[-1][1].append(cell)
        elif re.search(r"# BEGIN SOLUTION|# ?SOLUTION", cell.source):
            raise ValueError("a solution outside a question would reach the students.")
        else:
            blocks.append((None, [cell]))
    if is_open:
        raise ValueError(f"a question lacks its raw cell {_END_QUESTION!r}.")
    names = [question.name for question, _ in blocks if question]
    if not names or len(set(names)) < len(names):
        raise ValueError("a master needs questions, each with a name of its own.")
    return blocks


def _complete_questions(
    blocks: list[tuple[Question | None, list[NotebookNode]]],
    settings: Settings,
    chosen: Sequence[str] | None,
) -> tuple[list[NotebookNode], list[Question]]:
    bodies = {question.name: cells for question, cells in blocks if question}
    tested = [q.name for q, _ in blocks if q and not q.by_rubric]
    graded, needed_by = choose(bodies, tested, chosen)
    completed: list[NotebookNode] = []
    for question, cells in blocks:
        if question is None:
            completed += cells
        elif question.name in graded:
            completed += _complete_question(question, cells, settings)
        elif question.name in needed_by:
            completed += _background(question, cells, needed_by[question.name])
    questions = [
        question for question, _ in blocks if question and question.name in graded
    ]
    return _without_empty_parts(completed), questions


def _without_empty_parts(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Drop the heading of a part that has been left with no question."""
    following = [*(cell.source for cell in cells[1:]), "## "]
    return [
        cell
        for cell, after in zip(cells, following, strict=True)
        if not (re.fullmatch(r"## .*", cell.source) and after.startswith("## "))
    ]


def _complete_question(
    question: Question, cells: list[NotebookNode], settings: Settings
) -> list[NotebookNode]:
    opening, *body, closing = cells
    config = yaml.safe_load(opening.source)
    checks = config.pop("checks", {})
    # With a total, otter would share it out among the visible tests of a student.
    if not question.by_rubric:
        config.pop("points", None)
    opening.source = f"{_BEGIN_QUESTION}\n{json.dumps(config)}"
    marker = "marked by a reader" if question.by_rubric else "tested automatically"
    _introduce(question, body, f"{question.points:g} points, {marker}.")
    if checks:
        body.append(new_raw_cell(_BEGIN_TESTS))
        for check, points in zip(question.checks, checks.values(), strict=True):
            body += _test_cells(check, points, settings)
        body.append(new_raw_cell("# END TESTS"))
    return [opening, *body, closing]


def _background(
    question: Question, cells: list[NotebookNode], user: str
) -> list[NotebookNode]:
    """Return a question without its points and tests."""
    opening, *body, closing = cells
    opening.source = (
        f"{_BEGIN_QUESTION}\n{json.dumps({'name': question.name, 'manual': True})}"
    )
    body = list(takewhile(lambda cell: not cell.source.startswith(_BEGIN_TESTS), body))
    _introduce(
        question,
        body,
        f"Not graded. It is here for question {user[1:]}, which builds on it.",
    )
    return [opening, *body, closing]


def _introduce(question: Question, body: list[NotebookNode], worth: str) -> None:
    if not body or body[0].cell_type != "markdown":
        raise ValueError(f"{question.name} must open with a Markdown cell.")
    heading, _, rest = body[0].source.partition("\n")
    body[0].source = f"{heading}\n\n*{worth}*\n{rest}"
    for cell in body:
        cell.metadata[QUESTION_KEY] = question.name


def _read_question(config: Any, module: str) -> Question:
    if not isinstance(config, dict) or not re.fullmatch(
        r"q\w+", str(config.get("name"))
    ):
        raise ValueError("each question needs a line such as 'name: q1'.")
    checks = config.get("checks", {})
    by_rubric = bool(config.get("manual"))
    if not isinstance(checks, dict) or (checks and (by_rubric or "points" in config)):
        raise ValueError(
            f"{config['name']}: 'checks' gives each check its points, and goes with "
            "neither 'manual' nor 'points'."
        )
    points = list(checks.values()) or [config.get("points")]
    if not all(isinstance(value, int | float) and value > 0 for value in points):
        raise ValueError(f"{config['name']} needs points, as positive numbers.")
    names = (name if "." in name else f"{module}.{name}" for name in map(str, checks))
    return Question(config["name"], sum(points), by_rubric, tuple(names))


def _test_cells(check: str, points: float, seeds: Settings) -> list[NotebookNode]:
    try:
        name = find_check(check).__name__
    except (ImportError, AttributeError):
        module = check.partition(".")[0]
        raise ValueError(
            f"the set has no {check}. Checks are looked up in {module}.py beside the "
            "master, or without that file in svmlib/course/homework/sets."
        ) from None
    tests = (
        (f"visible_{name}", False, 0, (seeds.term,)),
        (name, True, points, (seeds.term, seeds.hidden)),
    )
    return [
        new_code_cell(
            _TEST_CELL.format(
                function=function, hidden=hidden, points=worth, seeds=used, check=check
            )
        )
        for function, hidden, worth, used in tests
    ]
