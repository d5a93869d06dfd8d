"""Split a master with ``otter assign``: for students, markers and the grader."""

import copy
import json
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import nbformat
import otter.assign
from nbformat import NotebookNode
from otter.assign.utils import AssignNotebookFormatException
from otter.test_files.exception_test import ExceptionTestFile

from svmlib.course.errors import CourseError
from svmlib.course.homework import own_checks
from svmlib.course.homework.instructor.grading.answers import Layout
from svmlib.course.homework.instructor.releasing.beside import carrying, read_checks
from svmlib.course.homework.instructor.releasing.masters import (
    GRADER_CELL,
    Question,
    complete,
    master_path,
)
from svmlib.course.homework.instructor.settings import Settings, read_settings
from svmlib.course.homework.running.notebook import parse
from svmlib.course.homework.stamp import IGNORE_TAG, QUESTION_KEY, STAMP_KEY
from svmlib.course.notebooks import stored_form
from svmlib.course.online.repository import Repository

SOLUTION_TAG = "otter_assign_solution_cell"
ANSWER_TAG = "otter_answer_cell"
RUBRIC = "**Rubric"
# With it, JupyterLab's Run All goes on after an error in the cell.
_MAY_FAIL = "raises-exception"
_FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form"}  # And in Colab.


@dataclass(frozen=True)
class Assignment:
    """One set in one term. `tests` holds an otter test file a tested question."""

    number: int
    settings: Settings
    questions: list[Question]
    tests: dict[str, str]
    student: NotebookNode
    solutions: NotebookNode
    #: The source of the module beside the master, under its name, if there is one.
    checks: dict[str, str]

    @property
    def name(self) -> str:
        return f"hw{self.number}"

    @property
    def term(self) -> str:
        return self.settings.term

    @property
    def chosen(self) -> list[str] | None:
        """The names of the questions, if the master has others too."""
        names = self.student.metadata[STAMP_KEY].get("questions")
        return names.split(",") if names else None

    @cached_property
    def topic(self) -> str:
        """Which of svmlib's later sets this is, or ``""``."""
        return parse(json.dumps(self.student)).topic

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.student)

    @property
    def points(self) -> float:
        return sum(question.points for question in self.questions)

    @property
    def tested(self) -> list[Question]:
        return [question for question in self.questions if not question.by_rubric]

    @property
    def marked(self) -> list[Question]:
        return [question for question in self.questions if question.by_rubric]

    @property
    def automatic_points(self) -> float:
        return sum(question.points for question in self.tested)

    def rubric(self, question: Question) -> str:
        """Return the text of a question's rubric, or ``""``."""
        return "\n".join(
            cell.source
            for cell in self.solutions.cells
            if cell.metadata.get(QUESTION_KEY) == question.name
            and cell.source.startswith(RUBRIC)
        )


def build(
    masters: Path,
    number: int,
    chosen: Sequence[str] | None = None,
    repository: Repository | None = None,
) -> Assignment:
    """Return the set that a folder of masters defines, without running it."""
    path = master_path(masters, number)
    settings = read_settings(masters, number)
    checks = read_checks(path)
    with own_checks.installed(checks):
        master, questions = complete(path, settings, chosen, repository)
    file_name = f"hw{number}.ipynb"
    try:
        student, solutions = _assign(master, file_name)
        tests = dict(solutions.metadata.otter.get("tests", {}))
        for question in questions:
            _check_points(question, tests.get(question.name))
        _check_nothing_leaks(student)
    except (AssignNotebookFormatException, AssertionError, ValueError) as error:
        raise CourseError(f"{masters / file_name}: {error}") from None
    for cell in student.cells:
        cell.source = re.sub(r'(?m)^STUDENT_ID = ".*"', 'STUDENT_ID = ""', cell.source)
    # Solutions are often shown to the class, so they too get only the visible tests.
    solutions.metadata.otter = copy.deepcopy(student.metadata.otter)
    grader = _grader_source(settings.term, questions, student, checks)
    for cell in (*student.cells, *solutions.cells):
        if cell.source == GRADER_CELL:
            cell.source = grader
    student, solutions = _tidy(student), _tidy(solutions)
    for cell in (*student.cells, *solutions.cells):
        if checks and cell.source == grader:
            cell.metadata.update(_FOLDED)
    for cell in student.cells:
        if cell.cell_type == "code" and IGNORE_TAG not in cell.metadata.get("tags", []):
            cell.metadata.tags = [*cell.metadata.get("tags", []), _MAY_FAIL]
    return Assignment(number, settings, questions, tests, student, solutions, checks)


def _grader_source(
    term: str, questions: list[Question], student: NotebookNode, checks: dict[str, str]
) -> str:
    """Return a cell that holds the visible tests: Colab cannot read the metadata."""
    lines = [
        GRADER_CELL,
        *(carrying(name, source) for name, source in checks.items()),
        "from svmlib.course.homework.student.grader import Grader",
        "",
        "grader = Grader(",
        f'    term="{term}",',
    ]
    visible = student.metadata.otter.get("tests", {})
    for question in questions:
        source = visible.get(question.name, "")
        if question.checks and source.count("@test_case") == len(question.checks):
            listed = [f'        "{check}",' for check in question.checks]
            lines += [f"    {question.name}=[", *listed, "    ],"]
        elif source:
            lines.append(
                f"    {question.name}={json.dumps(source, ensure_ascii=False)},"
            )
    return "\n".join([*lines, ")"])


def write_notebook(notebook: NotebookNode, path: Path) -> None:
    """Write a notebook, byte for byte the same on every platform."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


def _assign(master: NotebookNode, file_name: str) -> tuple[NotebookNode, NotebookNode]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        write_notebook(master, folder / file_name)
        # otter leaves the hidden tests behind in a temporary folder of its own.
        default, tempfile.tempdir = tempfile.tempdir, scratch
        try:
            otter.assign.main(
                str(folder / file_name),
                str(folder / "out"),
                no_pdfs=True,
                no_run_tests=True,
            )
        finally:
            tempfile.tempdir = default
        return (
            nbformat.read(folder / "out/student" / file_name, as_version=4),
            nbformat.read(folder / "out/autograder" / file_name, as_version=4),
        )


def _check_points(question: Question, source: str | None) -> None:
    cases = ExceptionTestFile.from_string(source).test_cases if source else []
    if any(case.points for case in cases if not case.hidden):
        raise ValueError(f"{question.name}: a visible test must have 'points: 0'.")
    tested = sum(case.points for case in cases)
    wanted = 0 if question.by_rubric else question.points
    if abs(tested - wanted) > 1e-9:
        raise ValueError(
            f"{question.name}: its hidden tests are worth {tested:g} points, "
            f"not {wanted:g}."
        )


def _check_nothing_leaks(student: NotebookNode) -> None:
    for cell in student.cells:
        if re.search(r"# ?(BEGIN )?SOLUTION|\*\*Rubric", cell.source):
            raise ValueError(
                f"{cell.metadata.get(QUESTION_KEY, 'a cell')} has a solution or rubric "
                "outside the raw cells '# BEGIN SOLUTION' and '# END SOLUTION', so it "
                "would reach the students."
            )


def _tidy(notebook: NotebookNode) -> NotebookNode:
    question = None
    for cell in notebook.cells:
        # The answer cells that otter adds belong to the question before them.
        question = cell.metadata.get(QUESTION_KEY, question)
        if ANSWER_TAG in cell.metadata.get("tags", []):
            cell.metadata[QUESTION_KEY] = question
        # Unless these are skipped, otter's runner tests here and not at the end.
        if cell.source.startswith("grader.check("):
            cell.metadata.tags = [IGNORE_TAG]
        cell.metadata.pop("otter", None)
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return stored_form(notebook)
