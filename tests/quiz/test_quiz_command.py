import os
import re
import shlex
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from quiz_toy import PUBLIC, SECRET, files, make_course, quiz

from svmlib.course.cli import main
from svmlib.course.errors import CourseError
from svmlib.course.homework.instructor.releasing.export import export
from svmlib.course.quiz import Number
from svmlib.course.quiz.exam.selection import select, total_minutes
from svmlib.course.quiz.loading import load_questions
from svmlib.course.quiz.model import Question


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(make_course(tmp_path / "course"))
    return tmp_path / "course"


def page(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def sit(article):
    """Answer one of the toy's questions from the paper alone."""
    text = article.get_text()
    if found := re.search(r"quotient of (\S+) and (\d+)", text):
        return int(found[1]) / int(found[2])
    twice = re.search(r"twice (\d+)", text)
    right = [str(2 * int(twice[1]))] if twice else ["Blue", "Wet"]
    options = [item.get_text() in right for item in article.select("li")]
    return "ABCD"[options.index(True)]


def test_the_key_marks_each_paper_right(course):
    assert quiz("--variants", 12) == 0
    key = page(course / "out/key.html")
    rows = key.select(".marking tbody")
    assert len(rows) == 12
    for number, row in enumerate(rows, start=1):
        paper = page(course / f"out/paper-{number}.html")
        assert key.b.text in paper.select_one(".running").text
        for article, cell in zip(paper("article"), row("a"), strict=True):
            answer = sit(article)
            solution = key.select_one(cell["href"])
            assert solution.p.text == article.p.text
            if isinstance(answer, str):
                assert cell.text == answer
            else:
                decimal = re.split("[=≈]", cell.text)[-1].replace("−", "-")
                assert float(decimal) == pytest.approx(answer, abs=5e-4)
        assert not re.search(
            "Look up|Too warm|Swim|long enough|secret", str(paper.body)
        )


def test_papers_differ_from_each_other_and_from_the_site(course):
    assert quiz("--variants", 44) == 0  # All that `share` has left.
    text = page(course / "out/all-papers.html").get_text()
    site = " ".join(
        v.text for v in load_questions(course / "questions")["share"].site_variants
    )
    asked = re.findall(r"quotient of \S+ and \d", text + site)
    assert len(asked) == len(set(asked)) == 13 * 4


def test_the_command_in_the_key_repeats_the_quiz_in_another_process(course):
    assert quiz("--seed=-it's  cafe\u0301", "--exclude", "sea", "--minutes", 5) == 0
    command = shlex.split(page(course / "out/key.html").select("p > code")[-1].text)
    assert "--seed=-it's café" in command
    environment = os.environ | {"PYTHONHASHSEED": "7", "TZ": "Asia/Tokyo"}
    again = [sys.executable, "-m", *command, "--out", "again"]
    subprocess.run(again, check=True, env=environment, capture_output=True)
    assert files(course / "again") == files(course / "out")


def test_one_more_paper_changes_no_other_and_another_seed_does(course):
    quiz(), quiz("--variants", 4, out="more"), quiz("--seed", "other", out="other")
    first = [files(course / name)["paper-3.html"] for name in ("out", "more", "other")]
    assert first[0] == first[1] != first[2]


def test_an_instructors_text_stays_text(course):
    assert quiz("--title", "<i>Mid</i> $term$", "--rules", "One <A4> sheet.") == 0
    paper, key = page(course / "out/paper-1.html"), page(course / "out/key.html")
    assert paper.h1.text == "<i>Mid</i> $term$"
    assert "Kernels & co, Spring" in paper.text and "One <A4> sheet." in paper.text
    assert "That <b>adds</b> 20." in key.text


def test_public_questions_are_pointed_out_and_can_be_left_out(course, capsys):
    quiz()
    assert "carry 1 of the 7 marks" in capsys.readouterr().out
    quiz("--unseen", out="unseen")
    assert "public" not in capsys.readouterr().out
    text = page(course / "unseen/paper-1.html").text
    assert "The sea?" in text and "The sky?" not in text


def test_it_works_outside_a_course_and_lists_without_writing(
    tmp_path, monkeypatch, capsys
):
    own = make_course(tmp_path / "course") / "questions"
    monkeypatch.chdir(tmp_path)
    assert main(["quiz", "--lectures", "2,91", "--list", "--bank", str(own)]) == 0
    listed = capsys.readouterr().out
    assert re.search(r"sea +concept, exams only", listed) and "share" not in listed
    assert quiz("--lectures", 2, "--variants", 1) == 0
    assert "Support Vector Machines" in page(tmp_path / "out/paper-1.html").text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--lectures 89-90", "no questions on lecture 89; the bank covers"),
        ("--minutes 8", "only 7 minutes"),
        ("--minutes 7 --unseen", "only 6 minutes"),
        ("--lectures 90 --minutes 1", "shortest question takes 2"),
        ("--minutes 4 --include share,double", "take 5 minutes"),
        ("--exclude shar", "Is it share?"),
        ("--exclude sea --include sea", "both included and excluded"),
        ("--lectures 90 --exclude share,double", "every question"),
        ("--variants 45", "only 44 variants"),
        ("--variants 1000000", "at most 500"),
        ("--seed=", "needs --seed"),
        ("--bank nowhere", "not a folder with .py files"),
        ("--out book/quiz", "which students are given"),
        ("--out questions", "holds other work, such as public.py"),
        ("--out questions --replace", "holds other work"),
        ("--out questions/public.py", "is a file"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(course, capsys, options, message):
    before = sorted(course.rglob("*"))
    assert quiz(*options.split()) == 1
    assert message in capsys.readouterr().err
    assert sorted(course.rglob("*")) == before


@pytest.mark.parametrize("option", ["--lectures=6-1", "--lectures=all", "--variants=0"])
def test_a_malformed_option_is_refused(option, capsys):
    with pytest.raises(SystemExit):
        quiz(option)
    assert repr(option.partition("=")[2]) in capsys.readouterr().err


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("def sea():", "def sea(:", "SyntaxError"),
        ("lecture=91", "lecture='x'", "line 5 cannot be read"),
        ("def sea", "def share", "two questions are called share"),
        ('"Wet"', "wet", "NameError"),
        ('"Swim."', r'r"$\swim$"', r"unknown \swim"),
        ('"Try it."', '"$x^$"', "not valid TeX"),
        ('"Try it."', r'r"$\frac{1}{2$"', "not valid TeX"),
    ],
)
def test_a_broken_question_names_its_file(course, capsys, old, new, message):
    (course / "questions/secret.py").write_text(SECRET.replace(old, new))
    assert quiz() == 1
    said = capsys.readouterr().err
    assert message in said and "secret.py" in said
    assert not (course / "out").exists()


def test_an_earlier_quiz_is_replaced_only_on_request(course, capsys):
    assert quiz() == quiz() == 0
    (course / "out/notes.txt").write_text("Mine.")
    before = files(course / "out")
    assert quiz("--variants", 2) == 1
    assert "--replace" in capsys.readouterr().err and files(course / "out") == before
    assert quiz("--variants", 2, "--replace") == 0
    assert set(before) - set(files(course / "out")) == {"paper-3.html"}


def test_a_public_export_holds_no_exam(course, tmp_path):
    def export_to(name, *adding):
        subprocess.run(["git", "init", "-q"], check=True)
        subprocess.run(["git", "add", *adding], check=True)
        export(course, tmp_path / "no masters", tmp_path / name)
        return {path.name for path in (tmp_path / name).rglob("*.*")}

    quiz()
    assert export_to("first", ".") == {"_toc.yml", "course.yml", "public.py"}
    (course / "questions/public.py").write_text(PUBLIC + SECRET)
    with pytest.raises(CourseError, match=r"public\.py holds both"):
        export_to("mixed", ".")
    (course / "questions/public.py").write_text(PUBLIC)
    with pytest.raises(CourseError, match=r"key\.html holds a quiz"):
        export_to("forced", "-f", "out/key.html")


def test_the_choice_fills_the_time_evenly_and_mostly_with_generators():
    def made(lecture, index):
        variant = Number("?", answer=1, solution="So.")
        make = (lambda draw: variant) if index < 4 else (lambda: variant)
        make.__name__ = f"q{lecture}_{index}"
        return Question(
            make, lecture, 3 if index < 4 else 1, (lecture, index) == (2, 6)
        )

    offered = [made(lecture, index) for lecture in range(1, 7) for index in range(7)]
    seen = set()
    for seed in map(str, range(20)):
        chosen = select(offered, seed, minutes=45)
        seen.update(chosen)
        counts = Counter(question.lecture for question in chosen).values()
        assert total_minutes(chosen) == 45
        assert len(counts) == 6 and max(counts) - min(counts) <= 1
        share = Fraction(sum(question.generated for question in chosen), len(chosen))
        assert 0.55 <= share <= 0.75
        assert sum(question.exam_only for question in chosen) == 1
    assert seen >= {question for question in offered if question.lecture != 2}


def test_the_example_in_the_manual_makes_a_quiz(course):
    manual = Path(__file__).parents[2] / "docs" / "quizzes.md"
    example = re.search(r"(?s)```python\n(.*?)```", manual.read_text(encoding="utf-8"))
    (course / "questions/manual.py").write_text(example[1], encoding="utf-8")
    assert quiz("--lectures", 2, "--minutes", 3) == 0
    assert "The boundary lies midway" in page(course / "out/key.html").text
