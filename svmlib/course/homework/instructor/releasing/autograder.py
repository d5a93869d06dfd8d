"""The zip for Gradescope: otter's packaging round the grader that runs locally.

Gradescope and ``otter grade`` start the zip's script, which calls `main`. ``otter run``
starts otter's own runner, in which `Plugin` puts the same results in place of otter's.
"""

import contextlib
import json
import pickle
import shutil
import sys
import tempfile
import threading
import zipfile
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import otter.generate
from nbformat.v4 import new_notebook
from otter.plugins import AbstractOtterPlugin
from otter.run import AutograderConfig
from otter.test_files import ExceptionTestFile, GradingResults, TestCase
from otter.test_files.abstract_test import TestCaseResult

import svmlib
from svmlib.course.errors import CourseError
from svmlib.course.homework.instructor.platforms.hand_ins import collect
from svmlib.course.homework.running.outcome import Case, Outcome, describe_incident
from svmlib.course.homework.running.supervisor import Limits, run_job
from svmlib.course.homework.running.worker import Job
from svmlib.course.homework.student.rehearsal import library_requirements

if TYPE_CHECKING:
    from svmlib.course.homework.instructor.releasing.assignment import Assignment

_SET = "set.json"
_CONFIG = {"show_hidden": True, "pdf": False}
_SCRIPT = '''\
"""Grades a hand-in with the svmlib that came in this zip."""

import os
import sys

AUTOGRADER = "/autograder"
FILES = os.path.join(AUTOGRADER, "source", "files")
sys.path.insert(0, FILES)
# So that the notebook's process finds it too, and none in the working directory.
os.environ.update(PYTHONPATH=FILES, PYTHONSAFEPATH="1")

if __name__ == "__main__":
    from {module} import main

    main(AUTOGRADER)
'''


def write_autograder(assignment: "Assignment", path: Path, limits: Limits) -> None:
    """Write the zip, with this very svmlib inside it."""
    path = path.resolve()
    facts = {
        "number": assignment.number,
        "term": assignment.term,
        "topic": assignment.topic,
        "tests": assignment.tests,
        "checks": assignment.checks,
        "limits": asdict(limits),
    }
    texts = {f"tests/{name}.py": source for name, source in assignment.tests.items()}
    texts["requirements.txt"] = "\n".join([*library_requirements(), "psutil"])
    texts["otter_config.json"] = json.dumps(
        _CONFIG | {"plugins": [f"{__name__}.Plugin"]}
    )
    texts[_SET] = json.dumps(facts)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        shutil.copytree(
            Path(svmlib.__file__).parent,
            "svmlib",
            ignore=shutil.ignore_patterns("__pycache__", "_materials"),
        )
        Path("tests").mkdir()
        for name, text in texts.items():
            Path(name).write_text(text, encoding="utf-8")
        otter.generate.main(
            output_path="otter.zip",
            files=["svmlib", _SET],
            python_version=f"{sys.version_info.major}.{sys.version_info.minor}",
        )
        ours = {"run_otter.py": _SCRIPT.format(module=__name__)}
        with (
            zipfile.ZipFile("otter.zip") as theirs,
            zipfile.ZipFile(path, "w") as archive,
        ):
            for member in theirs.infolist():
                archive.writestr(
                    member, ours.get(member.filename) or theirs.read(member)
                )


def main(autograder: str) -> None:
    """Grade the upload, and write results for Gradescope and ``otter grade``."""
    folder = Path(autograder)
    results = _grade(folder, folder / "submission")
    report = results.to_gradescope_dict(AutograderConfig(_CONFIG))
    (folder / "results/results.json").write_text(json.dumps(report), encoding="utf-8")
    (folder / "results/results.pkl").write_bytes(pickle.dumps(results))


class Plugin(AbstractOtterPlugin):
    """Makes ``otter run`` give the marks that the zip's script would."""

    def before_execution(self, submission: Any) -> Any:
        return new_notebook()

    def after_grading(self, results: GradingResults) -> None:
        notebook = Path(self.submission_path)
        vars(results).update(vars(_grade(notebook.parents[1], notebook)))


def _grade(autograder: Path, upload: Path) -> GradingResults:
    facts = json.loads((autograder / "source/files" / _SET).read_bytes())
    hidden = visible = Outcome()
    try:
        code = _code(upload, facts["number"], facts["topic"], facts["term"])
    except CourseError as refusal:
        remarks = [f"Nothing was graded: {refusal}"]
    else:
        limits = Limits(**facts["limits"])
        job = Job(code, facts["tests"], checks=facts["checks"])
        hidden, visible = (
            run_job(replace(job, hidden=each), limits, threading.Event())
            for each in (True, False)
        )
        remarks = [] if visible.student_id else ["STUDENT_ID is not filled in."]
        remarks += map(describe_incident, visible.incidents)
    results = GradingResults(
        [
            _test_file(source, {True: hidden.cases.get(q), False: visible.cases.get(q)})
            for q, source in facts["tests"].items()
        ]
    )
    results.set_output("\n".join(remarks))
    return results


def _code(upload: Path, number: int, topic: str, term: str) -> dict[str, str]:
    hand_in, *others = collect(upload).hand_ins
    if others:
        raise CourseError(f"there are {len(others) + 1} notebooks. Upload only one.")
    if refusal := hand_in.fault or hand_in.notebook.refusal(number, topic):
        raise CourseError(f"{refusal}. Upload your notebook of set {number}.")
    return hand_in.notebook.code(term)


def _test_file(
    source: str, verdicts: dict[bool, list[Case] | None]
) -> ExceptionTestFile:
    """Return a question's results in otter's terms, without the tests' source."""
    written = ExceptionTestFile.from_string(source)
    remaining = {hidden: list(cases or []) for hidden, cases in verdicts.items()}
    results = []
    for case in written.test_cases:
        queue = remaining[bool(case.hidden)]
        verdict = queue.pop(0) if queue else None
        name = verdict["name"] if verdict else case.name
        feedback = verdict["feedback"] if verdict else "This test was not run."
        bare = TestCase(name, None, case.hidden, case.points, None, None)
        results.append(TestCaseResult(bare, feedback or "Passed.", not feedback))
    cases = [result.test_case for result in results]
    test_file = ExceptionTestFile(written.name, written.name, cases, False)
    test_file.test_case_results = results
    test_file.update_score(sum(case["earned"] for case in verdicts[True] or []))
    return test_file
