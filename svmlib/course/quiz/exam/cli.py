"""The options of ``svmlib quiz``, and what it tells the instructor."""

import argparse
import re
import shlex
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Any

from svmlib.course.errors import CourseError, require_extra
from svmlib.course.folder import find_course
from svmlib.course.quiz.exam import selection
from svmlib.course.quiz.exam.quiz import Quiz, deal
from svmlib.course.quiz.loading import OWN_FOLDER, load_questions
from svmlib.course.quiz.model import Question

MOST_PAPERS = 500
GUESSABLE_SEED = 12  # Characters.


def add_command(commands: Any) -> None:
    """Add ``quiz`` to the subparsers of ``svmlib``."""
    quiz = commands.add_parser(
        "quiz",
        help="write a quiz: papers, a key, and files for Canvas and Moodle",
        description="Write paper-1.html ..., all-papers.html, key.html, canvas.zip and "
        "moodle.xml into DIR. Every paper has the same questions, with numbers of its "
        "own in the generated ones. The same options give the same quiz.",
    )
    add = quiz.add_argument
    add("--lectures", type=_lectures, required=True, help="such as 1-6, or 9,10,14")
    add(
        "--variants",
        type=_count,
        default=4,
        metavar="N",
        help="how many different papers (default: %(default)s)",
    )
    add("--seed", type=_words, metavar="PHRASE", help="a secret that fixes the quiz")
    add("--out", type=Path, metavar="DIR", help="a new or empty folder")
    add(
        "--minutes",
        type=_count,
        help=f"the length (default: {selection.USUAL_MINUTES}, or all that there is)",
    )
    add("--title", type=_words, default="", help="the heading of the papers")
    add(
        "--rules", type=_words, default="", metavar="TEXT", help="what students may use"
    )
    add(
        "--unseen",
        action="store_true",
        help="leave out the concept questions that are on the site",
    )
    for flag, does in ("--include", "must be asked"), ("--exclude", "must not be"):
        add(
            flag,
            type=lambda text: text.replace(",", " ").split(),
            action="extend",
            default=[],
            metavar="NAME,...",
            help=f"questions that {does}",
        )
    add(
        "--bank",
        type=Path,
        action="append",
        default=[],
        metavar="DIR",
        help=f"a folder of your own questions, besides the course's {OWN_FOLDER}/",
    )
    add("--list", action="store_true", help="only list the lectures' questions")
    add("--replace", action="store_true", help="overwrite another quiz in DIR")
    quiz.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    course = None
    with suppress(CourseError):  # The bank comes with svmlib, so any folder will do.
        course = find_course()
    for folder in args.bank:
        if not any(folder.glob("*.py")):
            raise CourseError(f"--bank {folder} is not a folder with .py files in it.")
    bank = load_questions(*([course / OWN_FOLDER] if course else []), *args.bank)
    offered = selection.on_lectures(bank, args.lectures)
    if args.list:
        _list(offered)
        return 0
    if not args.seed or args.out is None:
        raise CourseError("a quiz needs --seed PHRASE and --out DIR.")
    if args.variants > MOST_PAPERS:
        raise CourseError(f"--variants may be at most {MOST_PAPERS}.")
    questions = selection.select(
        offered,
        args.seed,
        minutes=args.minutes,
        include=args.include,
        exclude=args.exclude,
        unseen=args.unseen,
    )
    _report(_write(questions, course, args), args)
    return 0


def _write(
    questions: list[Question], course: Path | None, args: argparse.Namespace
) -> Quiz:
    require_extra("jinja2", "latex2mathml", "mdit_py_plugins", "yaml", "ziamath")
    from svmlib.course.quiz.exam import output, platforms, printed
    from svmlib.course.settings import DEFAULT_TITLE, read_settings

    output.check_folder(args.out, course)
    heading = DEFAULT_TITLE
    if course:
        settings = read_settings(course)
        heading = ", ".join(filter(None, [settings.title, settings.term]))
    quiz = deal(
        questions,
        args.variants,
        args.seed,
        title=args.title,
        course=heading,
        rules=args.rules,
        minutes=args.minutes,
    )
    files = printed.printed_files(quiz, _command(args)) | platforms.platform_files(quiz)
    output.write(files, args.out, replace=args.replace)
    return quiz


def _command(args: argparse.Namespace) -> str:
    """Return the options that decide the quiz, for the key to record."""
    given = {
        "lectures": selection.name_lectures(args.lectures)
        .split(" ", 1)[1]
        .replace(" ", ""),
        "variants": args.variants,
        "seed": args.seed,
        "minutes": args.minutes,
        "title": args.title,
        "rules": args.rules,
        "include": ",".join(sorted(args.include)),
        "exclude": ",".join(sorted(args.exclude)),
    }
    words = [
        f"--{flag}={shlex.quote(str(value))}" for flag, value in given.items() if value
    ]
    return " ".join(["svmlib quiz", *words, *["--unseen"] * args.unseen])


def _list(questions: list[Question], *, numbered: bool = False) -> None:
    width = max(len(question.name) for question in questions)
    print(f"{'   ' * numbered}lecture  minutes  {'name':{width}}  kind")
    for number, q in enumerate(questions, start=1):
        row = f"{q.lecture:7}  {q.minutes:7g}  {q.name:{width}}  {selection.kind(q)}"
        print(f"{number:2} " * numbered + row)
    minutes = selection.total_minutes(questions)
    print(f"Questions: {len(questions)}. Minutes: {minutes:g}.")


def _report(quiz: Quiz, args: argparse.Namespace) -> None:
    questions = [item.question for item in quiz.items]
    _list(questions, numbered=True)
    papers = f"{args.variants} paper{'s' * (args.variants > 1)}"
    print(f"Wrote quiz {quiz.code} into {args.out}: {papers} of {quiz.marks} marks.")
    print("Print all-papers.html, and mark from key.html.")
    if missed := set(args.lectures) - {question.lecture for question in questions}:
        print(f"Note: nothing is asked on {selection.name_lectures(missed)}.")
    if public := [i.marks for i in quiz.items if selection.is_public(i.question)]:
        print(
            "Note: public questions, whose answers are on the site, carry "
            f"{sum(public)} of the {quiz.marks} marks. --unseen leaves them out."
        )
    if len(args.seed) < GUESSABLE_SEED:
        print("Note: the seed is short, and whoever guesses it can print the key.")


def _lectures(text: str) -> list[int]:
    numbers: set[int] = set()
    for part in text.split(","):
        found = re.fullmatch(r"\s*([0-9]{1,3})\s*(?:[-–]\s*([0-9]{1,3})\s*)?", part)
        run = range(int(found[1]), int(found[2] or found[1]) + 1) if found else ()
        if not run:
            raise argparse.ArgumentTypeError(
                f"{text!r} does not name lectures as 1-6 or 9,10,14 does"
            )
        numbers.update(run)
    return sorted(numbers)


def _count(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _words(text: str) -> str:
    """Return the text as it would be typed again, on any keyboard."""
    words = " ".join(unicodedata.normalize("NFC", text).split())
    if not words.isprintable():
        raise argparse.ArgumentTypeError(f"{text!r} holds an unprintable character")
    return words
