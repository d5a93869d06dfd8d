"""The directive ``{question} NAME``: "Check yourself" on the page, and on paper."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from docutils import nodes
from jinja2 import Environment, PackageLoader
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.writers.html5 import HTML5Translator

from svmlib.course.errors import CourseError
from svmlib.course.quiz import placing
from svmlib.course.quiz.markup import to_html
from svmlib.course.quiz.model import HOW_TO_ANSWER, Choice, Variant, content

_logger = logging.getLogger(__name__)
_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)


class Placed(nodes.General, nodes.Element):
    """A question. Its children are what paper shows; a page shows its `html`."""


@cache
def _questions(env: BuildEnvironment) -> placing.Questions:
    return placing.Questions(Path(env.srcdir))


class QuestionDirective(SphinxDirective):
    """Place the question of this name."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        """Return the question, or warn why it cannot be shown."""
        (name,) = self.arguments
        placed = self.env.temp_data.setdefault("questions", [])
        try:
            if name in placed:
                raise CourseError(f"the question {name} is on this page already.")
            variants = _questions(self.env).variants(name)
        except CourseError as error:
            _logger.warning(str(error), location=self.get_location())
            return []
        placed.append(name)
        title = f"{placing.TITLE} {len(placed)}"
        html = _html(name, title, variants)
        return [Placed("", *self._on_paper(name, title, variants[0]), html=html)]

    def _on_paper(self, name: str, title: str, variant: Variant) -> list[nodes.Node]:
        """Return the question, and its answer, which the PDF moves to the solutions."""
        label = nodes.make_id(f"answer {self.env.docname} {name}")
        asked = nodes.admonition("", nodes.title("", title), *self._parse(variant.text))
        if variant.figure:
            address, width = placing.embedded(variant.figure)
            size = f"{0.6 * width:.0f}pt"
            asked += nodes.image(uri=address, width=size, align="center")
        asked += self._parse(placing.written_options(variant))
        asked += _tex(
            rf"\par\nobreak\textit{{The answer is on page~\pageref{{{label}}}.}}"
        )
        answer = nodes.admonition("", nodes.title("", title), classes=["solution"])
        answer += _tex(rf"\phantomsection\label{{{label}}}")
        answer += self._parse(placing.written_answer(variant))
        whole = _tex(r"\begingroup\tcbset{course/.append style=unbreakable}")
        return [whole, asked, _tex(r"\endgroup"), answer]

    def _parse(self, markdown: str) -> list[nodes.Node]:
        holder = nodes.Element()
        lines: Any = markdown.splitlines()  # MyST takes a plain list.
        self.state.nested_parse(lines, self.content_offset, holder)
        return holder.children


def _tex(text: str) -> nodes.raw:
    return nodes.raw("", text, format="latex")


def _html(name: str, title: str, variants: list[Variant]) -> str:
    return _TEMPLATES.get_template("question.html").render(
        name=name,
        title=title,
        variants=variants,
        is_choice=lambda variant: isinstance(variant, Choice),
        digest=_digest,
        to_html=to_html,
        placing=placing,
        how_to_answer=HOW_TO_ANSWER,
    )


def _digest(variant: Variant) -> str:
    """Return a name that changes whenever a stored answer would lose its meaning."""
    posed = repr((content(variant), placing.written_options(variant)))
    return hashlib.sha256(posed.encode()).hexdigest()[:8]


class ChooseForm(SphinxPostTransform):
    """Keep the form of each question that this builder writes."""

    default_priority = 3  # Before a picture for paper is written out.

    def run(self, **kwargs: Any) -> None:
        questions = list(self.document.findall(Placed))
        for question in questions:
            if self.app.builder.format == "html":
                question.clear()  # Sphinx's own search would index the answer.
            else:
                question.replace_self(question.children)
        if questions and self.app.builder.format == "html":
            progress = _TEMPLATES.get_template("question-progress.html")
            questions[-1]["html"] += progress.render(course=self.config.project)


def _write_html(writer: HTML5Translator, question: Placed) -> None:
    writer.body.append(question["html"])
    raise nodes.SkipNode


def _load_scripts(
    app: Sphinx,
    page: str,
    template: str,
    context: dict[str, Any],
    doctree: nodes.document | None,
) -> None:
    if doctree and doctree.next_node(Placed):
        assert isinstance(app.builder, StandaloneHTMLBuilder)
        app.builder.add_css_file("questions.css", priority=900)
        for script in ("typed-number.js", "questions.js"):
            app.builder.add_js_file(script, priority=900, defer="defer")


def setup(app: Sphinx) -> dict[str, Any]:
    """Register the extension."""
    app.add_node(Placed, html=(_write_html, None))
    app.add_directive("question", QuestionDirective)
    app.add_post_transform(ChooseForm)
    app.connect("html-page-context", _load_scripts)
    return {"parallel_read_safe": True}
