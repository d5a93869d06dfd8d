"""Find the questions: svmlib's bank, and those in a course's own folder."""

import pkgutil
import runpy
import traceback
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from svmlib.course.errors import CourseError
from svmlib.course.quiz import bank
from svmlib.course.quiz.model import Question

OWN_FOLDER = "questions"


def load_questions(*folders: Path) -> dict[str, Question]:
    """Return the questions of the bank and the folders by name, in lecture order.

    Those for exams only are among them, and have no `site_variants`.
    """
    found: dict[str, Question] = {}
    for names in _namespaces(folders):
        for question in names.values():
            if isinstance(question, Question):
                first = found.setdefault(question.name, question)
                if first is not question:
                    raise CourseError(
                        f"two questions are called {question.name} ({first.place}; "
                        f"{question.place}). Rename one."
                    )
    return dict(sorted(found.items(), key=lambda item: item[1].lecture))


def _namespaces(folders: tuple[Path, ...]) -> Iterator[dict[str, Any]]:
    for module in pkgutil.iter_modules(bank.__path__, f"{bank.__name__}."):
        yield vars(import_module(module.name))
    for folder in dict.fromkeys(folder.resolve() for folder in folders):
        yield from map(_run, sorted(folder.glob("[!.]*.py")))


def _run(path: Path) -> dict[str, Any]:
    try:
        return runpy.run_path(str(path))
    except Exception as error:  # The file may be anybody's code.
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {f.lineno}" for f in frames if f.filename == str(path)]
        raise CourseError(
            f"the questions in {path}{lines[-1] if lines else ''} cannot be read: "
            f"{type(error).__name__}: {error}"
        ) from error
