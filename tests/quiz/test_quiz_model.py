import io
import subprocess
import sys
from fractions import Fraction
from itertools import islice
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from svmlib.course.errors import CourseError
from svmlib.course.quiz import Choice, Draw, Figure, Number, linear, question, tex
from svmlib.course.quiz.exam.mathml import to_mathml
from svmlib.course.quiz.markup import to_html

SVG = "{http://www.w3.org/2000/svg}"


def ask(make):
    return question(lecture=1, minutes=1)(make)


def number(answer, **more):
    return Number(f"Say {answer}.", answer=answer, solution="So.", **more)


def test_a_seed_gives_the_same_draws_for_ever():
    draw = Draw("seed")
    drawn = draw.integer(0, 999), draw.point(-5, 5), "".join(draw.sample("abcdef"))
    assert drawn == (138, (-3, 4), "bafedc")


def test_draws_reach_both_ends():
    draw = Draw("ends")
    assert {draw.integer(-1, 1) for _ in range(99)} == {-1, 0, 1}
    assert {draw.nonzero(-1, 1) for _ in range(99)} == {-1, 1}


@pytest.mark.parametrize(
    ("answer", "accepted", "refused"),
    [
        (Fraction(2, 3), [0.67, 0.667], [0.66, 0.7]),
        (Fraction(-1, 8), [-0.12, -0.13, -0.125], [0.125, -0.1]),
        (Fraction(1, 60), [0.017], [0.02, 1 / 50]),
        (0, [0], [0.01]),
        (435, [435], [436, 435.01]),
    ],
)
def test_the_tolerance_is_what_students_are_told(answer, accepted, refused):
    tolerance = number(answer).tolerance
    assert all(abs(typed - answer) <= tolerance for typed in accepted)
    assert all(abs(typed - answer) > tolerance for typed in refused)


def test_an_answer_is_shown_exactly_and_as_a_decimal():
    assert number(3).answer_text == "$3$"
    assert number(Fraction(1, 4)).answer_text == r"$\tfrac{1}{4} = 0.25$"
    assert number(2**0.5, exact=r"\sqrt2").answer_text == r"$\sqrt2 \approx 1.414$"


def test_numbers_are_written_as_people_write_them():
    assert tex(np.array([1.0, -0.0, -1e-12, 0.1 + 0.2])) == "(1, 0, 0, 0.3)"
    assert linear((-1, Fraction(1, 2)), -1) == r"-x_{1} + \tfrac{1}{2} x_{2} - 1"
    assert linear((0, 0)) == "0"


def test_a_mistake_never_gives_the_right_answer():
    def square(draw):
        n = draw.integer(0, 3)
        return number(n * n, wrong=[(2 * n, "That doubles.")])

    assert {ask(square).variant(str(seed)).answer for seed in range(40)} == {1, 9}


def test_exams_get_exactly_the_variants_that_the_site_does_not():
    def parity(draw):
        wrong = [(draw.integer(100, 999), "No.")]  # Not what makes a variant new.
        n = draw.integer(1, 20)
        return Choice(f"Say {n}.", right=n, wrong=wrong, solution="So.")

    asked = ask(parity)
    shown = [v.text for v in [*asked.site_variants, *asked.exam_variants("site")]]
    assert sorted(shown) == sorted(f"Say {n}." for n in range(1, 21))
    secret = question(lecture=1, minutes=1, exam_only=True)(parity)
    assert secret.site_variants == []
    assert len(list(islice(secret.exam_variants("a"), 30))) == 20


def test_each_seed_shuffles_its_own_copy_of_the_options():
    shared = Choice("?", right="b", wrong=[("c", "No."), ("a", "Nor.")], solution="So.")
    variants = [ask(lambda: shared).variant(str(seed)) for seed in range(30)]
    assert {variant.letter for variant in variants} == set("ABC")
    ordered = Choice("?", right=10, wrong=[(9, "No.")], solution="So.", sort=True)
    assert {ask(lambda: ordered).variant(str(seed)).letter for seed in range(9)} == {
        "B"
    }


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: 3, "must return a Number or a Choice"),
        (lambda: number("3"), "finite number"),
        (lambda: number(1, wrong={2: "No."}), "pairs"),
        (lambda: number(1, wrong=[(1.001, "No.")]), "are the same"),
        (lambda: number(1, wrong=[(2, "")]), "an explanation must be"),
        (lambda: Number("$\alpha$", answer=1, solution="So."), "raw string"),
        (lambda: Choice("?", right=1, wrong=[], solution="So."), "from 2 to 8"),
        (lambda: Figure("", (0, 1)), "alt text"),
        (lambda: Figure("A.", (0, 1), (0, 1)).points([(2, 0)]), "outside the figure"),
        (lambda draw: draw.require(False), "require"),
        (lambda draw: draw.choice({"a", "b"}), "no fixed order"),
    ],
)
def test_a_broken_question_is_reported_with_its_place(make, cause):
    with pytest.raises(CourseError, match=rf"test_quiz_model.py, line \d+.*{cause}"):
        ask(make).variant("seed")


def test_markdown_keeps_formulas_whole_and_html_as_text():
    html = to_html(r"<i>so</i> $a_1<b_1*c*$", inline=True)
    assert html.startswith("&lt;i&gt;so") and r"\(a_1&lt;b_1*c*\)" in html


def test_mathml_is_escaped_and_breaks_only_outside_brackets():
    pieces = to_mathml(r"w = (1, -2) \text{<b>andsoforth}", False).split("<wbr>")
    texts = ["".join(ElementTree.fromstring(piece).itertext()) for piece in pieces]
    assert texts == ["w=", "(1,−2)<b>andsoforth"]
    assert "<wbr>" not in to_mathml("w = (1, -2)", False)


def test_mathml_spaces_a_function_but_not_a_sign():
    formula = ElementTree.fromstring(to_mathml(r"-\ln 2", False))
    assert [mo.get("rspace") for mo in formula.iter("mo")] == ["0", "0.17em"]


def test_a_figure_puts_its_marks_where_the_numbers_say():
    figure = Figure("A.", (0, 5), (0, 5)).points([(1, 4)], [1]).line((1, 1), -3)
    svg = ElementTree.fromstring(figure.svg())
    words = [
        (float(t.get("x")), float(t.get("y")), t.text) for t in svg.iter(f"{SVG}text")
    ]
    across = {text: x for x, _, text in words[:6]}
    up = {text: y - 4.5 for _, y, text in words[6:12]}
    disc = svg.find(f"{SVG}circle")
    assert (float(disc.get("cx")), float(disc.get("cy"))) == (across["1"], up["4"])
    ends = svg.find(f"{SVG}path[@stroke-width='1.6']").get("d")
    assert ends == f"M{across['3']:g},{up['0']:g} {across['0']:g},{up['3']:g}"

    image = Image.open(io.BytesIO(figure.png())).convert("RGB")
    assert image.size == tuple(2 * side for side in figure.size)
    red, _, blue = image.getpixel((2 * across["1"], 2 * up["4"]))
    assert blue > red + 100


def test_the_bank_loads_without_the_course_extra_or_numpy():
    code = (
        "import sys; from svmlib.course.quiz.loading import load_questions\n"
        "[q.variant('1') for q in load_questions().values()]\n"
        "assert not {'numpy', 'markdown_it', 'jinja2', 'yaml'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
