"""TeX as MathML, so that a paper needs no script and no network."""

import re
from collections.abc import Iterator
from functools import cache
from html import unescape
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

SHORT_FORMULA = 18  # Characters.
_OPENING, _CLOSING = set("([{⟨⌊⌈"), set(")]}⟩⌋⌉")
_ORDINARY = set("|‖/.!′…⋯∞∇∂⊤")
_TIED = r'<span style="white-space:nowrap">\g<0></span>'
_BREAK_AFTER = set("=≈≤≥<>,;+−")


@cache
def to_mathml(tex: str, display: bool) -> str:
    """Return the formula; a long one in a line comes in pieces, to break between."""
    plain = re.sub(r"\\.", "", tex)
    if plain.count("{") != plain.count("}"):  # The converter would guess.
        raise ValueError(f"the formula ${tex}$ is not valid TeX: count its braces")
    try:
        math = convert_to_element(tex)
    except Exception as error:  # Its errors have no common base.
        raise ValueError(f"the formula ${tex}$ is not valid TeX") from error
    for element in math.iter():
        element.text = unescape(element.text or "").replace("*", "∗")
        if re.match(r"\\[a-zA-Z]", element.text):
            raise ValueError(f"the formula ${tex}$ has the unknown {element.text}")
        if element.tag == "mi" and "Α" <= element.text <= "Ω":
            element.set("mathvariant", "normal")  # As in TeX.
        if element.tag == "mi" and re.fullmatch("[a-z]{2,}", element.text):
            element.tag = "mo"  # A function's name, such as ln, to be spaced as one.
    for element in math.iter():
        _space_as_tex(element)
    if display:
        return f'<math display="block">{_markup(list(math))}</math>'
    short = len("".join(math.itertext())) <= SHORT_FORMULA
    pieces = [list(math[0])] if short else _pieces(math[0])
    return "<wbr>".join(f"<math>{_markup(piece)}</math>" for piece in pieces)


def keep_punctuation(html: str) -> str:
    """Tie each formula to the punctuation after it, which might else begin a line."""
    return re.sub(r"<math>(?:(?!</math>).)*</math>[.,;:?!)]+", _TIED, html)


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
