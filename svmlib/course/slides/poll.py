"""Set a question for a show of hands: ``![[name question]]``."""

from numbers import Rational

from bs4 import Tag

from svmlib.course.errors import CourseError
from svmlib.course.quiz import Draw, tex
from svmlib.course.quiz.markup import to_html
from svmlib.course.quiz.model import Choice, Option, Variant
from svmlib.course.quiz.placing import lettered
from svmlib.course.slides.pages import Site, wrapped
from svmlib.course.slides.slide import SlideError


def poll(name: str, site: Site) -> Tag:
    """Return the question, with its reason a click later, and notes for the speaker."""
    try:
        variant = site.questions.variants(name)[0]
    except CourseError as error:
        raise SlideError(str(error)) from None
    lead, items, notes = "Answer:", "", ""
    for letter, option in lettered(options_of(variant)).items():
        kind = "right" if option.right else "wrong"
        words = to_html(option.text, inline=True)
        if isinstance(option.value, Rational):  # To be read from the back.
            words = words.replace(r"\tfrac", r"\dfrac")
        items += f'<li class="{kind}"><b>{letter}</b><span>{words}</span></li>'
        if option.right:
            lead = f"{letter}."
        else:
            notes += to_html(f"**Not {letter}.** {option.why}")
    if items:
        notes = to_html(f"**The answer is {lead}**") + notes
    answer = to_html(variant.answer_text, inline=True)
    return wrapped(
        "poll",
        f'<div class="poll-words"><div>{to_html(variant.text)}</div>'
        f'<ul class="poll-options">{items}</ul>'
        f'<div class="poll-reason" data-step="next">'
        f'<p class="poll-answer"><b>{lead}</b> {answer}</p>{to_html(variant.solution)}'
        f"</div></div>{variant.figure.svg() if variant.figure else ''}"
        f'<aside class="notes">{notes}</aside>',
    )


def options_of(variant: Variant) -> list[Option]:
    """Return what the room votes on: for a number, it and the foreseen mistakes."""
    if isinstance(variant, Choice):
        return variant.options
    if not variant.wrong:
        return []
    options = [Option(variant.answer, f"${variant.exact}$", "", True), *variant.wrong]
    if not all(isinstance(option.value, Rational) for option in options):
        # Or the right one would stand out, as the only one in an exact form.
        options = [x._replace(text=f"${_decimal(x.value, options)}$") for x in options]
    return Draw(variant.text).sample(options)


def _decimal(value: float, options: list[Option]) -> str:
    """Return the value to three figures, or as many as tell the options apart."""
    for figures in range(3, 17):
        if len({f"{float(x.value):.{figures}g}" for x in options}) == len(options):
            break
    return tex(float(f"{float(value):.{figures}g}"))
