"""Set a slide that an author wrote: its words, what it pulls in, and its clicks."""

from html import escape

from bs4 import Tag

from svmlib.course.slides import pulls
from svmlib.course.slides.labels import Dropped
from svmlib.course.slides.pages import Found, Page, Site, parse, wrapped
from svmlib.course.slides.poll import poll
from svmlib.course.slides.script import Column, Pause, Pull, Script
from svmlib.course.slides.slide import Slide, SlideError
from svmlib.course.slides.words import Words


def set_slide(script: Script, page: Page, site: Site) -> Slide:
    """Return the slide that `script` describes, in the lecture of `page`."""
    words = Words(page, site)
    rows = _with_statements(script.rows, page, site)
    clicks = _Clicks()
    body, notes = "", words.blocks(script.notes)
    for row in rows:
        start = clicks.count
        columns = []
        for column in row:
            clicks.current = start  # A column does not wait for its neighbour.
            blocks = []
            for piece in column:
                if isinstance(piece, Pause):
                    clicks.paused = True
                elif isinstance(piece, Pull):
                    block = _pull(piece, page, site)
                    for aside in block.select("aside.notes"):
                        notes += aside.extract().decode_contents()
                    blocks.append(clicks.schedule(block))
                else:
                    tree = wrapped("", words.blocks(piece))
                    blocks += map(clicks.schedule, tree.select(":scope > *"))
            if blocks:
                columns.append(f'<div class="column">{"".join(blocks)}</div>')
        body += f'<div class="row">{"".join(columns)}</div>' if columns else ""
    return Slide(
        words.line(script.headline),
        body,
        section=words.line(script.place.section),
        notes=notes,
        minutes=script.minutes,
        optional=script.place.optional,
        meeting=script.place.meeting,
    )


def _pull(pull: Pull, page: Page, site: Site) -> Tag:
    options = pulls.Options.read(pull.options)
    if "question" in options.words:
        options.allow("question")
        return poll(pull.label, site)
    found = site.find(pull.label, first=page)
    try:
        if isinstance(found, Dropped):
            return _from_source(found, options, page, site)
        return pulls.pull(found, options, site)
    except SlideError as error:
        line = " ".join([pull.label, *pull.options])
        raise SlideError(f"![[{line}]]: {error}") from None


def _from_source(it: Dropped, options: pulls.Options, page: Page, site: Site) -> Tag:
    """Set a dropped lecture's statement or equation, or else say where to look."""
    name = escape(it.name)
    try:
        html = Words(page, site).blocks(it.markdown)
    except SlideError:  # It has markup that only Sphinx sets, such as a citation.
        html = ""
    if not html or "proof" in options.words:
        lecture = escape(it.lecture)
        return wrapped("dropped", f"See “{lecture}”, which this course leaves out.")
    if it.kind == "equation":
        element = wrapped("", html).select("div.math")[0]
        element.insert(0, parse(f'<span class="eqno">{name}</span>'))
    else:
        title = f'<p class="admonition-title">{name} {escape(it.title)}</p>'
        element = wrapped(f"admonition {escape(it.kind)}", title + html)
    return pulls.pull(Found(element, page, ""), options, site)


def _with_statements(
    rows: list[list[Column]], page: Page, site: Site
) -> list[list[Column]]:
    """Put a statement above its proof, unless the author shows some of it already."""
    asked = [x for row in rows for column in row for x in column if isinstance(x, Pull)]
    found = [
        (pull, site.find(pull.label, first=page))
        for pull in asked
        if "question" not in pull.options
    ]
    present = [(pull, it.element) for pull, it in found if isinstance(it, Found)]
    in_view = {
        id(holder)
        for pull, element in present
        if "proof" not in pull.options
        for holder in (element, *element.parents)
    }
    missing = {
        pull.label: Pull(pull.label, ["small"])
        for pull, element in present
        if "proof" in pull.options and id(element) not in in_view
    }
    return [[list(missing.values())], *rows]


class _Clicks:
    """Numbers a slide's steps as reveal.js wants them, in the order of reading."""

    def __init__(self) -> None:
        self.count = 0  # Of the slide's clicks so far.
        self.current = 0  # The click that shows whatever comes next.
        self.paused = False

    def schedule(self, block: Tag) -> str:
        """Return `block`, with the click at which each of its steps appears."""
        steps = block.select("[data-step], [data-later-rows]")
        # A block that opens with a step has nothing to show before it.
        opening = block.select_one("p, li, tr, .line, .math, img, iframe")
        opens_with_step = opening is not None and opening.get("data-step") == "next"
        if self.paused or opens_with_step:
            self._click()
        if opening is not None and opens_with_step:
            opening["data-step"] = "same"
        self.paused = False
        self._hold_back(block)
        for step in steps:
            if "data-later-rows" in step.attrs:  # They exist only once it is typeset.
                rows = range(int(str(step.attrs.pop("data-later-rows"))))
                step["data-row-clicks"] = " ".join(str(self._click()) for _ in rows)
                continue
            if step.attrs.pop("data-step") == "next":
                self._click()
            self._hold_back(step)
        return str(block)

    def _click(self) -> int:
        self.current = self.count = self.count + 1
        return self.current

    def _hold_back(self, element: Tag) -> None:
        if self.current:
            element["class"] = " ".join(
                [*element.get_attribute_list("class"), "fragment"]
            )
            element["data-fragment-index"] = str(self.current)
