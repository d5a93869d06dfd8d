"""A table of grades together with the folder beside it."""

from collections.abc import Sequence
from pathlib import Path

from svmlib.course.errors import CourseError
from svmlib.course.homework.instructor.files import back_up, replace_file
from svmlib.course.homework.instructor.grading.work import load_work
from svmlib.course.homework.instructor.marking.journal import Journal
from svmlib.course.homework.instructor.marking.rubric import Rubric, Verdict
from svmlib.course.homework.instructor.platforms.roster import (
    MOODLE_GRADEBOOK,
    Roster,
    read_roster,
)
from svmlib.course.homework.instructor.releasing.assignment import Assignment, build
from svmlib.course.homework.instructor.table.cells import as_text
from svmlib.course.homework.instructor.table.entry import CLOSING, LEADING, Entry
from svmlib.course.homework.instructor.table.people import identify
from svmlib.course.homework.instructor.table.scoring import Score, column_of, score
from svmlib.course.homework.instructor.table.sheet import BOOKKEEPING, Sheet, read_sheet
from svmlib.course.homework.running.notebook import Notebook


def files_folder(table: Path) -> Path:
    """Return the folder that goes with a table."""
    return table.with_name(f"{table.stem}-files")


class Gradebook:
    """Everything known about one set of one class."""

    def __init__(self, path: Path, assignment: Assignment) -> None:
        self.path, self.assignment = path, assignment
        self.folder = files_folder(path)
        self.journal = Journal(self.folder / "marks")
        self.roster = self._read_rosters()
        self.sheet = Sheet()
        self.scores: dict[Entry, Score] = {}
        self._last_written = b""
        self.reload()
        self._require_the_same_topic()

    @classmethod
    def open(cls, path: Path, masters: Path) -> "Gradebook":
        """Open an existing table, with the set and the questions that it names."""
        sheet = read_sheet(path)
        if sheet.number is None:
            raise CourseError(
                f"there are no grades in {path}: run 'homework grade' first."
            )
        return cls(path, build(masters, sheet.number, sheet.chosen))

    @property
    def entries(self) -> list[Entry]:
        return self.sheet.entries

    def reload(self) -> None:
        """Read the table again: a marker may have saved it in the meantime."""
        sheet = read_sheet(self.path)
        if sheet.number not in (None, self.assignment.number):
            raise CourseError(
                f"{self.path} holds the grades of another set. It was left as it is."
            )
        sheet.number, sheet.chosen = self.assignment.number, self.assignment.chosen
        self.sheet = sheet

    def use_rosters(self, rosters: Sequence[Roster]) -> None:
        """Take these as the class list, for this run and for later ones.

        Each replaces the last one of its kind, since Moodle has two.
        """
        for roster in rosters:
            kind = "gradebook" if roster.platform == MOODLE_GRADEBOOK else "class"
            replace_file(self.folder / f"roster-{kind}.csv", roster.path.read_bytes())
        self.roster = self._read_rosters()

    def rubrics(self) -> dict[str, Rubric]:
        """Return the rubric of each question that a person marks, as it now stands."""
        self.journal.refresh()
        return {
            question.name: Rubric(self.assignment, question, self.journal)
            for question in self.assignment.marked
        }

    def verdicts(self, entry: Entry, rubrics: dict[str, Rubric]) -> dict[str, Verdict]:
        """Return what the marking page says of each of a row's answers."""
        return {name: rubric.verdict(entry) for name, rubric in rubrics.items()}

    def add_up(self) -> None:
        """Work out every automatic cell that does not need a hand-in to be run."""
        notes = identify(self.entries, self.roster, self.assignment.settings.due)
        rubrics = self.rubrics()
        self.scores = {}
        for entry in self.entries:
            result = score(entry, self.assignment, self.verdicts(entry, rubrics))
            said = [*notes[entry], *entry.remarks, *result.faults, *result.notes]
            if "late" in self.sheet.unconfirmed and entry["late"]:
                said.append(f"late: {entry['late']}")
            entry.found["notes"] = "; ".join(
                as_text(n.replace("; ", ", ")) for n in said
            )
            self.scores[entry] = result

    def save(self) -> None:
        """Add up and write the table, backing up what anybody else left there."""
        self.add_up()
        questions = map(column_of, self.assignment.questions)
        ours = [*LEADING, *questions, *CLOSING, *BOOKKEEPING]
        self.sheet.columns = list(dict.fromkeys([*self.sheet.columns, *ours]))
        content = self.sheet.text().encode(errors="backslashreplace")
        before = self.path.read_bytes() if self.path.exists() else b""
        if content != before:
            if before not in (b"", self._last_written):
                back_up(self.path, self.folder / "backups")
            replace_file(self.path, content)
            self._last_written = content

    def _require_the_same_topic(self) -> None:
        """Keep a table of an instructor's set 7 from svmlib's, and the reverse."""
        other = ""
        for entry in self.entries:
            try:
                work = load_work(self.folder, entry.id)
            except CourseError:  # Grading again is what mends it.
                continue
            if work and not work.refusal:
                topic = Notebook(work.cells).topic
                if topic == self.assignment.topic:
                    return
                other = topic or self.assignment.topic
        if other:
            raise CourseError(
                f"{self.path} holds the grades of another set "
                f"{self.assignment.number}: of that and the master, only one is "
                f"svmlib's set on the {other}. It was left as it is. Name the right "
                "masters with --masters DIR."
            )

    def _read_rosters(self) -> Roster | None:
        rosters = [*map(read_roster, sorted(self.folder.glob("roster-*.csv")))]
        # Moodle has the lateness in one export, and the students' ids in the other.
        ids = {p.email: p.student_id for r in rosters[1:] for p in r.people if p.email}
        for person in rosters[0].people if rosters else []:
            person.student_id = person.student_id or ids.get(person.email, "")
        return rosters[0] if rosters else None
