"""A quiz for Canvas, as a QTI 1.2 package, and for Moodle, in its own XML.

A generator becomes a group, or a category, from which the platform deals one variant.
Figures go as PNG files, because sanitisers remove inline SVG.
"""

import base64
import io
import re
import zipfile
from collections.abc import Callable
from functools import cache, partial
from html import escape
from urllib.parse import quote

from svmlib.course.quiz.exam.quiz import Quiz
from svmlib.course.quiz.exam.rendering import render
from svmlib.course.quiz.markup import Maths, to_html
from svmlib.course.quiz.model import Number, Variant

# Neither platform reads a fraction.
HOW_TO_TYPE = (
    "Type a decimal, correct to two places "
    "(to two significant figures if it is smaller than 0.1)."
)


def platform_files(quiz: Quiz) -> dict[str, bytes]:
    """Return canvas.zip and moodle.xml."""
    images = {
        f"q{item.number}-{index}.png": variant.figure.png()
        for item in quiz.items
        for index, variant in enumerate(item.online, start=1)
        if variant.figure
    }
    return {"canvas.zip": _canvas(quiz, images), "moodle.xml": _moodle(quiz, images)}


def _canvas(quiz: Quiz, images: dict[str, bytes]) -> bytes:
    # Canvas overwrites what it imported before under the same identifier or path.
    name = f"svmlib_{quiz.code}"
    fill = partial(render, quiz=quiz, name=name, decimal=_decimal, images=images)
    html = _html(_canvas_maths)
    problem = partial(_problem, html, f"%24IMS-CC-FILEBASE%24/{name}_images")
    files = {
        "imsmanifest.xml": fill("canvas_manifest.xml"),
        f"{name}/{name}.xml": fill("canvas_questions.xml", html=html, problem=problem),
        f"{name}/assessment_meta.xml": fill("canvas_settings.xml"),
        **{f"{name}_images/{image}": data for image, data in images.items()},
    }
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for path, data in files.items():
            entry = zipfile.ZipInfo(path)  # Undated, so that the bytes repeat.
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _moodle(quiz: Quiz, images: dict[str, bytes]) -> bytes:
    html = _html(_moodle_maths)
    return render(
        "moodle.xml",
        quiz=quiz,
        html=html,
        problem=partial(_problem, html, "@@PLUGINFILE@@"),
        decimal=_decimal,
        images={name: base64.b64encode(data).decode() for name, data in images.items()},
    )


def _problem(
    html: Callable[[str], str], folder: str, variant: Variant, image: str
) -> str:
    text = html(variant.text)
    if figure := variant.figure:
        width, height = figure.size
        text += (
            f'<p><img src="{folder}/{image}" alt="{escape(figure.alt)}" '
            f'width="{width}" height="{height}"></p>'
        )
    return text + f"<p><em>{HOW_TO_TYPE}</em></p>" * isinstance(variant, Number)


def _html(maths: Maths) -> Callable[[str], str]:
    """Return a function from Markdown to a plain string, which XML will escape."""
    ruled = '<table border="1" cellpadding="6" style="border-collapse:collapse">'
    return cache(lambda text: to_html(text, maths).replace("<table>", ruled).strip())


def _canvas_maths(tex: str, display: bool) -> str:
    """Return an equation as Canvas's own editor stores it."""
    if re.fullmatch(r"[-+]?[\d.]+", tex) and not display:
        return tex.replace("-", "−")  # A table of images could pass the limit on size.
    tex = r"\displaystyle " * display + " ".join(tex.split())
    image = (
        f'<img class="equation_image" alt="LaTeX: {escape(tex)}" '
        f'src="/equation_images/{quote(quote(tex, safe=""), safe="")}?scale=1" '
        f'data-equation-content="{escape(tex)}">'
    )
    centred = f'<span style="display:block;text-align:center">{image}</span>'
    return centred if display else image


def _moodle_maths(tex: str, display: bool) -> str:
    """Return a formula for the MathJax filter; "nolink" keeps glossary links out."""
    opening, closing = (r"\[", r"\]") if display else (r"\(", r"\)")
    return f'<span class="nolink">{opening}{escape(tex)}{closing}</span>'


def _decimal(value: float) -> str:
    return f"{float(value):.10f}".rstrip("0").rstrip(".")
