"""The ``svmlib`` command.

Each command imports its tools when it runs, so that ``--help`` is instant and works
without the ``course`` extra.
"""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from svmlib import __version__
from svmlib.course import folder
from svmlib.course.errors import CourseError, require_extra
from svmlib.course.homework.cli import add_commands as add_homework_commands
from svmlib.course.quiz.exam.cli import add_command as add_quiz_command

INTERRUPTED = 130  # What shells report after Ctrl-C.
BOOK_MODULES = (
    "ipykernel",
    "jupyter_book",
    "pagefind_bin",
    "sphinx-mathjax-offline",
    "sphinx_exercise",
    "sphinx_proof",
    "sphinx_revealjs",
)


def build_parser() -> argparse.ArgumentParser:
    """Return the parser of every command; each sets `run` to its function."""
    parser = argparse.ArgumentParser(
        prog="svmlib", description="A course on support vector machines."
    )
    parser.add_argument("--version", action="version", version=f"svmlib {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    init = commands.add_parser(
        "init",
        help="copy the course into a folder",
        description="Copy the lectures, the book's sources and the homework into DIR, "
        "and write the students' edition of the lectures in DIR/notebooks. A file "
        "that you have changed is never overwritten.",
    )
    init.add_argument("directory", metavar="DIR", type=Path, help="made if missing")
    init.set_defaults(run=_init)

    book = commands.add_parser(
        "book",
        help="build the website, the slides and the PDF",
        description="Run the lectures that have changed, and build the website into "
        "book/_build/html, with the slides of each lecture. Any warning fails the "
        "build.",
    )
    book.add_argument(
        "--pdf", action="store_true", help="also make book/_build/book.pdf; needs TeX"
    )
    book.add_argument(
        "--serve", action="store_true", help="then serve it, to this computer only"
    )
    book.add_argument(
        "--port", type=_port, default=8000, help="for --serve (default: %(default)s)"
    )
    book.set_defaults(run=_book)

    slides = commands.add_parser(
        "slides",
        help="preview one lecture's page and slides",
        description="Build one lecture's page and deck into book/_build/preview, "
        "without running the other lectures.",
    )
    slides.add_argument("lecture", metavar="LECTURE", help="its number or its file")
    slides.set_defaults(run=_slides)

    lab = commands.add_parser(
        "lab",
        help="open the notebooks in JupyterLab",
        description="Open the course folder in JupyterLab, at the first lecture.",
    )
    lab.add_argument(
        "--sources",
        action="store_true",
        help="open lectures/, which authors edit, and not the students' notebooks/",
    )
    lab.add_argument(
        "options",
        nargs="*",
        metavar="OPTION",
        help="passed on to JupyterLab, after two dashes: svmlib lab -- --no-browser",
    )
    lab.set_defaults(run=_lab)

    add_homework_commands(commands, _port)
    add_quiz_command(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    # Redirected on Windows, output is in a code page that lacks many students' letters.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    args = build_parser().parse_args(argv)
    try:
        return args.run(args)
    except (CourseError, OSError) as error:
        print(f"svmlib: error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def _init(args: argparse.Namespace) -> int:
    from svmlib.course import lab

    lab.init(args.directory)
    return 0


def _book(args: argparse.Namespace) -> int:
    require_extra(*BOOK_MODULES)
    from svmlib.course import book

    course = folder.find_course()
    if not args.serve:
        book.build(course, pdf=args.pdf)
        return 0
    # Take the port first: better to hear that it is busy now than after the build.
    with book.make_server(course, args.port) as server:
        book.build(course, pdf=args.pdf)
        address = f"http://127.0.0.1:{server.server_port}/"
        print(f"Serving it at {address} (Ctrl-C stops)", flush=True)
        server.serve_forever()
    return 0


def _slides(args: argparse.Namespace) -> int:
    require_extra(*BOOK_MODULES)
    from svmlib.course.slides.preview import preview

    preview(folder.find_course(), args.lecture)
    return 0


def _lab(args: argparse.Namespace) -> int:
    require_extra("jupyterlab")
    from svmlib.course import lab

    lab.open_lab(folder.find_course(), args.options, sources=args.sources)
    return 0
