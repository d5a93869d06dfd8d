"""Index the built site with Pagefind, so that a search lands on the passage.

Each section, statement, exercise, glossary term and API entry is a record of its own.
Solutions and questions are left out, since an excerpt would give the answer away.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from copy import copy
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

from bs4 import BeautifulSoup, SoupStrainer, Tag
from sphinx.application import Sphinx
from sphinx.config import Config

from svmlib.course.site.plain_maths import plain_maths

UNSEARCHED = (
    "script, style, .headerlink, .onlyprint, .timing, .optional-mark, .explorable, "
    ".toctree-wrapper, .solution, .tag_hide-cell, details.hide, .api-summary, "
    ".question, .question-progress"
)
PASSAGES = (
    "section[id]:has(> h1, > h2, > h3, > h4), figure[id]:has(.caption-number), "
    "div.proof[id]:not(#proof), div.exercise[id], dt[id]"
)


def records(html: str, address: str) -> Iterator[str]:
    """Yield a small page for each passage of the page `html`, which is at `address`."""
    article = BeautifulSoup(html, "html.parser", parse_only=SoupStrainer("article"))
    for element in article.select(UNSEARCHED):
        element.extract()
    for formula in article.select("span.math"):
        formula.string = plain_maths(formula.get_text()[2:-2])
    heading = article.select_one("h1")
    page = _words(heading) if heading else ""
    # Backwards, so that a passage has left its section before that is read.
    for passage in reversed(article.select(PASSAGES)):
        title, body = _take(passage)
        names = _names(title)
        for formula in body.select("div.math"):
            if number := formula.select_one(".eqno"):
                names += [_words(number), f"equation {_words(number).strip('()')}"]
            formula.string = " … "
        code = " ".join(_words(cell.extract()) for cell in body.select(".cell_input"))
        meta = {
            "title": title,
            "page": page if page != title else "",
            "code": code,  # Searched, but never shown in an excerpt.
            "address": f"{quote(address)}#{quote(str(passage['id']))}",
        }
        yield _record(meta, names, _words(body) or title)


def _take(passage: Tag) -> tuple[str, Tag]:
    """Remove the passage from its page, and return its title and its text."""
    if passage.name == "dt":
        is_signature = passage.has_attr("class") and "sig" in passage["class"]
        title = str(passage["id"]) if is_signature else _words(passage)
        definition = passage.find_next_sibling("dd") or passage
        before = passage.find_previous_sibling()
        passage.extract()
        is_shared = before is not None and before.name == "dt"
        return title, copy(definition) if is_shared else definition.extract()
    heading = passage.select_one("h1, h2, h3, h4, .admonition-title, .caption-number")
    assert heading is not None  # PASSAGES asks for it.
    return _words(heading.extract()), passage.extract()


def _names(title: str) -> list[str]:
    """Return what a reader may type to mean this very passage."""
    title = title.lower()
    if found := re.match(r"(\d+(\.\d+)*)\. (.*)", title):
        return [f"{'section' if found[2] else 'lecture'} {found[1]}", found[3]]
    if found := re.match(r"(\w+\.?) (\d+\.\d+)", title):
        return [found[0], f"{found[1].replace('fig.', 'figure')} {found[2]}"]
    return [title, title.rpartition(".")[2]]


def _words(element: Tag) -> str:
    for block in element.find_all(("td", "th", "dt")):
        block.append(" ")
    return " ".join(element.get_text().split())


def _record(meta: dict[str, str], names: list[str], prose: str) -> str:
    head = [
        f'<meta data-pagefind-meta="{key}[content]" content="{escape(value)}">'
        for key, value in meta.items()
    ] + [
        f'<meta data-pagefind-filter="name[content]" content="{escape(name)}">'
        for name in names
    ]
    return (
        f'<html lang="en"><head><meta charset="utf-8">{"".join(head)}</head><body>'
        f"<p>{escape(prose)}</p></body></html>"
    )


def _write_index(app: Sphinx, failure: Exception | None) -> None:
    if failure or app.builder.name != "html":
        return
    site = Path(app.outdir)
    with TemporaryDirectory() as folder:
        for i, page in enumerate(sorted(app.env.found_docs)):
            html = (site / f"{page}.html").read_text(encoding="utf-8")
            for j, record in enumerate(records(html, f"{page}.html")):
                Path(folder, f"{i}-{j}.html").write_text(record, encoding="utf-8")
        options = ("--silent", "--site", folder, "--output-path", site / "pagefind")
        subprocess.run([sys.executable, "-m", "pagefind", *options], check=True)


def _add_page(app: Sphinx, config: Config) -> None:
    templates = str(Path(__file__).with_name("templates"))
    config.templates_path = [*config.templates_path, templates]


def setup(app: Sphinx) -> dict[str, Any]:
    """Register the extension."""
    app.connect("config-inited", _add_page)
    app.connect("build-finished", _write_index)
    return {"parallel_read_safe": True}
