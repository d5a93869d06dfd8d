"""Lay out one lecture as the cells of a student's notebook."""

import json
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from svmlib.course.edition import changes
from svmlib.course.edition.blocks import Block, blocks
from svmlib.course.edition.checks import softened
from svmlib.course.edition.prose import Prose, listing, quoted
from svmlib.course.edition.references import References, Target
from svmlib.course.edition.sources import Cell
from svmlib.course.quiz.placing import Questions

Notebook = dict[str, Any]

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
SETUP = """\
# With these, a check that your changes have made false says so, and the rest runs.
from svmlib.course.edition.runtime import run_solution, soft_check, still_applies"""
ADVICE = (
    "**Run all the cells** to draw the figures. Solutions stay folded, and run only "
    "when you ask."
)
INVITATION = (
    "Then **change something**, and run them all again. The text and the captions "
    "describe the values that the lecture came with."
)
ANSWER = """\
# Your answer. To run the solution's code instead, take the # off the next line.
# run_solution({label})"""
LIVE = " *On the course's website this figure is live.*"
_FOLDED_TAGS = {"hide-cell", "hide-input", "remove-cell", "remove-input"}
_END_OF_FOLD = "</details>"


class Lecture:
    """A lecture that is laid out and numbered, but whose references are still MyST."""

    def __init__(
        self, source: list[Cell], page: str, number: int | None, questions: Questions
    ) -> None:
        self.page, self.prose = page, Prose(number, questions)
        self._cells: list[Cell] = []
        self._invitations: list[str] = []
        self._solutions: dict[str, Cell] = {}
        for solves, cells in groupby(source, key=lambda cell: cell.solves):
            if solves:
                self._add_solution(solves, list(cells))
            else:
                for cell in cells:
                    (self._add_code if cell.is_code else self._add_text)(cell)
        self._add_opening()

    def targets(self) -> dict[str, Target]:
        """Return what can be referred to: its page, and each of its labels."""
        names = {self.page: self.prose.title} | self.prose.names
        return {label: Target(name, self.page) for label, name in names.items()}

    def notebook(self, references: References) -> Notebook:
        """Return the finished notebook, as the dictionary that its file holds."""
        cited: set[str] = set()
        cells = [
            cell
            if cell.is_code
            else Cell(False, references.resolve(cell.source, self.page, cited))
            for cell in self._cells
        ]
        if cited:
            works = sorted((references.works[key].line, key) for key in cited)
            items = [
                f'- <a id="cite-{key}" name="cite-{key}"></a>{line}'
                for line, key in works
            ]
            cells.append(Cell(False, "\n".join(["### Works cited", "", *items])))
        return {
            "cells": [stored(cell, f"cell-{n}") for n, cell in enumerate(cells)],
            "metadata": dict(METADATA),
            "nbformat": 4,
            "nbformat_minor": 5,
        }

    def _add_text(self, cell: Cell) -> None:
        for part in _parts(cell.source):
            if text := self.prose.write(part):
                self._cells.append(Cell(False, text))
                if part[0].kind == "solution":
                    self._solutions[part[0].title] = self._cells[-1]

    def _add_code(self, cell: Cell) -> None:
        for place in changes.places(cell.source):
            anchor = f"change-{len(self._invitations) + 1}"
            self.prose.names[anchor] = place.name
            self._invitations.append(
                f"- [Change `{place.name}`](#{anchor}): {place.invitation}"
            )
            signpost = f"**Change it:** `{place.name}` is set in the next cell."
            self._cells.append(
                Cell(False, f'<a id="{anchor}" name="{anchor}"></a>{signpost}')
            )
        code = softened(cell.source, shows_value=cell.shows_value)
        caption = self._caption(cell)
        metadata: dict[str, Any] = {}
        if "raises-exception" in cell.tags:
            metadata["tags"] = ["raises-exception"]
        if _FOLDED_TAGS.intersection(cell.tags) and changes.MARK not in code:
            metadata["jupyter"] = {"source_hidden": True}
            # A folded cell shows its first line.
            if figure := re.search(r"\*\*(.+?)\*\*", caption):
                code = f"# Draw {figure[1]}\n{code}"
            elif code.startswith(("import ", "from ")):
                code = f"# Imports\n{code}"
        self._cells.append(Cell(True, code, metadata))
        if caption:
            self._cells.append(Cell(False, caption))

    def _add_solution(self, label: str, cells: list[Cell]) -> None:
        # Not a folded code cell: Run All would run it, and not every viewer folds one.
        fold = self._solutions[label]
        parts = [fold.source.removesuffix(_END_OF_FOLD).rstrip()]
        for cell in cells:
            parts += [listing(cell.source), self._caption(cell)]
        fold.source = "\n\n".join(filter(None, [*parts, _END_OF_FOLD]))
        answer = Cell(True, ANSWER.format(label=json.dumps(label)))
        if answer not in self._cells:
            self._cells.append(answer)

    def _caption(self, cell: Cell) -> str:
        figure = cell.metadata.get("mystnb", {}).get("figure", {})
        if not figure.get("caption"):
            return ""
        caption = self.prose.caption("Fig.", figure.get("name", ""), figure["caption"])
        is_live = any(tag.startswith("explorable-") for tag in cell.tags)
        return caption + LIVE if is_live else caption

    def _add_opening(self) -> None:
        note = [ADVICE]
        if self._invitations:
            note = [f"{ADVICE} {INVITATION}", "", *self._invitations]
        opening = [Cell(False, quoted("\n".join(note))), Cell(True, SETUP)]
        after_title = 1 if self._cells and not self._cells[0].is_code else 0
        self._cells[after_title:after_title] = opening


def _parts(text: str) -> Iterator[list[Block]]:
    """Group the blocks of a cell into the cells that they become.

    A heading starts a cell, so that its section can be collapsed. The title, and each
    solution and question, stand alone.
    """
    part: list[Block] = []
    for block in blocks(text):
        alone = block.kind in ("solution", "question") or block.level == 1
        if part and (alone or block.kind == "heading"):
            yield part
            part = []
        part.append(block)
        if alone:
            yield part
            part = []
    yield part


def stored(cell: Cell, identifier: str) -> dict[str, Any]:
    """Return `cell` as a notebook's file holds it."""
    kind = "code" if cell.is_code else "markdown"
    unrun: dict[str, Any] = {"execution_count": None, "outputs": []}
    return {
        "cell_type": kind,
        "id": identifier,
        "metadata": cell.metadata,
        "source": cell.source,
        **(unrun if cell.is_code else {}),
    }
