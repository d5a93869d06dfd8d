"""Write a placed question as a notebook's Markdown."""

import html
import re

from svmlib.course.quiz import placing
from svmlib.course.quiz.model import Variant

_FORMULA = re.compile(r"(?<!\\)(\$\$?)[^$]+\1")


def asked(variant: Variant) -> str:
    """Return its text, its figure and its options."""
    picture = ""
    if variant.figure:
        # Within the text, since Colab shows neither attachments nor SVG.
        address, width = placing.embedded(variant.figure)
        alt = html.escape(variant.figure.alt)
        picture = f'<img alt="{alt}" width="{width}" src="{address}">'
    parts = [variant.text, picture, placing.written_options(variant)]
    # The marks of a block quote would end up in a formula that spans two lines.
    return _FORMULA.sub(
        lambda formula: formula[0].replace("\n", " "), "\n\n".join(filter(None, parts))
    )
