"""An instructor's own questions, on a lecture 90 that the bank will never have."""

from svmlib.course.cli import main

PUBLIC = r'''
from fractions import Fraction

from svmlib.course.quiz import Choice, Figure, Number, question, table, tex


@question(lecture=90, minutes=3)
def share(draw):
    a, b = draw.integer(-6, 6), draw.integer(2, 5)
    figure = Figure(f'A point "P" at <{a}, {b}>.', x=(-7, 7), y=(0, 6))
    return Number(
        rf"""Is $a<b$ & so on? {table(["$a$", "$|b|$"], [[a, b]])}
        Find the quotient of {a} and {b}: $$\frac{{a}}{{\sqrt{{b^2}}}}$$""",
        answer=Fraction(a, b),
        wrong=[(a + 20, "That <b>adds</b> 20.")],
        solution=f"It is ${tex(Fraction(a, b))}$.",
        figure=figure.points([(a, b)], [1], ["P<"]),
    )


@question(lecture=90, minutes=2)
def double(draw):
    n = draw.integer(3, 60)
    return Choice(
        f"What is twice {n}?",
        right=2 * n,
        wrong=[(n + 2, "That adds 2."), (n * n, "That is the square.")],
        solution="Add it to itself.",
    )


@question(lecture=91, minutes=1)
def colour():
    wrong = [("Red ]]>", "Too warm."), (r"$\|w\|$", "No colour."), ("Green", "Grass.")]
    return Choice("The sky?", right="Blue", wrong=wrong, solution="Look up.")
'''
SECRET = """
from svmlib.course.quiz import Choice, question


@question(lecture=91, minutes=1, exam_only=True)
def sea():
    return Choice("The sea?", right="Wet", wrong=[("Dry", "Try it.")], solution="Swim.")
"""


def make_course(folder):
    for name, text in {
        "book/_toc.yml": "",
        "book/course.yml": "title: Kernels & co\nterm: Spring\n",
        "questions/public.py": PUBLIC,
        "questions/secret.py": SECRET,
    }.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def quiz(*options, out="out"):
    """Run the command; a later option overrules these."""
    usual = ["--lectures", "90-91", "--variants", "3", "--seed", "a long enough seed"]
    return main(["quiz", *usual, "--out", str(out), *map(str, options)])


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}
