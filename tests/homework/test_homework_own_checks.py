"""An instructor's own set 7, with its checks beside its master or in the package."""

import json
import shutil
import subprocess
import sys
import zipfile
from importlib.util import find_spec

import homework_toy as toy
import nbformat
import platform_rules as rules
import pytest
from nbformat.v4 import new_code_cell

from svmlib.course.cli import main
from svmlib.course.errors import CourseError
from svmlib.course.homework import sets
from svmlib.course.homework.checking import find_check
from svmlib.course.homework.instructor.marking.desk import _run_solutions
from svmlib.course.homework.instructor.releasing import autograder
from svmlib.course.homework.instructor.releasing.assignment import build
from svmlib.course.homework.instructor.releasing.export import SETS, export
from svmlib.course.homework.instructor.table.gradebook import Gradebook
from svmlib.course.homework.running.notebook import parse
from svmlib.course.homework.running.supervisor import Limits

ROOMY = Limits(600, 2048)
CHECKS = r"""'''Quotes, a backslash and what IPython takes for its own must all survive.

>>> 1
%time
'''
from __future__ import annotations

from dataclasses import dataclass

from ..checking import expect

@dataclass
class Data:
    factor: int = 2
    pattern: str = "\\d\té"

def doubles(trial):
    x = trial.rng.normal()
    expect(trial.call("double", x) == Data.factor * x, "Not twice as much.")
"""
WRONG = "def double(x):\n    return 3 * x"


def write_set(folder, checks=CHECKS, module="hw7", check="doubles"):
    master = toy.master()
    master.cells[1:] = [
        new_code_cell(f"from svmlib.course.homework.sets import {module}\n{toy.SETUP}"),
        *toy.question(
            f"name: q1\nchecks:\n  {check}: 2",
            new_code_cell(f"{toy.DOUBLE}  # SOLUTION"),
        ),
        *toy.question(
            "name: q2\nmanual: true\npoints: 4",
            new_code_cell(f"print({module}.Data().factor * 21)  # SOLUTION"),
        ),
    ]
    toy.write_masters(folder, master)
    (folder / "hw9.ipynb").rename(folder / "hw7.ipynb")
    if checks is not None:
        (folder / "hw7.py").write_text(checks, encoding="utf-8-sig", newline="\r\n")
    return folder


@pytest.fixture(scope="module")
def own_masters(tmp_path_factory):
    return write_set(tmp_path_factory.mktemp("own"))


@pytest.fixture(scope="module")
def own(own_masters):
    return build(own_masters, 7)


@pytest.fixture
def in_package(tmp_path, monkeypatch):
    """Put a module where a file in svmlib/course/homework/sets would be."""

    def put(name):
        toy.write_files(tmp_path / "sets", {f"{name}.py": CHECKS})
        monkeypatch.setattr(sets, "__path__", [str(tmp_path / "sets")])
        for names, key in (sys.modules, f"{sets.__name__}.{name}"), (vars(sets), name):
            monkeypatch.setitem(names, key, None)
            del names[key]

    return put


def test_svmlib_leaves_the_name_to_instructors(own):
    assert own.checks == {"hw7": CHECKS}
    assert find_spec(f"{sets.__name__}.hw7") is None


def test_the_notebook_carries_its_checks_to_a_student(own, tmp_path, capsys):
    (cell,) = (cell for cell in own.student.cells if "Grader(" in cell.source)
    assert cell.metadata.jupyter.source_hidden
    notebook = json.loads(toy.answered(own, "So."))
    notebook["metadata"] = {}
    intact = new_code_cell(r'assert hw7.Data.pattern == "\\d\té"')
    notebook["cells"].append(intact)
    text = json.dumps(notebook)
    for answer, status in ("2 * x", 0), ("3 * x", 1):
        (tmp_path / "mine.ipynb").write_text(text.replace("2 * x", answer))
        assert main(["homework", "check", str(tmp_path / "mine.ipynb")]) == status
    said = capsys.readouterr().out
    assert said.count("Not twice as much.") == 1 and "statements failed" not in said


def test_the_grader_uses_the_masters_checks_as_they_now_are(own, grade, tmp_path):
    right = toy.answered(own, "So.")
    edited = right.replace("factor: int = 2", "factor: int = 3")
    files = {
        "Ann.ipynb": right,
        "Bo.ipynb": edited.replace("2 * x", "3 * x"),
        # Released when the checks were still in the instructor's copy of the package.
        "Cy.ipynb": toy.hand_in(
            "from svmlib.course.homework.sets import hw7", toy.DOUBLE, set=7
        ),
    }
    rows = grade(files, assignment=own)
    assert [row["q1"] for row in rows.values()] == ["2", "0", "2"]
    assert {row["status"] for row in rows.values()} == {"ok"}

    mended = write_set(tmp_path / "mended", CHECKS.replace("int = 2", "int = 3"))
    rows = grade(assignment=build(mended, 7))
    assert [row["q1"] for row in rows.values()] == ["0", "2", "0"]

    cells = _run_solutions(Gradebook.open(tmp_path / "g.csv", mended), ROOMY)
    assert "63" in json.dumps([cell.outputs for cell in cells])


def test_their_feedback_is_returned(own_masters, own, grade, tmp_path):
    gradebook = rules.table(rules.canvas_gradebook()).replace(
        "Homework 9", "Homework 7"
    )
    roster = toy.write_files(tmp_path, {"roster.csv": gradebook}) / "roster.csv"
    files = rules.download(rules.canvas_name, lambda n: toy.hand_in(WRONG, set=7))
    (tmp_path / "in.zip").write_bytes(toy.zipped(files))
    grade(assignment=own, source=tmp_path / "in.zip", rosters=[roster])
    for row in filter(lambda row: row["file"], toy.read_rows(tmp_path / "g.csv")):
        toy.edit_table(tmp_path / "g.csv", row["platform_id"], {toy.RUBRIC: "1"})
    options = ["--roster", roster, "--out", tmp_path / "back", "--masters", own_masters]
    command = ["homework", "return", tmp_path / "g.csv", "--scale", *options]
    assert main([*map(str, command)]) == 0
    with zipfile.ZipFile(tmp_path / "back/feedback.zip") as archive:
        assert any(b"Not twice as much." in archive.read(n) for n in archive.namelist())


def test_release_and_the_zip_need_nothing_but_the_masters(own_masters, own, tmp_path):
    out = ["--out", str(tmp_path), "--masters", str(own_masters)]
    assert main(["homework", "release", "7", *out]) == 0
    solutions = (tmp_path / "solutions/hw7.ipynb").read_text(encoding="utf-8")
    assert "q1: all checks passed." in solutions
    with zipfile.ZipFile(tmp_path / "hw7-autograder.zip") as archive:
        archive.extractall(tmp_path / "source")
    for code, total in (toy.DOUBLE, 2), (WRONG, 0):
        toy.write_files(tmp_path, {"upload/a.ipynb": toy.hand_in(code, set=7)})
        assert autograder._grade(tmp_path, tmp_path / "upload").total == total


def test_checks_in_the_package_work_as_they_did(in_package, tmp_path):
    in_package("hw7")
    homework = build(write_set(tmp_path / "masters", None), 7)
    assert homework.checks == {} and "carry" not in nbformat.writes(homework.student)
    kept = find_check("hw7.doubles")
    build(write_set(tmp_path / "other"), 7)
    assert find_check("hw7.doubles") is kept


def test_the_two_sets_7_are_never_taken_for_each_other(
    own, grade, in_package, tmp_path, capsys
):
    grade({"Ann.ipynb": toy.answered(own, "So.")}, assignment=own)
    table = (tmp_path / "g.csv").read_bytes()
    in_package("electives")
    folder = write_set(tmp_path / "shipped", None, "electives", "electives.doubles")
    shipped = build(folder, 7)

    for homework, other, words in (own, shipped, "is"), (shipped, own, "is not"):
        hand_in = parse(toy.answered(homework, "So."))
        assert hand_in.refusal(7, homework.topic) == ""
        refusal = parse(toy.answered(other, "So.")).refusal(7, homework.topic)
        assert refusal == f"wrong set: this {words} svmlib's set on the electives"

    path = tmp_path / "g.csv"
    for command in ["mark", path], ["grade", 7, tmp_path / "in", "--out", path]:
        assert main(["homework", *map(str, command), "--masters", str(folder)]) == 1
        assert "holds the grades of another set 7" in capsys.readouterr().err
    assert path.read_bytes() == table


@pytest.mark.parametrize(
    ("checks", "cause"),
    [
        (None, "has no hw7.doubles. Checks are looked up in hw7.py beside the master"),
        ("def other(trial): ...", "has no hw7.doubles"),
        ("import os\nimport no_such", r"hw7\.py, line 2: ModuleNotFoundError"),
        ("def doubles(:", r"hw7\.py: SyntaxError: .*line 1"),
        (f"{CHECKS}answer = 4  # SOLUTION", "holds a solution"),
    ],
)
def test_faulty_checks_are_named(tmp_path, checks, cause):
    with pytest.raises(CourseError, match=cause):
        build(write_set(tmp_path, checks), 7)
    assert not hasattr(sets, "hw7")


def test_a_stray_script_never_reaches_the_students(in_package, tmp_path):
    toy.write_files(toy.write_masters(tmp_path / "unused"), {"hw9.py": toy.DOUBLE})
    assert build(tmp_path / "unused", 9).checks == {}
    in_package("hw7")
    paired = write_set(tmp_path / "paired", f"# # BEGIN QUESTION\n{toy.DOUBLE}")
    assert build(paired, 7).checks == {}


@pytest.mark.skipif(shutil.which("git") is None, reason="git is missing")
def test_an_export_serves_new_notebooks_and_old_ones(tmp_path):
    course, public = tmp_path / "course", tmp_path / "public"
    masters = write_set(course / "homework/masters")
    toy.write_files(course, {"pyproject.toml": "", "svmlib/__init__.py": ""})
    for command in ["init"], ["add", "."]:
        subprocess.run(["git", "-C", course, *command], check=True, capture_output=True)
    export(course, masters, public)
    assert "Not twice" in (public / "homework/student/hw7.ipynb").read_text("utf-8")
    assert (public / SETS / "hw7.py").read_text(encoding="utf-8") == CHECKS
    assert not (public / "homework/masters").exists()
