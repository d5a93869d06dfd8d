"""``svmlib homework check``: run a hand-in as the grader will, with no masters."""

import ast
import re
import sys
import threading
from collections.abc import Iterator
from importlib.metadata import packages_distributions, requires
from pathlib import Path

from svmlib.course.errors import CourseError
from svmlib.course.homework.running.notebook import (
    LARGEST_FILE_MB,
    CorruptNotebook,
    Notebook,
    parse,
)
from svmlib.course.homework.running.outcome import (
    MachineFailure,
    describe_cases,
    describe_incident,
)
from svmlib.course.homework.running.statements import statements
from svmlib.course.homework.running.supervisor import Limits, run_job
from svmlib.course.homework.running.worker import Job
from svmlib.course.homework.student.grader import Grader


def rehearse(path: Path, limits: Limits) -> tuple[str, bool]:
    """Return a report on a notebook, and whether every visible check passed."""
    notebook = _read(path)
    tests = _visible_tests(notebook)
    if not tests:
        raise CourseError(
            f"{path} has no checks. Is it homework, with its first code cell?"
        )
    code = notebook.code(notebook.stamp.get("term", ""))
    job = Job(code, tests, hidden=False, checks=None)
    try:
        outcome = run_job(job, limits, threading.Event())
    except MachineFailure as failure:
        raise CourseError(
            f"this computer could not finish the run: {failure}"
        ) from None

    parts = [
        f"{path.name}, as last saved, run from top to bottom in a new Python.\n"
        f"Student id: {outcome.student_id or 'none. Enter it near the top.'}"
    ]
    if outcome.incidents:
        listed = "".join(f"\n  {describe_incident(each)}" for each in outcome.incidents)
        parts.append(f"These statements failed, and cost what needs them:{listed}")
    if outside := outside_imports(notebook):
        parts.append(
            f"Not among svmlib's dependencies: {', '.join(outside)}. The grader may "
            "lack these, so let no answer depend on them."
        )
    parts += [
        describe_cases(question, outcome.cases[question])
        if question in outcome.cases
        else f"{question}: its checks did not finish."
        for question in tests
    ]
    failed = [
        question
        for question in tests
        if question not in outcome.cases
        or any(case["feedback"] for case in outcome.cases[question])
    ]
    parts.append(
        f"Still failing: {', '.join(failed)}."
        if failed
        else "Every visible check passes. Written answers are not checked."
    )
    return "\n\n".join(parts), not failed


def library_requirements() -> list[str]:
    """Return what svmlib depends on, which every grader has."""
    return [line for line in requires("svmlib") or [] if "extra ==" not in line]


def outside_imports(notebook: Notebook) -> list[str]:
    """Return the packages that a notebook imports and a grader need not have."""
    present = {re.split(r"[^\w-]", line)[0] for line in library_requirements()}
    known = {"svmlib", "otter", "IPython", *sys.stdlib_module_names}
    known.update(
        module
        for module, distributions in packages_distributions().items()
        if present.intersection(name.lower() for name in distributions)
    )
    for source in notebook.code("").values():
        known.update(re.findall(r"\A\s*%%(?:write)?file\s+(?:-a\s+)?(\w+)", source))
    imported: set[str] = set()
    for node in _nodes(notebook):
        if isinstance(node, ast.Import):
            imported.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            imported.add(node.module)
    return sorted(name for name in imported if name.partition(".")[0] not in known)


def _read(path: Path) -> Notebook:
    if path.stat().st_size > LARGEST_FILE_MB * 2**20:
        raise CourseError(
            f"{path} is over the grader's limit of {LARGEST_FILE_MB} MB. Shrink its "
            "photos, or clear long outputs."
        )
    try:
        return parse(path.read_bytes())
    except CorruptNotebook as fault:
        raise CourseError(f"{path} is not a notebook: it is {fault}.") from None


def _visible_tests(notebook: Notebook) -> dict[str, str]:
    """Read the tests off the `Grader` cell, or from where older notebooks have them."""
    for node in _nodes(notebook):
        if isinstance(node, ast.Call) and ast.unparse(node.func) == Grader.__name__:
            try:
                given = {str(k.arg): ast.literal_eval(k.value) for k in node.keywords}
                return Grader(**given).tests
            except (ValueError, TypeError):
                break
    return notebook.otter_tests


def _nodes(notebook: Notebook) -> Iterator[ast.AST]:
    for source in notebook.code("").values():
        for statement in statements(source):
            if isinstance(statement, ast.stmt):
                yield from ast.walk(statement)
