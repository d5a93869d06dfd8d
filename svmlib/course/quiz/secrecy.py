"""Recognise the files that must stay out of a public copy of the course."""

import ast
from pathlib import Path

from svmlib.course.errors import CourseError

QUIZ_MARK = '<meta name="generator" content="svmlib quiz">'


def is_from_quiz(path: Path) -> bool:
    """Say whether the file is a paper or a key that ``svmlib quiz`` wrote."""
    is_page = path.suffix == ".html" and path.is_file()
    return is_page and QUIZ_MARK.encode() in path.read_bytes()


def holds_exam_questions(path: Path) -> bool:
    """Say, without running it, whether the file has questions for exams only.

    One that has public questions too can be neither published nor left out.
    """
    if path.suffix != ".py" or b"exam_only" not in (source := path.read_bytes()):
        return False
    try:
        calls = [n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Call)]
    except SyntaxError as error:
        raise CourseError(
            f"{path} may hold exam questions, and cannot be read: {error}"
        ) from error
    secret = [call for call in calls if any(map(_asks_for_secrecy, call.keywords))]
    declared = [c for c in calls if ast.unparse(c.func).split(".")[-1] == "question"]
    if secret and any(call not in secret for call in declared):
        raise CourseError(
            f"{path} holds both public questions and some for exams only. "
            "Move the latter into a file of their own, which will be left out."
        )
    return bool(secret)


def _asks_for_secrecy(keyword: ast.keyword) -> bool:
    return keyword.arg == "exam_only" and ast.unparse(keyword.value) != "False"
