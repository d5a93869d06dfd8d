"""Questions that a lecture places: on the page, and on a slide.

The course has the released `_config.yml` and no `course.yml`, as an older copy does.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell
from page_audit import AXE, CHECKS, audit, watching
from playwright.sync_api import expect
from site_server import serve
from small_course import ROOT, build_pages, make_course, page, words

from svmlib.course import book
from svmlib.course.quiz import Number
from svmlib.course.quiz.loading import load_questions
from svmlib.course.quiz.placing import Questions
from svmlib.course.site.search import records
from svmlib.course.slides.pages import Site
from svmlib.course.slides.poll import poll
from svmlib.course.slides.slide import SlideError

AUDIT = Path(__file__).with_name("deck_audit.js").read_text(encoding="utf-8")
OWN = r"""
from fractions import Fraction

from svmlib.course.quiz import Choice, Figure, Number, question

LONG = " + ".join(f"a_{{{i}}}" for i in range(9))


@question(lecture=5, minutes=1)
def halving(draw):
    n = 2 * draw.integer(1, 40) + 1
    return Number(
        f"What is half of $-{n}$?",
        figure=Figure(f"A dot at {n} on a line.", x=(0, 90)).points([n]),
        answer=Fraction(-n, 2),
        wrong=[(-2 * n, "That is $2x$, the double."), (Fraction(n, 2), "A sign.")],
        solution=f"Divide, xylophone, and ignore ${LONG}$.",
    )


@question(lecture=5, minutes=1)
def squares():
    return Choice(
        'Is <img src=x onerror="boom()"> $x^2$ ever negative?',
        right="Never.",
        wrong=[
            ("Always, whichever real number we put in, large or small.", "Try 1."),
            ("If $x < 0$, since it is then made only of negatives.", "Signs cancel."),
        ],
        solution="A square is at least zero, xylophone. " + "That is all of it. " * 80,
        sort=True,
    )


@question(lecture=5, minutes=1)
def diagonal():
    return Number(
        "How long is the unit square's diagonal?",
        answer=2**0.5,
        exact=r"\sqrt{2}",
        wrong=[(2, "Take the root."), (0.5**0.5, "That is half of it.")],
        solution="By Pythagoras.",
    )


@question(lecture=5, minutes=1, exam_only=True)
def kept_back():
    return Choice("Secret?", right="Yes.", wrong=[("No.", "It is.")], solution="Hush.")
"""
SLIDES = "\n".join(
    f"# Hands up\n![[{name} question]]\n\nNotes: 2 min. Count them."
    for name in ("halving", "squares")
)


def placed(*names):
    return "\n\n".join(f"```{{question}} {name}\n```" for name in names)


def write_questions(course):
    (course / "questions").mkdir()
    (course / "questions/mine.py").write_text(OWN)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    lectures = {
        "05_trial": f"# Trial\n\n## Part\n\n{placed('halving', 'squares')}\n\nLater.",
    }
    folder = tmp_path_factory.mktemp("questions")
    course = make_course(folder, lectures=lectures, contents=list(lectures))
    released = (Path(__file__).with_name("released") / "_config.yml").read_text()
    config = released.replace("execute_notebooks: cache", "execute_notebooks: 'off'")
    (course / "book/_config.yml").write_text(config)
    (course / "book/course.yml").unlink()
    write_questions(course)
    notebook = nbformat.read(path := course / "lectures/05_trial.ipynb", 4)
    notebook.cells.append(new_markdown_cell(SLIDES, metadata={"tags": ["slides"]}))
    nbformat.write(notebook, path)
    return build_pages(course)


@pytest.fixture(scope="module")
def url(course):
    with serve(course / book.SITE) as address:
        yield f"{address}lectures/05_trial.html"


@pytest.fixture(scope="module")
def halves(course):
    return [variant.answer for variant in Questions(course).variants("halving")]


@pytest.fixture
def tab(phone, url):
    with watching(phone, url) as faults:
        phone.goto(url)
        phone.evaluate("formulasFitted")
        yield phone
        phone.evaluate("localStorage.clear()")
    assert faults == []


def answer(tab, entry):
    """Type into the page's numeric question, and return what it says."""
    tab.get_by_label("Your answer").fill(entry)
    tab.keyboard.press("Enter")
    return tab.locator(".question-feedback[aria-live=polite]").first


def test_a_reader_answers_by_keyboard_and_is_remembered(tab, halves):
    number, choice = tab.locator(".question").all()
    solution = number.get_by_text("Divide, xylophone")
    feedback = answer(tab, str(4 * halves[0]))
    expect(feedback).to_contain_text(re.compile("Not quite.*That is.*the double"))
    expect(feedback.locator("mjx-container")).to_have_count(1)
    expect(answer(tab, "1000")).to_contain_text("It is not 1000.")
    expect(answer(tab, "1,500")).to_have_text(
        re.compile("^ That could mean 1.5 or 1500")
    )
    expect(answer(tab, "<b>half")).to_contain_text("cannot be read")
    expect(solution).to_be_hidden()
    expect(answer(tab, str(halves[0]))).to_have_text("Right.")
    expect(solution).to_be_visible()

    number.get_by_role("button", name="Another like this").press("Enter")
    expect(number.locator(".question-text")).to_be_focused()
    expect(number.get_by_role("img")).to_have_accessible_name(
        f"A dot at {-2 * halves[1]} on a line."
    )
    expect(solution).to_be_hidden()
    expect(answer(tab, str(halves[0]))).to_contain_text("Not quite.")
    expect(answer(tab, str(float(halves[1])).replace(".", ","))).to_have_text("Right.")
    expect(number.locator("details mjx-container.broken")).to_have_count(1)

    choice.get_by_role("button", name="Check").click()
    expect(choice).to_contain_text("Choose an option first.")
    choice.get_by_role("radio").first.focus()
    tab.keyboard.press("ArrowDown")
    expect(choice.locator(".question-feedback")).to_be_empty()
    tab.keyboard.press("Enter")
    expect(choice.locator(".question-feedback")).to_have_text("Not quite.Signs cancel.")
    expect(choice.get_by_role("button", name="Another")).to_have_count(0)

    tab.reload()
    expect(number).to_contain_text("Version 2 of 8 · ✓ 2 solved")
    expect(choice.get_by_role("radio").nth(1)).to_be_checked()
    expect(choice.locator(".question-feedback")).to_contain_text("Signs cancel.")
    expect(tab.get_by_text("Solved on this page: 1 of 2.")).to_be_visible()
    if AXE.is_file():
        tab.add_script_tag(path=CHECKS)
        tab.add_script_tag(path=AXE)
        tab.evaluate("checks.unfold()")
        for scheme in ("dark", "light"):
            tab.emulate_media(color_scheme=scheme)
            tab.wait_for_selector(f"html[data-theme={scheme}]")
            assert tab.evaluate("checks.axeOnColours()") == []


def test_clearing_leaves_other_pages_and_other_courses_alone(tab, halves):
    answer(tab, str(halves[0]))
    (key,) = (x for x in tab.evaluate("Object.keys(localStorage)") if "halving" in x)
    other_page = key.replace("halving", "diagonal")
    other_course = key.replace("/teaching/svm/", "/teaching/other/")
    tab.evaluate(
        "(keys) => keys.forEach((k) => (localStorage[k] = 0))",
        [other_page, other_course],
    )

    def stored():
        return {key, other_page, other_course} & {
            *tab.evaluate("Object.keys(localStorage)")
        }

    tab.get_by_role("button", name="Clear this page").click()
    expect(tab.get_by_label("Your answer")).to_be_empty()
    expect(tab.get_by_text("Solved on this page: 0 of 2.")).to_be_visible()
    assert stored() == {other_page, other_course}
    tab.once("dialog", lambda dialog: dialog.accept())
    tab.get_by_role("button", name="Clear the whole course").click()
    assert stored() == {other_course}


def test_an_answer_to_a_question_since_rewritten_is_forgotten(tab, halves):
    answer(tab, str(halves[0]))
    digest = tab.locator(".question-variant").first.get_attribute("data-digest")
    tab.evaluate(
        """(digest) => Object.entries(localStorage).forEach(
          ([key, value]) => (localStorage[key] = value.replaceAll(digest, "older")))""",
        digest,
    )
    tab.reload()
    expect(tab.locator(".question-tally").first).to_have_text("Version 1 of 8")
    expect(tab.get_by_label("Your answer")).to_be_empty()


def test_it_works_by_touch_from_a_file_with_storage_blocked(browser, course):
    with browser.new_page(has_touch=True, offline=True) as tab:
        tab.add_init_script(
            "Object.defineProperty(window, 'localStorage', {get() { throw Error() }})"
        )
        tab.goto((course / book.SITE / "lectures/05_trial.html").as_uri())
        tab.get_by_role("button", name="Another like this").tap()
        expect(tab.get_by_text("Version 2 of 8")).to_be_visible()
        tab.locator("label", has_text="Never.").tap()
        tab.get_by_role("button", name="Check").last.tap()
        expect(tab.get_by_text("Solved on this page: 1 of 2.")).to_be_visible()
        expect(tab.get_by_text("will not store your answers")).to_be_visible()


def test_without_scripts_it_is_a_question_with_a_folded_answer(browser, url):
    with browser.new_page(java_script_enabled=False) as tab:
        tab.goto(url)
        assert tab.locator("article button:visible").count() == 0
        assert tab.locator("label", has_text="Never.").is_visible()
        solution = tab.get_by_text("A square is at least zero")
        assert not solution.is_visible()
        tab.get_by_text("Worked solution").last.press("Enter")
        assert solution.is_visible()


def test_the_page_passes_the_audit_and_prints_its_answers(phone, url):
    assert audit(phone, url) == []
    phone.reload()
    phone.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(phone.locator(".question details[open]")).to_have_count(2)
    phone.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(phone.locator(".question details[open]")).to_have_count(0)


RIGHT = {
    0.5: "1/2|0.5|0,5|.5|,5| 1 / 2 |+0.50|½|１／２|2/4|50%|5e-1|(1/2)|x = 0.5|0, 5",
    -1.5: "-3/2|−1.5|– 1,5|3/-2|-(3/2)|(−3)/2|-1 1/2|−1½|\u200e-1.5|b=−1.5",
    1200: "1200|1 200|1\u202f200|1,200.0|1200.",
    2 / 5**0.5: "2/sqrt(5)|2/√5|2√5/5|2*sqrt(5)/5|√(4/5)|0.89|0,894",
    0: "0|-0|0,0|0/3",
    1.125: "1.125|9/8|1,13|1,1250",
    0.125: "0,125|0.125",
}
UNREADABLE = "half|1/|/2|-|1/0|1/2/3|0.5.1|1 2|2²|2^3|1 - 1/2|√-1|()|0x10|1e999"
OTHERWISE = [
    # The answer, what is typed, and the verdict.
    (1.125, "1,125", "ambiguous"),
    (1200, "1,200", "ambiguous"),
    (1200, "1.200", "ambiguous"),
    (25, "25%", "ambiguous"),
    (0.125**0.5, "1/2√2", "ambiguous"),
    (2 / 3, "0.7", "rounded"),
    (2 / 3, "0,66", "rounded"),
    (0.5, " ", "empty"),
    *((0.5, x, "wrong") for x in ("0.4", "0.6", "-1/2", "5", "1", "0", "0.51", "2/1")),
    *((0.5, x, "unreadable") for x in UNREADABLE.split("|")),
]


def mismarked(tab, cases):
    """Return those of the (answer, tolerance, entry, verdict) that get another."""
    tab.goto("about:blank")
    tab.add_script_tag(path=ROOT / "svmlib/course/site/static/typed-number.js")
    return tab.evaluate(
        """(cases) => JSON.parse(cases).filter(([answer, tolerance, entry, verdict]) =>
          markNumber(entry, {answer, tolerance, mistakes: []}).verdict !== verdict)""",
        json.dumps(cases),
    )


def test_a_typed_number_is_wrong_only_if_it_clearly_is(phone):
    cases = [(x, y, "right") for x, typed in RIGHT.items() for y in typed.split("|")]
    assert mismarked(phone, [(x, 0.0051, *y) for x, *y in cases + OTHERWISE]) == []


def test_every_number_in_the_bank_is_right_when_typed_as_asked(phone):
    variants = [x for each in load_questions().values() for x in each.site_variants]
    cases = []
    for variant in (x for x in variants if isinstance(x, Number)):
        value = float(variant.answer)
        decimal = f"{value:.2f}" if abs(value) >= 0.1 else f"{value:.2g}"
        for entry in (str(variant.answer), decimal, decimal.replace(".", ",")):
            cases.append((value, variant.tolerance, entry, "right"))
    assert cases and mismarked(phone, cases) == []


def test_no_search_finds_an_answer_and_no_file_an_exams_question(course):
    site = course / book.SITE
    html = (site / "lectures/05_trial.html").read_text(encoding="utf-8")
    indexed = "".join(records(html, "")) + (site / "searchindex.js").read_text()
    assert "xylophon" in html and "Later" in indexed and "xylophon" not in indexed
    texts = (x for x in site.rglob("*") if x.suffix in (".html", ".ipynb", ".py"))
    assert [path for path in texts if b"Secret?" in path.read_bytes()] == []
    assert "questions.js" not in str(page(course, "book/index"))


def test_a_slide_gives_the_answer_a_step_later(browser, url, halves):
    with browser.new_page(viewport={"width": 1280, "height": 720}) as tab:
        tab.goto(url.replace("/lectures/", "/slides/"))
        tab.wait_for_selector("body.ready", state="attached")
        assert [slide["faults"] for slide in tab.evaluate(AUDIT)] == [[]] * 3
        slide = tab.locator("section.present")
        options, reason = slide.locator(".poll li"), slide.locator(".poll-reason")
        looks = "(all) => new Set(all.map((x) => getComputedStyle(x).background)).size"
        for has_room in (True, False):
            tab.keyboard.press("ArrowRight")
            expect(options.filter(visible=True)).to_have_count(3)
            expect(reason).to_be_hidden()
            assert options.evaluate_all(looks) == 1
            tab.keyboard.press("ArrowRight")
            expect(reason).to_be_visible()
            assert options.evaluate_all(looks) == 2
            expect(options.filter(visible=True)).to_have_count(3 * has_room)
        assert reason.inner_text().startswith("C. Never.")
        notes = " ".join(slide.locator("aside.notes").text_content().split())
        assert re.search("Count them. The answer is C. .* Not B. Signs cancel.", notes)


@pytest.fixture(scope="module")
def site(course):
    return Site(course, course / book.SITE, [], "")


def test_the_options_of_a_number_are_written_alike(site):
    options = poll("diagonal", site).select("li")
    assert {words(x.span): x["class"] for x in options} == {
        r"\(1.41\)": ["right"],
        r"\(2\)": ["wrong"],
        r"\(0.707\)": ["wrong"],
    }


def test_a_slide_refuses_a_question_that_students_may_not_see(site):
    with pytest.raises(SlideError, match="kept_back is for exams only"):
        poll("kept_back", site)


def test_a_bad_name_fails_the_build_and_says_where(tmp_path):
    write_questions(tmp_path)
    names = placed("halvng", "kept_back", "squares", "squares")
    (tmp_path / "index.md").write_text(f"# Trial\n\n{names}")
    command = [sys.executable, "-m", "sphinx", "-qWC", "--keep-going", "-b", "dummy"]
    command += ["-Dextensions=myst_parser,svmlib.course.site.questions"]
    command += [tmp_path, tmp_path / "out"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert re.findall(r"index.md:(\d+): WARNING: .* question (.*)", result.stderr) == [
        ("3", "called 'halvng'. Did you mean halving?"),
        ("6", "kept_back is for exams only, so a lecture cannot show it."),
        ("12", "squares is on this page already."),
    ]
