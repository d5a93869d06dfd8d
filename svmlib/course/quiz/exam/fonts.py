"""The fonts that a paper carries, so that it is laid out alike on every computer.

Many have no maths font at all, and without one roots and brackets do not stretch.
"""

import base64
import io
from functools import cache
from importlib.metadata import distribution

from fontTools import subset
from fontTools.ttLib import TTFont

_ASCII = "".join(map(chr, range(0x20, 0x7F)))
_TEXT = _ASCII + "".join(map(chr, range(0xA0, 0x100))) + "–—‘’“”…−"
# A browser draws a lone letter with the character of its italic form.
_ITALICS = "ℎ" + "".join(map(chr, [*range(0x1D434, 0x1D468), *range(0x1D6FC, 0x1D71C)]))
_SYMBOLS = (
    "\u00a0−±×·⋅∗⋆≈≠≤≥∈∉⊂⊆∪∩∑∏∫√∞∇∂⊤→↦⇒⇔⟹⟺∣∥‖⟨⟩⌊⌋⌈⌉′…⋯ℓℝℕ𝔼ΓΔΘΛΞΠΣΦΨΩ"
    "¯ˆ˜‾\u0302\u0303\u0304\u0305"
)


@cache
def font_faces() -> str:
    """Return CSS that embeds STIX; a rarer character comes from the system's fonts."""
    text = "matplotlib/mpl-data/fonts/ttf/STIXGeneral{}.ttf".format
    maths = "ziamath/fonts/STIXTwoMath-Regular.ttf"
    faces = [
        ('"Quiz Text"', text(""), _TEXT),
        ('"Quiz Text"; font-weight: bold', text("Bol"), _TEXT),
        ('"Quiz Text"; font-style: italic', text("Italic"), _ASCII),
        ('"Quiz Math"', maths, _ASCII + _ITALICS + _SYMBOLS),
    ]
    return "\n".join(
        f"@font-face {{ font-family: {face}; src: url({_cut(file, characters)}); }}"
        for face, file, characters in faces
    )


def _cut(file: str, characters: str) -> str:
    path = distribution(file.partition("/")[0]).locate_file(file)
    font = TTFont(str(path), recalcTimestamp=False)
    options = subset.Options(hinting=False, layout_features=["ssty"])
    options.drop_tables += ["FFTM"]  # An editor's dates, which would draw a warning.
    cutter = subset.Subsetter(options)
    cutter.populate(text=characters)
    cutter.subset(font)
    if "MATH" in font:  # TeX does not lower a subscript for the tail of a y.
        font["MATH"].table.MathConstants.SubscriptBaselineDropMin.Value = 0
    font.flavor = "woff"
    font.save(packed := io.BytesIO())
    return f"data:font/woff;base64,{base64.b64encode(packed.getvalue()).decode()}"
