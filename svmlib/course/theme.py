"""A Sphinx extension that mends what Jupyter Book reads, and what it puts in pages."""

from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

REWRITES = {
    # The label would hide the words on the button from a screen reader.
    '<summary aria-label="Toggle hidden content">': "<summary>",
    # The bibliography is marked as a list, so its entries must be items.
    ' role="doc-biblioentry"': ' role="listitem"',
    'id="proof">\n<p>Proof. ': 'id="proof">\n<p><em class="proof-word">Proof.</em> ',
}


def setup(app: Sphinx) -> dict[str, Any]:
    """Register the extension."""
    # Every copy of the course names this module in its _config.yml.
    app.setup_extension("svmlib.course.site")
    app.connect("config-inited", _skip_hidden_files)
    app.connect("html-page-context", _mend_page)
    return {"parallel_read_safe": True}


def _skip_hidden_files(app: Sphinx, config: Config) -> None:
    # only_build_toc_files overlooks them, so a tool's README would fail the build.
    config.exclude_patterns = [*config.exclude_patterns, ".*", "**/.*"]


def _mend_page(
    app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    # Thebe cannot be switched off. The course does not use it, and its settings are
    # written twice, which is a script error.
    for assets in (context.get("script_files", []), context.get("css_files", [])):
        assets[:] = [asset for asset in assets if not _is_thebe(asset)]
    if "body" in context:
        for old, new in REWRITES.items():
            context["body"] = context["body"].replace(old, new)


def _is_thebe(asset: Any) -> bool:
    inline = asset.attributes.get("body", "")
    return "sphinx-thebe" in str(asset.filename) or "THEBE_JS_URL" in inline
