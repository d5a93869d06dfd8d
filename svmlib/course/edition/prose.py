"""Write a lecture's blocks as plain Markdown, counting what the site numbers."""

import html
import re
import textwrap
from collections import Counter
from collections.abc import Iterable

from svmlib.course.edition.blocks import Block, blocks
from svmlib.course.edition.questions import asked
from svmlib.course.quiz.placing import TITLE, Questions, written_answer

NUMBERED_HEADINGS = 2  # The depth to which book/_toc.yml numbers them.
OPTIONAL = "*Optional.* The core of the course does not depend on this section."
_END_OF_DISPLAY = r"\\end\{\w+\*\}$"
_RUNS_ON = re.compile(r"[^\W\d]|[*$(][^\s$]|\{")  # Not a list or a display.
_ALREADY_TITLED = ("admonition", "dropdown", "toggle", "card", "grid-item-card")


class Prose:
    """The writer of one lecture. `names` says what the site calls each label met."""

    def __init__(self, number: int | None, questions: Questions) -> None:
        self.names: dict[str, str] = {}
        self.title = ""
        self._number = number
        self._questions = questions
        self._counts: Counter[str] = Counter()
        self._optional_level: int | None = None

    def write(self, parts: Iterable[Block]) -> str:
        """Return `parts` as plain Markdown, leaving their references as they are."""
        text = "\n".join(
            textwrap.indent(self._block(block), block.indent) for block in parts
        )
        return re.sub(r"\n{3,}(?! )", "\n\n", text).strip("\n")

    def caption(self, kind: str, label: str, caption: str) -> str:
        """Return the caption of the next "Fig." or "Table"."""
        name = f"{kind} {self._next(kind)}"
        return f"{self._anchors([label], name)}**{name}** {caption.strip()}"

    def _next(self, kind: str) -> str:
        self._counts[kind] += 1
        lecture = "" if self._number is None else f"{self._number}."
        return f"{lecture}{self._counts[kind]}"

    def _anchors(self, labels: Iterable[str], name: str) -> str:
        labels = [label for label in labels if label]
        self.names |= dict.fromkeys(labels, name)
        # JupyterLab and VS Code look for the id, Colab for the name.
        return "".join(f'<a id="{a}" name="{a}"></a>' for a in map(html.escape, labels))

    def _block(self, block: Block) -> str:
        if block.kind == "heading":
            return self._heading(block)
        if block.kind == "math":
            return self._math(block)
        if block.kind in ("line", "code"):
            anchors = self._anchors(block.labels, "here")
            return f"\n{anchors}\n\n{block.body}" if anchors else block.body
        return f"\n{self._directive(block)}\n"

    def _heading(self, block: Block) -> str:
        if self._optional_level and block.level <= self._optional_level:
            self._optional_level = None
        opens = "optional" in block.classes and not self._optional_level
        if opens:
            self._optional_level = block.level
        words = block.title + (" (optional)" if self._optional_level else "")
        if block.level == 1:
            self.title = block.title
        if self._number is not None and block.level <= NUMBERED_HEADINGS:
            words = f"{self._number if block.level == 1 else self._next('##')}. {words}"
        # Above the heading: within it, they would show in tables of contents.
        anchors = self._anchors(block.labels, block.title)
        heading = f"{'#' * block.level} {words}"
        return "\n\n".join(filter(None, [anchors, heading, OPTIONAL if opens else ""]))

    def _math(self, block: Block) -> str:
        # On one line, since the marks of a block quote would end up in the formula.
        tex = " ".join(re.sub(r"(?<!\\)%.*", "", block.body).split("\n"))
        if not re.search(_END_OF_DISPLAY, tex):
            # jupyterlab-myst would give any other formula a number of its own.
            tex = rf"\begin{{equation*}} {tex} \end{{equation*}}"
        label = block.options.get("label", block.options.get("name"))
        if label is None:
            anchors = self._anchors(block.labels, "the formula")
        else:
            number = self._next("equation")
            anchors = self._anchors([*block.labels, label], f"({number})")
            tex = re.sub(_END_OF_DISPLAY, rf"\\tag{{{number}}} \g<0>", tex)
        return f"\n{anchors}\n\n$${tex}$$\n"

    def _directive(self, block: Block) -> str:
        kind = block.kind.removeprefix("prf:")
        label = block.options.get("label", block.options.get("name", ""))
        if kind == "question":
            return self._question(block.title)
        if kind in ("code", "code-block"):
            return listing(block.body, block.title)
        if kind in ("figure", "image"):
            image = f"![{block.options.get('alt', '')}]({block.title})"
            if not block.body:
                return image
            return f"{image}\n\n{self.caption('Fig.', label, block.body)}"
        if kind in ("table", "list-table") and block.title:
            caption = self.caption("Table", label, block.title)
            return f"{caption}\n\n{self.write(blocks(block.body))}"

        name = kind.capitalize()
        is_statement = kind == "exercise" or (block.kind != kind and kind != "proof")
        if is_statement and "nonumber" not in block.options:
            name += f" {self._next(kind)}"
        if kind == "solution":
            heading = f"Solution to {self.names.get(block.title, 'the exercise')}"
        elif kind in _ALREADY_TITLED:
            heading = name = block.title or "More"
        else:
            heading = f"{name} ({block.title})" if block.title else name
        anchors = self._anchors([*block.labels, label], name)
        body = self.write(blocks(block.body))
        if kind in ("solution", "dropdown", "toggle") or "dropdown" in block.classes:
            return f"{anchors}\n\n{folded(heading, body)}"
        if kind == "proof":
            gap = " " if _RUNS_ON.match(body) else "\n\n"
            end = "\n\n" if body.endswith(("$$", "|", "```")) else " "
            return f"{anchors}*Proof.*{gap}{body}{end}∎"
        return quoted(f"{anchors}**{heading}**\n\n{body}")

    def _question(self, name: str) -> str:
        variant = self._questions.variants(name)[0]
        self._counts["question"] += 1
        heading = f"**{TITLE} {self._counts['question']}**"
        question = quoted(f"{heading}\n\n{self.write(blocks(asked(variant)))}")
        answer = self.write(blocks(written_answer(variant)))
        return f"{question}\n\n{folded('Worked solution', answer)}"


def quoted(text: str) -> str:
    """Return `text` as a block quote."""
    return "\n".join(f"> {line}".rstrip() for line in text.split("\n"))


def listing(code: str, language: str = "python") -> str:
    """Return `code` in a fence that nothing in it can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code}\n{fence}"


def folded(heading: str, body: str) -> str:
    """Return `body` hidden until its reader clicks on `heading`."""
    summary = f"<summary><b>{html.escape(heading, quote=False)}</b></summary>"
    return f"<details>{summary}\n\n{body}\n\n</details>"
