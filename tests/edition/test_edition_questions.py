"""A placed question in the students' notebook, and in its copy for Colab."""

import io
import re
from base64 import b64decode

import pytest
from edition_toy import converted, write_course
from PIL import Image

from svmlib.course.edition.course import convert
from svmlib.course.online.colab import colab_copy
from svmlib.course.online.repository import Repository

OWN = r'''
from svmlib.course.quiz import Choice, Figure, Number, question


@question(lecture=9, minutes=1)
def side():
    return Choice(
        """Is $a +
        b$ positive, if

        $$
        a = -b ?
        $$""",
        figure=Figure('A dot at "1" & no other.', x=(0, 4)).points([1]),
        right="No.",
        wrong=[("Yes.", "Zero is not.")],
        solution="It is zero.",
        sort=True,
    )


@question(lecture=9, minutes=1)
def total():
    return Number("Add 1, 2.", answer=3, wrong=[(2, "A product.")], solution="Count.")


@question(lecture=9, minutes=1, exam_only=True)
def kept_back():
    return Number("Secret?", answer=1, solution="Hush.")
'''


@pytest.fixture
def course(tmp_path):
    (tmp_path / "questions").mkdir()
    (tmp_path / "questions/mine.py").write_text(OWN)
    return tmp_path


def test_a_question_has_a_cell_with_its_figure_and_its_answer_folded(course):
    source = "Before.\n\n:::{question} side\n:::\n\n```{question} total\n```\n\nAfter."
    notebook = converted(course, source)
    before, choice, number, after = (cell["source"] for cell in notebook["cells"][-4:])
    assert (before, after) == ("Before.", "After.")
    shown, folded = choice.split("<details>")
    assert re.sub(r"(<img .*>|<a .*</a>|(?m:^>)|\s)+", " ", shown).strip() == (
        r"**Check yourself 1** Is $a + b$ positive, if $$\begin{equation*} a = -b ? "
        r"\end{equation*}$$ **A.** No. **B.** Yes."
    )
    assert "$a + b$" in shown
    assert (
        "**A.** No.\n\nIt is zero.\n\n**Not B.** Zero is not.\n\n</details>" in folded
    )
    assert re.search(r"(?s)yourself 2.*<details>.*Answer:\*\* \$3\$.*Not \$2\$", number)

    image = r'<img alt="(.*?)" width="(\d+)" src="data:image/png;base64,(.*?)">'
    alt, width, data = re.search(image, shown).groups()
    assert alt == "A dot at &quot;1&quot; &amp; no other."
    assert Image.open(io.BytesIO(b64decode(data))).width == 2 * int(width)
    repository = Repository.parse("https://github.com/owner/course", "main")
    on_colab = colab_copy(notebook, "lectures/09_toy.ipynb", repository)
    assert on_colab["cells"][-3]["source"] == choice


@pytest.mark.parametrize(
    ("name", "fault"), [("kept_back", "for exams only"), ("totl", "you mean total?")]
)
def test_a_lecture_with_a_bad_name_gets_no_notebook(course, name, fault):
    lectures = {"01_a": [f"# A\n\n:::{{question}} {name}\n:::"], "02_b": ["# B"]}
    edition = convert(write_course(course, lectures))
    assert list(edition.notebooks) == ["02_b.ipynb"]
    assert fault in edition.faults[0]
