"""What the students' edition says: on toy lectures, and on the real ones."""

import re
from pathlib import Path

import nbformat
import pytest
from edition_toy import code, converted, text_of, write_course
from nbformat.v4 import new_markdown_cell

from svmlib.course import folder
from svmlib.course.edition.course import convert
from svmlib.course.edition.sources import read_cells
from svmlib.course.online.colab import colab_copy
from svmlib.course.online.repository import Repository

ROOT = Path(__file__).parents[2]
THEOREM = ":::{prf:theorem} Squares\n:label: thm\n\n$$\nx^2\n\\ge 0\n$$ (eq)\n:::"
EXERCISE = ":::{exercise}\n:label: ex\nWhy?\n:::\n\n:::{solution} ex\nBecause.\n:::"
MYST = r":::|```\{|\{[a-z:]+\}`|^:\w+:|\$\$ \(|^[> ]*\(\S+\)=|^\{(\.|minutes)"


def visible(notebook):
    return re.sub(r"<a id=[^>]*></a>", "", text_of(notebook))


def figure(name):
    return {"mystnb": {"figure": {"name": name, "caption": "See {eq}`eq`."}}}


@pytest.mark.parametrize(
    ("myst", "plain"),
    [
        (THEOREM, "> **Theorem 9.1 (Squares)**"),
        (THEOREM, r"> $$\begin{equation*} x^2 \ge 0 \tag{9.1} \end{equation*}$$"),
        ("$$a % note\n+ b$$", r"$$\begin{equation*} a  + b \end{equation*}$$"),
        ("\\begin{align}\na\n\\end{align}", r"\begin{align*} a \tag{9.1} \end{align*}"),
        ("1. So\n\n   $$\n   a\n   $$", "\n   $$\\begin{equation*} a "),
        (f"{THEOREM}\n:::{{prf:lemma}}\nx\n:::", "**Lemma 9.1**"),
        (":::{prf:lemma}\n:nonumber:\nx\n:::", "**Lemma**"),
        (":::{prf:proof}\nClear.\n:::", "*Proof.* Clear. ∎"),
        (":::{prf:proof}\n- a\n:::", "*Proof.*\n\n- a ∎"),
        (f"::::{{note}}\n{THEOREM}\n::::", "> > **Theorem 9.1 (Squares)**"),
        (
            ":::{admonition} a < b\n:class: dropdown\nx\n:::",
            "<b>a &lt; b</b></summary>",
        ),
        (
            "```{figure} a.png\n:alt: Dots\nMine.\n```",
            "![Dots](../lectures/a.png)\n\n**Fig. 9.1** Mine.",
        ),
        ("```text\n# {eq}`x`\n:::{note}\n```", "```text\n# {eq}`x`\n:::{note}\n```"),
        ("$[a](b)$ and `[c](d)`", "$[a](b)$ and `[c](d)`"),
        ("{cite:t}`one`", "Schölkopf and Smola [[2002](#cite-one)]"),
        ("{cite:p}`many`", "[A et al., [n.d.](#cite-many)]"),
        ("{cite:t}`one`", "B.; Alex Smola (2002). *Learning with Kernels*. MIT Press."),
        ("{class}`~svmlib.SVC`, {term}`margins <margin>`", "`SVC`, margins"),
        ("(s)=\n## Part\n[](#s), {ref}`there <s>`", "[Part](#s), [there](#s)"),
        ("a\n% private\nb", "a\nb"),
    ],
)
def test_myst_becomes_plain_markdown(tmp_path, myst, plain):
    assert plain in visible(converted(tmp_path, myst))


def test_a_figure_has_its_number_and_caption_below_it(tmp_path):
    drawing = code("draw()", "hide-input", "label-x", **figure("fig"))
    cells = converted(tmp_path, THEOREM, drawing, "{numref}`fig`")["cells"]
    assert cells[-3]["source"] == "# Draw Fig. 9.1\ndraw()"
    assert cells[-3]["metadata"] == {"jupyter": {"source_hidden": True}}
    assert cells[-2]["source"].endswith("**Fig. 9.1** See [(9.1)](#eq).")
    assert cells[-1]["source"] == "[Fig. 9.1](#fig)"


def test_every_heading_of_an_optional_section_says_so(tmp_path):
    text = "{minutes=5}\n## A\n(b)=\n{.optional minutes=9}\n## B\n### C\n## D\n"
    text += "{.optional}\n### E\n### F"
    assert re.findall("(?m)^##.*", visible(converted(tmp_path, text))) == [
        "## 9.1. A",
        "## 9.2. B (optional)",
        "### C (optional)",
        "## 9.3. D",
        "### E (optional)",
        "### F",
    ]


def test_slides_are_left_out_and_count_for_nothing(tmp_path):
    slides = new_markdown_cell(f"## Headline\n{THEOREM}", metadata={"tags": ["slides"]})
    text = visible(converted(tmp_path, slides, f"## Part\n{THEOREM}"))
    assert "Headline" not in text
    assert re.findall(r"9\.\d", text) == ["9.1"] * 3


def test_a_solution_is_folded_with_its_code_and_no_cell_runs_it(tmp_path):
    answer = code("print(42)", "hide-cell", **figure("fig"))
    notebook = converted(
        tmp_path, EXERCISE, answer, "## On", code("set_up()", "hide-cell")
    )
    (fold,) = re.findall(r"(?s)<details>.*</details>", visible(notebook))
    for part in ("Solution to Exercise 9.1", "Because.", "print(42)", "Fig. 9.1"):
        assert part in fold
    assert "42" not in text_of(notebook, "code")
    assert '# run_solution("ex")' in text_of(notebook, "code")
    assert "set_up()" in text_of(notebook, "code")


@pytest.mark.parametrize(
    ("dropped", "plain"),
    [
        ((), "[Theorem 5.1](05_a.ipynb#thm), [five](05_a.ipynb#s), [it](05_a.ipynb)"),
        (("05_a",), "Theorem 5.1, five, it"),
    ],
)
def test_a_reference_to_another_lecture_is_a_link_unless_dropped(
    tmp_path, dropped, plain
):
    lectures = {
        "05_a": ["# A", f"(s)=\n## S\n{THEOREM}"],
        "07_b": ["# B", "{prf:ref}`thm`, [five](#s), [it](05_a.ipynb)"],
        "extra": ["# Mine"],
    }
    notebooks = convert(write_course(tmp_path, lectures, dropped)).notebooks
    assert plain in visible(notebooks["07_b.ipynb"])
    assert visible(notebooks["07_b.ipynb"]).startswith("# 7. B")
    assert visible(notebooks["extra.ipynb"]).startswith("# 8. Mine")
    assert ("05_a.ipynb" in notebooks) == (not dropped)


@pytest.fixture(scope="module")
def real():
    edition = convert(ROOT)
    assert edition.faults == []
    return edition.notebooks


@pytest.mark.parametrize("name", [path.name for path in folder.lectures(ROOT)])
def test_a_real_lecture_is_plain_whole_and_linked(real, name):
    notebook, source = real[name], read_cells(ROOT / "lectures" / name)
    nbformat.validate(notebook)
    text = text_of(notebook)
    assert [line for line in text.split("\n") if re.search(MYST, line)] == []

    words = re.sub(
        r"(?ms)^```python$.*?^```$", "", text
    )  # In code, f[0](X) is no link.
    for page, label in re.findall(r"\]\((?!http)([\w./]*)(?:#([\w-]+))?\)", words):
        if label:
            assert f'id="{label}"' in text_of(real[page or name])
        else:
            assert page in real or (ROOT / "lectures" / page).is_file()
    prose = "\n".join(cell.source for cell in source if not cell.is_code)
    for label in re.findall(r"\{(?:eq|numref|prf:ref)\}`([\w-]+)`", prose):
        assert f"#{label})" in text
    for cell in source:
        assert not (cell.solves and cell.source in text_of(notebook, "code"))
        assert not cell.solves or cell.source in text
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            compile(cell["source"], name, "exec")

    repository = Repository.parse("https://github.com/owner/course", "main")
    on_colab = text_of(colab_copy(notebook, f"lectures/{name}", repository))
    assert re.findall(r"\]\((?!http)[\w./]+\.(?:ipynb|md)\b", on_colab) == []
