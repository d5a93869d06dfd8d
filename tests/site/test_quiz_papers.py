"""Papers with every question of the bank, printed by a real browser."""

import re

import pytest

from svmlib.course.quiz.exam.printed import printed_files
from svmlib.course.quiz.exam.quiz import deal
from svmlib.course.quiz.loading import load_questions

A4_WIDTH = 672  # Within the margins, in pixels.


@pytest.fixture(scope="module")
def paper(browser):
    quiz = deal(list(load_questions().values()), 1, "seed")
    tab = browser.new_page(viewport={"width": A4_WIDTH, "height": 900})
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    tab.set_content(printed_files(quiz, "")["paper-1.html"].decode())
    tab.emulate_media(media="print")
    assert not [url for url in requests if not url.startswith("data:")]
    return tab


@pytest.mark.parametrize("sheet", ["A4", "Letter"])
def test_each_page_fits_its_sheet(paper, sheet):
    printed = re.findall(rb"/Type /Page\b", paper.pdf(format=sheet))
    assert len(printed) == paper.locator(".page").count()


def test_formulas_have_their_font_and_nothing_is_wider_than_the_sheet(paper):
    fonts = "Promise.all([...document.fonts].map(async f => (await f.load()).status))"
    assert paper.evaluate(fonts) == ["loaded"] * 4
    assert paper.evaluate("document.documentElement.scrollWidth") <= A4_WIDTH
