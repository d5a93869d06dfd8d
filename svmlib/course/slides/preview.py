"""Build one lecture's page and deck, quickly: ``svmlib slides``.

They are built in a copy of the course in which most other pages are only their titles,
so the numbers are the site's.
"""

import hashlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from svmlib.course import folder, runs
from svmlib.course.errors import CourseError
from svmlib.course.quiz.loading import OWN_FOLDER
from svmlib.course.settings import read_settings
from svmlib.course.slide_cells import holds_slides
from svmlib.course.slides import BODIES, deck
from svmlib.course.slides.labels import defined_labels
from svmlib.course.slides.pages import LECTURES, SLIDES, Site

BUILD = Path("book", "_build")
PREVIEW = BUILD / "preview"
HTML = PREVIEW / "_build" / "html"


def preview(course: Path, name: str) -> None:
    """Build the page and the deck of the lecture with this number or file name."""
    listed = runs.listed_notebooks(course)
    path = _choose([each for each in listed if each.parent.name == LECTURES], name)
    cache_folder = course / BUILD / ".jupyter_cache"
    listed[path] = runs.with_outputs(listed[path], path, cache_folder=cache_folder)
    sources = _abridged(course, listed, path)

    stamp, digest = course / PREVIEW / "sources.sha256", _digest(sources)
    if not (stamp.is_file() and stamp.read_bytes() == digest):
        print("Writing the page ...", flush=True)
        if _build_pages(course / PREVIEW, sources, path.stem):
            stamp.write_bytes(digest)

    bodies = sorted((course / PREVIEW / "_build" / ".doctrees" / BODIES).glob("*.html"))
    site = Site(course, course / HTML, bodies, read_settings(course).title)
    deck.copy_presenter(site)
    if faults := deck.write(site.pages[path.stem], site):
        raise CourseError("\n  ".join([f"{path.name} has mistakes:", *faults]))
    for kind, place in (("page", LECTURES), ("deck", SLIDES)):
        print(f"The {kind} is at {(site.html / place / f'{path.stem}.html').as_uri()}")


def _choose(lectures: list[Path], name: str) -> Path:
    for path in lectures:
        number = path.stem.partition("_")[0]
        if Path(name).stem == path.stem or name.lstrip("0") == number.lstrip("0"):
            return path
    known = ", ".join(path.stem for path in lectures)
    raise CourseError(f"book/_toc.yml lists no lecture {name!r}; it has {known}.")


def _abridged(
    course: Path, listed: dict[Path, NotebookNode], lecture: Path
) -> dict[Path, bytes]:
    """Return the course's files, cut down to what `lecture` refers to."""
    text = " ".join(cell.source for cell in listed[lecture].cells)
    mentioned = set(re.findall(r"\w+(?:[-:]\w+)*", text))
    sources = {}
    questions = sorted((course / OWN_FOLDER).glob("*.py"))
    for name in [
        *folder.course_files(course),
        *(x.relative_to(course) for x in questions),
    ]:
        path = course / name
        sources[name] = path.read_bytes()
        if path.suffix == ".ipynb" and path in listed:
            notebook = listed[path]
            cells = [cell for cell in notebook.cells if not holds_slides(cell)]
            if path != lecture and mentioned.isdisjoint(defined_labels(path)):
                title = _outline("\n".join(cell.source for cell in cells), set())
                cells = [new_markdown_cell(title, id="title")]
            metadata = notebook.metadata | {"mystnb": {"execution_mode": "off"}}
            abridged = nbformat.from_dict(
                {**notebook, "cells": cells, "metadata": metadata}
            )
            sources[name] = nbformat.v4.writes(abridged).encode()
        elif path.suffix == ".md" and b"{bibliography}" not in sources[name]:
            sources[name] = _outline(sources[name].decode(), mentioned).encode()
    return sources


def _outline(markdown: str, labels: set[str]) -> str:
    """Return a page with the same title, and empty sections for those of `labels`."""
    title = re.search(r"(?m)^# .*", markdown)
    kept = labels.intersection(re.findall(r"(?m)^\((\S+)\)=", markdown))
    sections = [f"({label})=\n## {label}" for label in sorted(kept)]
    return "\n\n".join([title[0] if title else "# Untitled", *sections])


def _digest(sources: dict[Path, bytes]) -> bytes:
    return hashlib.sha256(repr(sources).encode()).hexdigest().encode()


def _build_pages(copy: Path, sources: dict[Path, bytes], lecture: str) -> bool:
    """Build the copy, pass on the warnings about `lecture`, and say if it had none."""
    if copy.exists():
        shutil.rmtree(copy)
    for name, content in sources.items():
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (copy / name).write_bytes(content)
    command = [
        *(sys.executable, "-c", "from jupyter_book.cli.main import main; main()"),
        *("build", ".", "--path-output", ".", "--quiet"),
        *("--config", "book/_config.yml", "--toc", "book/_toc.yml"),
    ]
    result = subprocess.run(
        command, cwd=copy, capture_output=True, text=True, check=False
    )
    if result.returncode != 0:
        raise CourseError(f"the page did not build.\n{result.stderr}")
    # The other pages, cut short, are bound to have broken references.
    warnings = [line for line in result.stderr.splitlines() if f"/{lecture}." in line]
    for warning in warnings:
        print(warning, file=sys.stderr)
    return not warnings
