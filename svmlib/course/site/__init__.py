"""The Sphinx extensions that make the pages one course's site."""

from typing import Any

from sphinx.application import Sphinx

EXTENSIONS = (
    "identity",
    "numbers",
    "dropped",
    "sections",
    "reading",
    "questions",
    "search",
    "timetable",
)


def setup(app: Sphinx) -> dict[str, Any]:
    """Register them all."""
    for name in EXTENSIONS:
        app.setup_extension(f"{__name__}.{name}")
    return {"parallel_read_safe": True}
