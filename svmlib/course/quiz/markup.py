"""A question's Markdown as HTML. Each place brings its own way to write a formula."""

from collections.abc import Callable
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

#: From TeX, and whether it is displayed, to HTML.
Maths = Callable[[str, bool], str]


def for_mathjax(tex: str, display: bool) -> str:
    """Return a formula as Sphinx writes it."""
    if display:
        return rf'<div class="math notranslate nohighlight">\[{escape(tex)}\]</div>'
    return rf'<span class="math notranslate nohighlight">\({escape(tex)}\)</span>'


def to_html(text: str, maths: Maths = for_mathjax, *, inline: bool = False) -> str:
    """Return Markdown as HTML; `inline` leaves out the paragraph. HTML stays text."""
    render = _PARSER.renderInline if inline else _PARSER.render
    return render(text, {"maths": maths})


def _formula(_: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
    token = tokens[index]
    return env["maths"](token.content.strip(), token.type != "math_inline")


_PARSER = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .use(dollarmath_plugin, double_inline=True, allow_labels=False)
)
for _kind in ("math_inline", "math_inline_double", "math_block"):
    _PARSER.add_render_rule(_kind, _formula)
