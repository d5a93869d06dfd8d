"""One run of ``svmlib homework grade``, from the download to the table and reports."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from svmlib.course.homework.instructor.grading import reports
from svmlib.course.homework.instructor.grading.running import (
    job_for,
    run_all,
    with_outputs,
)
from svmlib.course.homework.instructor.grading.similarity import write_similarity
from svmlib.course.homework.instructor.grading.work import Work, load_work, save_work
from svmlib.course.homework.instructor.platforms.hand_ins import HandIn, collect
from svmlib.course.homework.instructor.platforms.names import printable
from svmlib.course.homework.instructor.platforms.roster import read_roster
from svmlib.course.homework.instructor.releasing.assignment import Assignment
from svmlib.course.homework.instructor.returning.feedback_files import (
    write_feedback_files,
)
from svmlib.course.homework.instructor.table.cells import Row, shown
from svmlib.course.homework.instructor.table.entry import NOT_GRADED, OTHER_TERM, Entry
from svmlib.course.homework.instructor.table.gradebook import Gradebook, files_folder
from svmlib.course.homework.instructor.table.matching import take_in
from svmlib.course.homework.instructor.table.sheet import read_sheet
from svmlib.course.homework.running.outcome import MachineFailure, Outcome
from svmlib.course.homework.running.supervisor import Limits
from svmlib.course.homework.student import digest


@dataclass(frozen=True)
class Report:
    """What a run found. `failed` are the files that the machine could not grade."""

    book: Gradebook
    pass_rates: list[Row]
    strays: list[str]
    similar_pairs: int
    failed: list[str]


def released_questions(submissions: Path, out: Path) -> list[str] | None:
    """Return the questions that the table, or else most of the hand-ins, were given."""
    sheet = read_sheet(out)
    if sheet.number is not None:
        return sheet.chosen
    hand_ins = collect(submissions, exclude=files_folder(out)).hand_ins
    stamps = [each.notebook.stamp for each in hand_ins if each.notebook.stamp]
    votes = Counter(str(stamp.get("questions", "")) for stamp in stamps)
    commonest = max(votes, key=votes.__getitem__, default="")
    return commonest.split(",") if commonest else None


def grade_into(
    assignment: Assignment,
    submissions: Path,
    out: Path,
    limits: Limits,
    n_jobs: int,
    rosters: Sequence[Path] = (),
    confirmed: Sequence[str] = (),
) -> Report:
    """Grade a download into the table `out` and the folder named after it."""
    book = Gradebook(out, assignment)  # Refuse bad input before the long part.
    class_lists = [read_roster(path) for path in rosters]
    found = collect(submissions, exclude=book.folder)
    works = [
        Work([], each.other_files, refusal=_refusal(assignment, each))
        for each in found.hand_ins
    ]
    pairs = list(zip(found.hand_ins, works, strict=True))
    runnable = [(hand_in, work) for hand_in, work in pairs if not work.refusal]
    jobs = [job_for(assignment, hand_in.notebook) for hand_in, _ in runnable]
    outcomes = run_all(jobs, book.folder / "state", limits, n_jobs)
    failed = []
    for (hand_in, work), outcome in zip(runnable, outcomes, strict=True):
        if isinstance(outcome, MachineFailure):
            work.refusal = f"{NOT_GRADED}: {outcome}"
            failed.append(hand_in.file)
        else:
            work.outcome = outcome
    for hand_in, work in pairs:
        work.cells = with_outputs(hand_in.notebook, work.outcome)
        work.outcome = replace(work.outcome, outputs={})

    book.reload()
    for column in confirmed:
        book.sheet.confirm(column)
    book.use_rosters(class_lists)
    # One notebook is no download from which others could have gone.
    is_download = submissions.is_dir() or len(pairs) > 1
    source = digest(str(submissions.resolve()))[:6] if is_download else ""
    arrivals = [_entry(assignment, hand_in, work, source) for hand_in, work in pairs]
    for entry, work in zip(take_in(book.entries, arrivals, source), works, strict=True):
        save_work(book.folder, entry.id, work)
    write_feedback_files(book)

    stored = {entry: load_work(book.folder, entry.id) for entry in book.entries}
    everybody = {entry: work for entry, work in stored.items() if work and entry.file}
    reports.write_marking_sheets(book, everybody)
    rates = reports.write_pass_rates(book, everybody)
    pairs_found = write_similarity(book, everybody)
    return Report(book, rates, list(found.strays), pairs_found, failed)


def _refusal(assignment: Assignment, hand_in: HandIn) -> str:
    notebook = hand_in.notebook
    return hand_in.fault or notebook.refusal(assignment.number, assignment.topic)


def _entry(assignment: Assignment, hand_in: HandIn, work: Work, source: str) -> Entry:
    outcome = work.outcome
    found = {
        "student_id": printable(outcome.student_id),
        "status": printable(work.refusal or outcome.status),
        "file": hand_in.file,
        "fingerprint": hand_in.notebook.fingerprint,
    }
    if not work.refusal.startswith(NOT_GRADED):
        found |= {q.name: shown(outcome.score(q.name)) for q in assignment.tested}
    sections = assignment.layout.sections(work.cells)
    files = [digest(content.hex()) for content in work.other_files.values()]
    answers = {
        question.name: digest(
            [
                (cell.source, cell.attachments)
                for cell in sections.get(question.name, [])
            ],
            files,
        )[:6]
        for question in assignment.marked
    }
    remarks = [] if work.refusal else _remarks(assignment, hand_in, outcome)
    return Entry("", found, {}, hand_in.student, source, "", remarks, answers)


def _remarks(assignment: Assignment, hand_in: HandIn, outcome: Outcome) -> list[str]:
    remarks = [] if outcome.student_id else ["no student id"]
    if hand_in.notebook.stamp.get("term", assignment.term) != assignment.term:
        remarks.append(OTHER_TERM)
    for question, cases in outcome.cases.items():
        if missing := dict.fromkeys(filter(None, (case["missing"] for case in cases))):
            remarks.append(
                f"{question}: {printable(', '.join(missing))} is not defined"
            )
    return remarks
