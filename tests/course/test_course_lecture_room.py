"""The PDF of a small course with the real configuration."""

import re
import shutil
import subprocess
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from svmlib.course import book, cli, notebooks
from svmlib.course.errors import CourseError
from svmlib.course.pdf import tex

ROOT = Path(__file__).parents[2]
TOC = """format: jb-book
root: book/index
parts:
  - {caption: Lines & more, numbered: 2, chapters: [{file: lectures/01_trial}]}
  - {caption: Reference, chapters: [{file: book/bibliography}]}
"""
FIGURE = {
    "figure": {"caption": "A rising line.", "name": "trial-fig"},
    "image": {"alt": 'It rises "steadily".'},
}
DRAW = """from IPython.display import Image
import PIL.Image
PIL.Image.linear_gradient("L").save("line.png")
Image("line.png")"""
SHOW_SOURCE = r"""from IPython.display import Markdown
Markdown("```python\ndef f():\n    return 1 < 2\n\n\ndef g():\n    pass\n```")"""
STEPS = "\n".join(f"{n}. Do part {n} of the work." for n in range(1, 21))
BODY = r"""
:::{admonition} In this lecture
:class: note
Draw a line.
:::

## Lines

Only the speaker says this, after {cite:t}`burges1998`.

:::{prf:theorem} Squares
:label: trial-thm

For every $x$,

$$
x^2 \ge 0 .
$$ (trial-eq)
:::

:::{prf:proof}
Signs cancel.

Zero is easy.
:::

The text α ≤ ℝ ∎ refers to {prf:ref}`trial-thm`, {eq}`trial-eq` and
{ref}`an exercise <trial-ex>`.

{.slide}
Shown on request.

{.no-slide}
- Withheld on request.

**Check it.** Square a number.

:::{question} margin_of_a_separator
:::

:::{question} what_canonical_form_says
:::
"""
CLOSING = f"""
### A long recipe

{STEPS}

## Common misreadings

**"Squares are positive."** Zero is a square.

## Exercises

:::{{exercise}} Cubes
:label: trial-ex

*Pen, routine.* Try cubes.
:::

:::{{solution}} trial-ex
:class: dropdown

Cubes keep their sign.
:::
"""


def missing_tex():
    try:
        tex.require_tex()
    except CourseError as error:
        return str(error).splitlines()[0]
    return "" if shutil.which("pdftotext") else "reading a PDF needs pdftotext"


needs_tex = pytest.mark.skipif(bool(missing_tex()), reason=missing_tex())


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = tmp_path_factory.mktemp("room") / "my course"
    shutil.copytree(
        ROOT / "book", course / "book", ignore=shutil.ignore_patterns("_build", "*.md")
    )
    (course / "book/_toc.yml").write_text(TOC)
    (course / "book/index.md").write_text("# Front page\n\nWelcome.\n")
    (course / "book/bibliography.md").write_text("# Works\n\n```{bibliography}\n```\n")
    cells = [
        new_markdown_cell("# Is a \\<b\\> 100% bold?\n\n**Which line is best?**"),
        new_code_cell(DRAW, metadata={"mystnb": FIGURE, "tags": ["hide-input"]}),
        new_markdown_cell(BODY),
        new_code_cell("print('<script>σ² ≈ 49 ‖w‖ ⌈q⌉</script>')"),
        new_code_cell("print('a passing line')"),
        new_code_cell("print('asked' + ' for')", metadata={"tags": ["slide"]}),
        new_code_cell(SHOW_SOURCE),
        new_markdown_cell(CLOSING),
        new_code_cell("print((-12) ** 3)", metadata={"tags": ["hide-cell"]}),
        new_markdown_cell("## Sources\n\nNone were needed."),
    ]
    (course / "lectures").mkdir()
    notebook = notebooks.stored_form(new_notebook(cells=cells))
    nbformat.write(notebook, course / "lectures/01_trial.ipynb")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(course)
        if missing_tex():
            assert cli.main(["book"]) == 0
            book.write_latex(course)
        else:
            assert cli.main(["book", "--pdf"]) == 0
    return course


def in_order(text, *pieces):
    places = [text.index(piece) for piece in pieces]
    return places == sorted(places)


def test_the_latex_has_parts_numbered_statements_and_solutions_at_the_end(course):
    source = (course / book.LATEX / tex.SOURCE).read_text(encoding="utf-8")
    assert in_order(
        source,
        r"\chapter{Preface}",
        r"\part{Lines \& more}",
        r"\courseboxtitle{Theorem 1.1 (Squares)}",
        r"\begin{courseproof}",
        r"\courseboxtitle{Check yourself 1}",
        r"\sphinxincludegraphics[width=191",
        r"\courseboxtitle{Check yourself 2}",
        r"\sphinxstylestrong{D.}",
        r"\courseboxtitle{Exercise 1.1 (Cubes)}",
        r"\section{Sources}",
        r"\section{Solutions}",
        r"\sphinxstylestrong{Answer:}",
        "Cubes keep their sign",
        "1728",
        r"\courseappendices",
        "Burges.",
    )
    assert "linear" not in source  # The folded code that draws the figure.
    labels = set(re.findall(r"\\label\{(?:\\detokenize\{)?(.+?)\}", source))
    references = set(re.findall(r"\\hyperref\[(?:\\detokenize\{)?(.+?)\}?\]", source))
    references |= set(re.findall(r"\\pageref\{(answer.+?)\}", source))
    assert len(references) >= 4
    assert references <= labels


@needs_tex
def test_the_pdf_is_typeset_with_nothing_lost(course):
    log = (course / book.LATEX / "book.log").read_text(encoding="utf-8")
    assert tex.blemishes(log) == []
    command = ["pdftotext", course / book.PDF, "-"]
    text = " ".join(subprocess.check_output(command, encoding="utf-8").split())
    assert in_order(
        text,
        "Welcome.",
        "A rising line",
        "Theorem 1.1 (Squares)",
        "α ≤ ℝ ∎ refers to Theorem 1.1, (1.1)",
        "The answer is on page",
        "σ² ≈ 49 ‖w‖ ⌈q⌉",
        "Answer:",
        "Solution to Exercise 1.1",
        "-1728",
    )


@needs_tex
def test_blemishes_and_errors_of_tex_are_reported(tmp_path):
    def typeset(body):
        source = rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
        (tmp_path / tex.SOURCE).write_text(source, encoding="utf-8")
        return tex.typeset(tmp_path)

    lost, dangling, wide = typeset(r"漢 \ref{gone} \[\hspace{20cm}x\]")
    assert "no font has the character 漢" in lost
    assert dangling == "the reference gone on page 1 leads nowhere"
    assert re.fullmatch(r"line 1 of book.tex runs \d+ pt into the margin", wide)
    with pytest.raises(CourseError, match=r"(?s)Undefined control sequence.*nonsense"):
        typeset(r"\nonsense")
