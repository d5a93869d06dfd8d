"""Change a lecture as a student might, and run it: ``python -m ...edition.trial``."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import nbformat

from svmlib.course import notebooks
from svmlib.course.edition import changes
from svmlib.course.edition.lecture import Lecture
from svmlib.course.edition.references import References
from svmlib.course.edition.runtime import NO_LONGER
from svmlib.course.edition.sources import read_cells
from svmlib.course.errors import CourseError
from svmlib.course.folder import lectures
from svmlib.course.quiz.placing import Questions


@dataclass(frozen=True)
class Trial:
    """The `assignments` made, and the `remarks`: lapsed checks and warnings."""

    assignments: list[str]
    remarks: list[str]


def try_changes(path: Path, seed: int) -> Trial:
    """Run the lecture with every place changed; seed 0 takes the first values named."""
    random = Random(f"{path.stem} {seed}") if seed else None
    source, assignments = read_cells(path), []
    for cell in source:
        if cell.is_code and not cell.solves:
            cell.source, made = changes.changed(cell.source, random)
            assignments += made
    if not assignments:
        raise CourseError(f"{path} has no comment that starts with '{changes.MARK}'.")
    lecture = Lecture(source, path.name, None, Questions(path.parent.parent))
    edition = lecture.notebook(References(works={}))
    try:
        finished = notebooks.run(nbformat.from_dict(edition), path)
    except CourseError as error:
        raise CourseError(f"with {'; '.join(assignments)}\n{error}") from None
    remarks = []
    for cell in finished.cells:
        for output in cell.get("outputs", []):
            lines = output.get("text", "").splitlines()
            if output.get("name") == "stderr":
                remarks.append(f"warns: {lines[0]}")
            remarks += [
                f"lapses: {after.strip()}" if line.endswith(":") else line
                for line, after in zip(lines, [*lines[1:], ""], strict=False)
                if NO_LONGER in line
            ]
    return Trial(assignments, list(dict.fromkeys(remarks)))


def main(argv: Sequence[str] | None = None) -> int:
    """Try the named lectures, or all; return 1 if a change stopped any."""
    parser = argparse.ArgumentParser(
        prog="python -m svmlib.course.edition.trial",
        description="Run lectures with new values at the places marked 'Change it'.",
    )
    parser.add_argument("paths", nargs="*", type=Path, help="default: lectures/*.ipynb")
    parser.add_argument(
        "--seeds",
        nargs="+",
        type=int,
        default=[0, 1],
        help="one run each; 0 takes the first values named (default: 0 1)",
    )
    args = parser.parse_args(argv)
    paths = args.paths or lectures(Path())
    if not paths:
        parser.error("no lectures/*.ipynb here: run this in the course folder")

    status = 0
    for path in paths:
        for seed in args.seeds:
            try:
                trial = try_changes(path, seed)
            except CourseError as error:
                print(f"{path}, seed {seed}: FAILED: {error}", file=sys.stderr)
                status = 1
            else:
                print(f"{path}, seed {seed}: ran with {'; '.join(trial.assignments)}")
                print(
                    "".join(f"  {line}\n" for line in trial.remarks), end="", flush=True
                )
    return status


if __name__ == "__main__":
    sys.exit(main())
