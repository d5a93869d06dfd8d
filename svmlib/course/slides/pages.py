"""The built pages of the lectures, in which slides look things up by label."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, urlsplit

from bs4 import BeautifulSoup, Tag
from docutils.nodes import make_id

from svmlib.course.folder import lecture_files
from svmlib.course.quiz.placing import Questions
from svmlib.course.slides.labels import CELL_LABEL, Dropped, dropped_labels
from svmlib.course.slides.slide import SlideError

LECTURES = "lectures"
# As deep as the lectures, so that the addresses of images hold for both.
SLIDES = "slides"

_PAGE_ONLY = ".section-number, .optional-mark, .headerlink, script, style, .question"


def parse(html: str) -> BeautifulSoup:
    """Return the tree of a piece of HTML."""
    return BeautifulSoup(html, "html.parser")


def wrapped(kind: str, html: str) -> Tag:
    """Return a `div` of class `kind` that holds `html`."""
    holder = parse(f'<div class="{kind}">{html}</div>').div
    assert holder
    return holder


class Page:
    """The body of a lecture's page, with its links as a deck needs them."""

    def __init__(self, body: Path) -> None:
        self.name = body.stem
        self.address = f"../{LECTURES}/{quote(body.name)}"
        self.tree = parse(body.read_text(encoding="utf-8"))
        self.number = self.title = ""
        if number := self.tree.select_one("h1 .section-number"):
            self.number = number.get_text().strip(". ")
        for unwanted in self.tree.select(_PAGE_ONLY):
            unwanted.decompose()
        if heading := self.tree.h1:
            self.title = heading.decode_contents()
        for link in self.tree.select("a[href]"):
            target = str(link["href"])
            if target.startswith("#"):
                link["href"] = self.address + target
            elif not (urlsplit(target).scheme or target.startswith("/")):
                link["href"] = f"../{LECTURES}/{target}"
        self._marked = {str(each["id"]): each for each in self.tree.select("[id]")}
        for cell in self.tree.select(".cell"):
            self._marked |= dict.fromkeys(cell.get_attribute_list("class"), cell)

    def find(self, label: str) -> "Found | None":
        """Return what has this label, if it is on this page."""
        if cell := self._marked.get(f"tag_{CELL_LABEL}{label}"):
            section = cell.find_parent("section")
            return Found(cell, self, str(section.get("id", "")) if section else "")
        for name in (label, make_id(label), make_id(f"equation-{label}")):
            if (element := self._marked.get(name)) and element.get("id") == name:
                return Found(_bearer(element), self, name)
        return None


def _bearer(element: Tag) -> Tag:
    """Return what an empty span labels: a list or formula after it, or its parent."""
    if element.name != "span" or element.contents or element.parent is None:
        return element
    following = element.find_next_sibling()
    if following and following.css.match("ul, ol, table, .target + *"):
        return following
    return element.parent


@dataclass
class Found:
    """Something that has a label."""

    element: Tag
    page: Page
    anchor: str

    @property
    def address(self) -> str:
        """Where it is, from a deck."""
        return f"{self.page.address}#{self.anchor}"


class Site:
    """The lectures of a course, from its folder and as they were built."""

    def __init__(
        self, course: Path, html: Path, bodies: list[Path], title: str
    ) -> None:
        self.course, self.html, self.title = course, html, title
        self.pages = {body.stem: Page(body) for body in bodies}
        self.questions = Questions(course)

    def find(self, label: str, *, first: Page) -> Found | Dropped:
        """Return what has this label, looking in the page `first` before the others."""
        for page in (first, *self.pages.values()):
            if found := page.find(label):
                return found
        if label in self._dropped:
            return self._dropped[label]
        raise SlideError(f"no lecture has the label {label!r}")

    @cached_property
    def _dropped(self) -> dict[str, Dropped]:
        paths = [x for x in lecture_files(self.course) if x.stem not in self.pages]
        return dropped_labels(paths)
