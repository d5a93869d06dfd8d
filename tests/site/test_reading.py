"""Formulas, figures, the drawer and the search, on a small course and a phone.

The course has the released `_config.yml` and no `course.yml`, as an older copy does.
"""

import shutil
from pathlib import Path
from urllib.parse import quote

import pytest
from matplotlib.figure import Figure
from page_audit import CHECKS, watching
from playwright.sync_api import expect
from site_server import serve
from small_course import build_pages, make_course

from svmlib.course import book

PATIENCE = {"timeout": 60_000}
SUM = " + ".join(rf"\alpha_{{{i}}} x_{{{i}}}" for i in range(1, 9))
# Wider than a desktop's page, whichever font sets its scale.
ROW = " & ".join(f"a_{{{i}}} + b_{{{i}}}" for i in range(1, 13))
# Some length of these puts a formula at the very end of a line.
COMMAS = "\n\n".join(f"{'i ' * n}$w + b = c$, and so on." for n in range(16, 32))
FILLER = "\n\n".join([r"A paragraph with $\sum_i x_i$ in it." + " More." * 30] * 12)
LECTURE = rf"""# Trial

## Wide formulas

Inline, $W = {SUM} = 0$, and displayed:

$$
W = {SUM} \le 1, \qquad V = {SUM}
$$ (trial-eq)

$$
\begin{{pmatrix}} {ROW} \end{{pmatrix}}
$$

| what | why |
|---|---|
| $W = {SUM}$ | $V = {SUM}$ |

{COMMAS}

```{{figure}} line.png
:alt: A line that rises from left to right.

A rising line.
```

{{.optional}}
## Theorems

:::{{prf:theorem}} First
:label: trial-thm-first

Theorem 5.2 follows, and Theorem 5.2 says more than Theorem 5.1.
:::

:::{{prf:theorem}} Second
:label: trial-thm-second

A square is not negative.
:::

{FILLER}

## Rare classes

The imbalance moves $\tfrac12\|w\|^2 \le \alpha_i$ under regularisation, as
`<img src=x onerror=nonsense()>` does not. Here $z$ is a symbol.

:::{{exercise}} Cubes
:label: trial-ex

Try cubes.
:::

:::{{solution}} trial-ex
:class: dropdown

The spoiler is $W = {SUM}$.
:::

{FILLER}
"""
GLOSSARY = "# Terms\n\n```{glossary}\nBias\nIntercept\n  The constant term.\n```\n"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = make_course(
        tmp_path_factory.mktemp("reading"),
        lectures={"05_trial": LECTURE},
        contents=["05_trial"],
        pages={"terms.md": GLOSSARY},
    )
    shutil.copy(Path(__file__).with_name("released") / "_config.yml", course / "book")
    (course / "book/course.yml").unlink()
    figure = Figure(figsize=(7, 4))
    figure.add_subplot().plot([0, 1])
    figure.savefig(course / "lectures/line.png")
    return build_pages(course)


@pytest.fixture(scope="module")
def url(course):
    with serve(course / book.SITE) as address:
        yield address


@pytest.fixture
def lecture(phone, url):
    with watching(phone, url) as faults:
        phone.goto(f"{url}lectures/05_trial.html")
        phone.add_script_tag(path=CHECKS)
        phone.evaluate("formulasFitted")
        yield phone
    assert faults == []


def test_no_formula_is_cut_at_any_width(lecture):
    lecture.evaluate("checks.unfold()")
    assert lecture.locator(".solution .broken").count() == 1
    for width in (320, 1400, 360):
        lecture.set_viewport_size({"width": width, "height": 780})
        lecture.evaluate("checks.unfold()")
        for check in ("cutFormulas", "strayPunctuation", "tooWide"):
            assert lecture.evaluate(f"checks.{check}()") == [], (width, check)
        if width == 1400:
            assert lecture.locator("section > p .broken").count() == 0
            # Only the matrix is too wide even here.
            expect(lecture.locator("[style*=fit] mjx-mtable")).to_have_count(1)
            expect(lecture.locator("[style*=fit]")).to_have_count(1)
    # The matrix cannot be broken. All the rest keeps a size that can be read.
    (tiny,) = lecture.evaluate("checks.tinyFormulas()")
    assert "a1+b1" in tiny


def test_a_figure_enlarges_and_has_a_caption_of_full_contrast(lecture):
    figure, enlarged = lecture.locator("figure img"), lecture.locator(".enlarged img")
    colour = "element => getComputedStyle(element).color"
    caption, prose = lecture.locator("figcaption p"), lecture.locator("article p").first
    assert caption.evaluate(colour) == prose.evaluate(colour)
    figure.click()
    assert enlarged.bounding_box()["width"] > 2 * figure.bounding_box()["width"]
    assert enlarged.bounding_box()["x"] == 0  # Its left edge can be reached.
    lecture.get_by_role("button", name="Close").click()
    expect(enlarged).to_have_count(0)
    figure.press("Enter")
    expect(enlarged).to_be_visible()
    lecture.keyboard.press("Escape")
    expect(enlarged).to_have_count(0)


def test_an_optional_section_has_the_same_type_and_a_rule_on_the_screen(lecture):
    size = "element => getComputedStyle(element).fontSize"
    optional = lecture.locator("section.optional")
    assert optional.evaluate(size) == lecture.locator("#rare-classes").evaluate(size)
    assert 0 < optional.bounding_box()["x"] < optional.locator("h2").bounding_box()["x"]


def test_the_contents_close_on_a_choice(lecture):
    lecture.locator(".secondary-toggle:visible").click()
    drawer = lecture.locator("#pst-secondary-sidebar-modal")
    drawer.get_by_role("link", name="Rare classes").click()
    expect(drawer).to_be_hidden()
    expect(lecture.locator("#rare-classes > h2")).to_be_in_viewport()


def search(tab, url, query):
    with watching(tab, url) as faults:
        tab.goto(f"{url}search.html?q={quote(query)}")
        expect(tab.locator("#found-status")).to_contain_text(f"“{query}”", **PATIENCE)
    assert faults == []
    return tab.locator(".found li")


@pytest.mark.parametrize(
    ("query", "address"),
    [
        ("Theorem 5.2", "lectures/05_trial.html#trial-thm-second"),
        ("figure 5.1", "lectures/05_trial.html#id1"),
        ("(5.1)", "lectures/05_trial.html#wide-formulas"),
        ("regularization", "lectures/05_trial.html#rare-classes"),
        ("bias", "book/terms.html#term-Bias"),
        ("intercept", "book/terms.html#term-Intercept"),
    ],
)
def test_the_first_result_is_the_passage(phone, url, query, address):
    assert search(phone, url, query).first.locator("a").get_attribute("href") == address


def test_a_result_is_readable_and_lands_on_its_section(phone, url):
    result = search(phone, url, "imbalanced")
    expect(result).to_contain_text("The imbalance moves 1/2‖w‖² ≤ αᵢ under")
    expect(result).to_contain_text("<img src=x")
    result.locator("a").click()
    phone.wait_for_url("**/05_trial.html#rare-classes")
    phone.evaluate("formulasFitted")
    assert 0 <= phone.locator("#rare-classes > h2").bounding_box()["y"] < 200


@pytest.mark.parametrize("query", ["spoiler", "zebra", "<b>zebra</b>"])
def test_solutions_and_absent_words_are_not_found(phone, url, query):
    assert search(phone, url, query).count() == 0


def test_a_site_that_is_opened_as_a_file_can_still_be_searched(phone, course):
    phone.goto(f"{(course / book.SITE / 'search.html').as_uri()}?q=cubes")
    expect(phone.locator("ul.search a").first).to_contain_text("Trial", **PATIENCE)
