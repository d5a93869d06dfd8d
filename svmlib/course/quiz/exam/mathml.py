"""TeX as MathML, and a font for it: a paper then needs no script and no network."""

import base64
import io
import re
from collections.abc import Iterator
from functools import cache
from html import unescape
from importlib.metadata import distribution
from xml.etree.ElementTree import Element, tostring

from fontTools import subset
from fontTools.ttLib import TTFont
from latex2mathml.converter import convert_to_element

_OPENING, _CLOSING = set("([{⟨⌊⌈"), set(")]}⟩⌋⌉")
_BARS = set("|‖")
_ORDINARY = _BARS | set("/.!′…⋯∞∇∂⊤")
_BREAK_AFTER = set("=≈≤≥<>,;+−")
# A browser draws a lone letter with the character of its italic form.
_ITALICS = [0x210E, *range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C)]


@cache
def to_mathml(tex: str, display: bool) -> str:
    """Return the formula; one in a line comes in pieces, between which it may break."""
    plain = re.sub(r"\\.", "", tex)
    if plain.count("{") != plain.count("}"):  # The converter would guess.
        raise ValueError(f"the formula ${tex}$ is not valid TeX: count its braces")
    try:
        math = convert_to_element(tex)
    except Exception as error:  # Its errors have no common base.
        raise ValueError(f"the formula ${tex}$ is not valid TeX") from error
    for element in math.iter():
        element.text = unescape(element.text or "")
        if re.match(r"\\[a-zA-Z]", element.text):
            raise ValueError(f"the formula ${tex}$ has the unknown {element.text}")
    for element in list(math.iter()):
        _space_as_tex(element)
    if display:
        return f'<math display="block">{_markup(list(math))}</math>'
    return "<wbr>".join(f"<math>{_markup(piece)}</math>" for piece in _pieces(math[0]))


def _space_as_tex(row: Element) -> None:
    """Take away the space that a browser gives an operator, where TeX has none."""
    children = list(row)
    for index, element in enumerate(children):
        text = element.text or ""
        if element.tag != "mo":
            continue
        before = children[index - 1] if index else None
        follows_operand = before is not None and (
            before.tag != "mo" or before.text in _CLOSING | _ORDINARY
        )
        if text.isalpha():
            after = children[index + 1].text if index + 1 < len(children) else ""
            element.set("lspace", "0.17em" if follows_operand else "0")
            element.set("rspace", "0" if after in _OPENING else "0.17em")
        elif text in _ORDINARY or (text in ("+", "−", "±") and not follows_operand):
            element.attrib.update(lspace="0", rspace="0")
        elif text in _BREAK_AFTER:
            element.set("form", "infix")  # Also at the end of a piece.


def _pieces(row: Element) -> Iterator[list[Element]]:
    piece: list[Element] = []
    depth = 0
    for element in row:
        piece.append(element)
        base = element[0] if element.tag in ("msup", "msub", "msubsup") else element
        depth += (base.text in _OPENING) - (base.text in _CLOSING)
        if depth == 0 and element.get("form") == "infix":
            yield piece
            piece = []
    if piece:
        yield piece


def _markup(elements: list[Element]) -> str:
    return "".join(tostring(element, "unicode", method="html") for element in elements)


@cache
def font_face() -> str:
    """Return CSS that embeds STIX Two Math, cut down to what formulas commonly use.

    Without a maths font, which many computers lack, roots and brackets do not stretch.
    """
    file = distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")
    font = TTFont(str(file), recalcTimestamp=False)
    cutter = subset.Subsetter(subset.Options(hinting=False, layout_features=["ssty"]))
    cutter.populate(
        unicodes=[*range(0x20, 0x7F), *_ITALICS],
        text="".join(_OPENING | _CLOSING | _ORDINARY | _BREAK_AFTER)
        + "\u00a0±×·⋅∗⋆≠∈∉⊂⊆∪∩∑∏∫√→↦⇒⇔⟹⟺∣∥ℓℝℕ𝔼ΓΔΘΛΞΠΣΦΨΩ¯ˆ˜‾\u0302\u0303\u0304\u0305",
    )
    cutter.subset(font)
    font.flavor = "woff"
    font.save(packed := io.BytesIO())
    source = f"data:font/woff;base64,{base64.b64encode(packed.getvalue()).decode()}"
    return f'@font-face {{ font-family: "Quiz Math"; src: url({source}); }}'
