"""Read a notebook that a student saved, in whatever editor."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

import nbformat
from nbformat.v4.convert import upgrade

from svmlib.course.homework.stamp import (
    FORMAT,
    QUESTION_KEY,
    STAMP_KEY,
    TOPICS,
    with_term,
)
from svmlib.course.homework.student import digest

LARGEST_FILE_MB = 50


class CorruptNotebook(ValueError):
    """A file is no notebook; the message says what it is instead."""


@dataclass(frozen=True)
class Cell:
    """A cell, counted from 1 as JupyterLab does."""

    number: int
    kind: str
    source: str
    question: str | None = None
    outputs: list[Any] = field(default_factory=list)
    attachments: dict[str, Any] = field(default_factory=dict)

    @property
    def step(self) -> str:
        return f"cell {self.number}"


@dataclass(frozen=True)
class Notebook:
    """The cells of a notebook, its stamp, and the visible tests that otter put in."""

    cells: list[Cell] = field(default_factory=list)
    stamp: dict[str, Any] = field(default_factory=dict)
    otter_tests: dict[str, str] = field(default_factory=dict)

    @property
    def fingerprint(self) -> str:
        """A short hash of what was written; the letter keeps it text in a table."""
        return "h" + digest([cell.source for cell in self.cells])[:12]

    def code(self, term: str) -> dict[str, str]:
        """Return all that Run All runs, by step. Tags count for nothing."""
        return {
            cell.step: with_term(cell.source, term)
            for cell in self.cells
            if cell.kind == "code"
        }

    @property
    def topic(self) -> str:
        """Which of svmlib's later sets its code or its tests name, or ``""``."""
        text = "\n".join([*self.code("").values(), *self.otter_tests.values()])
        named = r"homework\.sets\b.*\b{0}\b|['\"]{0}\.\w+['\"],"
        return next((t for t in TOPICS if re.search(named.format(t), text)), "")

    def refusal(self, number: int, topic: str) -> str:
        """Return why it is not run at all as a hand-in of this set, or ``""``."""
        if self.stamp.get("format", FORMAT) != FORMAT:
            return f"unknown format: {self.stamp['format']!r:.20}; upgrade svmlib"
        # Some editors drop the stamp, but every set imports its own module.
        code = "\n".join(self.code("").values())
        found = re.findall(r"homework\.sets import hw(\d{1,3})", code)
        claimed = [int(n) for n in found] or [self.stamp.get("set", number)]
        if number not in claimed:
            return f"wrong set: this is set {claimed[0]!s:.20}"
        if self.topic != topic:
            verb = "is" if self.topic else "is not"
            return f"wrong set: this {verb} svmlib's set on the {self.topic or topic}"
        return ""


def parse(content: bytes | str) -> Notebook:
    """Return the notebook in a file of format 3 or 4."""
    try:
        saved = json.loads(content)
    except (ValueError, RecursionError):
        cause = "not valid JSON" if content.strip() else "an empty file"
        raise CorruptNotebook(cause) from None
    try:
        if "worksheets" in saved:
            saved = upgrade(nbformat.v3.to_notebook_json(saved), 3, 0)
        metadata = saved.get("metadata", {})
        return Notebook(
            [_cell(n, cell) for n, cell in enumerate(saved["cells"], start=1)],
            dict(metadata.get(STAMP_KEY, {})),
            dict(metadata.get("otter", {}).get("tests", {})),
        )
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError):
        raise CorruptNotebook("JSON, but not a notebook") from None


def _cell(number: int, cell: dict[str, Any]) -> Cell:
    return Cell(
        number,
        cell["cell_type"],
        "".join(cell["source"]).encode(errors="replace").decode(),
        cell.get("metadata", {}).get(QUESTION_KEY),
        list(cell.get("outputs") or []),
        dict(cell.get("attachments") or {}),
    )
