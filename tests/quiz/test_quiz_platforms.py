"""Read the exports as the platforms do, by rules taken from their importers' source.

Canvas: gems/plugins/qti_exporter/lib/qti, lib/cc/importer/canvas, gems/canvas_sanitize
and app/controllers/equation_images_controller.rb in instructure/canvas-lms.
Moodle: question/format.php, question/format/xml and filter/mathjaxloader.
"""

import base64
import re
import zipfile
from contextlib import chdir
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from quiz_toy import make_course, quiz

TITLE = "Mid/term <1> & 2"
PNG = b"\x89PNG"
TEX = {"a<b", "a", r"\vert{}b\vert{}", r"\frac{a}{\sqrt{b^2}}"}
# The part of Canvas's allow-list that Markdown needs; Moodle allows these too.
ELEMENTS = {
    "p",
    "em",
    "strong",
    "span",
    "img",
    "table",
    "thead",
    "tbody",
    "tr",
    "th",
    "td",
}
ATTRIBUTES = {
    "class",
    "style",
    "src",
    "alt",
    "width",
    "height",
    "border",
    "cellpadding",
}
# QTI 1.2's content models, over the elements that are used.
CONTENT = {
    "questestinterop": "assessment ",
    "assessment": "(qtimetadata )*(section )+",
    "section": "(selection_ordering )?(item |section )*",
    "selection": "(selection_number )?(selection_extension )?",
    "item": "(itemmetadata )?(presentation )?(resprocessing )*(itemfeedback )*",
    "presentation": "(material |response_lid |response_str )+",
    "resprocessing": "outcomes (respcondition )+",
    "respcondition": "conditionvar (setvar )*(displayfeedback )*",
    "itemfeedback": "(flow_mat |material )+",
}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    with chdir(make_course(tmp_path_factory.mktemp("course"))):
        assert quiz("--variants", 32, "--title", TITLE, "--rules", TITLE, out=out) == 0
    return out


def parse(data):
    """Both importers ignore namespaces."""
    root = ElementTree.fromstring(data)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def sanitised(text):
    html = BeautifulSoup(text, "html.parser")
    for tag in html():
        assert tag.name in ELEMENTS
        assert {
            name for name in tag.attrs if not name.startswith("data-")
        } <= ATTRIBUTES
        assert re.fullmatch(r"[-:;\w ]*", tag.get("style", ""))
    return html


def right_answer(html):
    if found := re.search(r"quotient of (\S+) and (\d+)", html.text):
        return int(found[1]) / int(found[2])
    if found := re.search(r"twice (\d+)", html.text):
        return str(2 * int(found[1]))
    return {"The sky?": "Blue", "The sea?": "Wet"}[html.text]


@pytest.fixture(scope="module")
def canvas(out):
    with zipfile.ZipFile(out / "canvas.zip") as archive:
        package = {name: archive.read(name) for name in archive.namelist()}
    manifest = parse(package["imsmanifest.xml"])
    path = manifest.find(".//resource[@type='imsqti_xmlv1p2']/file").get("href")
    return package, manifest, parse(package[path])


def test_canvas_finds_every_file_and_the_settings(canvas):
    package, manifest, questions = canvas
    listed = {file.get("href") for file in manifest.iter("file")}
    assert listed == set(package) - {"imsmanifest.xml"}
    resources = {r.get("identifier"): r for r in manifest.iter("resource")}
    settings = resources[manifest.find(".//dependency").get("identifierref")]
    assert settings.get("type").endswith("learning-application-resource")
    path = f"{questions[0].get('ident')}/assessment_meta.xml"
    assert settings[0].get("href") == path
    found = {element.tag: element.text for element in parse(package[path])}
    assert (found["title"], found["time_limit"]) == (TITLE, "7")
    assert sanitised(found["description"]).text == TITLE
    assert (found["available"], found["hide_results"]) == ("false", "always")


def test_the_package_follows_the_content_models_of_qti(canvas):
    questions = canvas[2]
    for element in questions.iter():
        children = "".join(f"{child.tag} " for child in element)
        assert re.fullmatch(CONTENT.get(element.tag, ".*"), children), element.tag
    names = [e.get("ident") for e in questions.iter() if e.tag in ("item", "section")]
    assert len(set(names)) == len(names)
    assert all(re.fullmatch(r"[a-z]\w*", name) for name in names)


def test_canvas_deals_one_variant_of_each_generator(canvas):
    entries = [
        (
            len(entry.findall("item")),
            entry.findtext("selection_ordering/selection/selection_number"),
            entry.findtext(".//points_per_item"),
        )
        for entry in canvas[2].find("assessment/section")
    ]
    assert entries == [(30, "1", "2"), (30, "1", "3"), (0, None, None), (0, None, None)]


def test_canvas_gives_marks_for_the_right_answer_alone(canvas):
    for item in canvas[2].iter("item"):
        right = right_answer(sanitised(item.findtext("presentation/material/mattext")))
        fields = {
            field[0].text: field[1].text for field in item.iter("qtimetadatafield")
        }
        (scoring,) = item.findall(".//setvar/..")
        if isinstance(right, str):
            assert fields["question_type"] == "multiple_choice_question"
            label = f".//response_label[@ident='{scoring.findtext('.//varequal')}']"
            assert sanitised(item.findtext(f"{label}//mattext")).text == right
        else:
            assert fields["question_type"] == "numerical_question"
            # Every range that Canvas finds earns full marks, whatever it sets.
            ((low,), (high,)) = (
                item.findall(f".//{end}") for end in ("vargte", "varlte")
            )
            assert float(low.text) <= round(right, 2) <= float(high.text)
            assert right - 0.006 < float(low.text) < float(high.text) < right + 0.006
        shown = {link.get("linkrefid") for link in item.iter("displayfeedback")}
        assert shown == {
            feedback.get("ident") for feedback in item.iter("itemfeedback")
        }


def test_maths_and_figures_survive_in_canvas(canvas):
    package, _, questions = canvas
    formulas, figures = set(), 0
    for text in questions.iter("mattext"):
        assert text.get("texttype") == "text/html" and len(text.text) < 16 * 1024
        for image in sanitised(text.text)("img"):
            if "equation_image" in image.get("class", ()):
                escaped = re.fullmatch(
                    r"/equation_images/([\w%.~-]+)\?scale=1", image["src"]
                )
                assert unquote(unquote(escaped[1])) == image["data-equation-content"]
                formulas.add(
                    image["data-equation-content"].removeprefix(r"\displaystyle ")
                )
            else:
                path = unquote(image["src"]).removeprefix("$IMS-CC-FILEBASE$/")
                assert package[path].startswith(PNG)
                assert image["alt"].startswith('A point "P" at <')
                figures += 1
    assert formulas > TEX and figures == 30


@pytest.fixture(scope="module")
def moodle(out):
    """The questions of each category, by its path."""
    categories = {}
    for question in parse((out / "moodle.xml").read_bytes()):
        if question.get("type") == "category":
            names = re.split("(?<!/)/(?!/)", question.findtext("category/text"))
            path = tuple(name.replace("//", "/").strip() for name in names)
        else:
            assert question.findtext("name/text")
            categories.setdefault(path, []).append(question)
    return categories


def test_moodle_has_a_category_for_each_question(moodle):
    assert {path[:2] for path in moodle} == {("$course$", "top")}
    assert all(path[2].startswith(TITLE) for path in moodle)
    found = {
        path[3]: [question.findtext("defaultgrade") for question in questions]
        for path, questions in moodle.items()
    }
    assert found == {
        "Q01 double": ["2"] * 30,
        "Q02 share": ["3"] * 30,
        "Q03 colour": ["1"],
        "Q04 sea": ["1"],
    }


def test_moodle_gives_marks_for_the_right_answer_alone(moodle):
    for question in (q for questions in moodle.values() for q in questions):
        right = right_answer(sanitised(question.findtext("questiontext/text")))
        (scoring,) = question.findall("answer[@fraction='100']")
        wrong = question.findall("answer[@fraction='0']")
        assert wrong and all(answer.findtext("feedback/text") for answer in wrong)
        assert question.findtext("generalfeedback/text")
        if isinstance(right, str):
            assert (question.get("type"), question.findtext("single")) == (
                "multichoice",
                "true",
            )
            assert sanitised(scoring.findtext("text")).text.strip(r"\()") == right
        else:
            assert question.get("type") == "numerical"
            error = abs(float(scoring.findtext("text")) - round(right, 2))
            assert error <= float(scoring.findtext("tolerance")) < 0.006


def test_maths_and_figures_survive_in_moodle(moodle):
    (questions,) = (found for path, found in moodle.items() if "share" in path[3])
    for question in questions:
        html = sanitised(question.findtext("questiontext[@format='html']/text"))
        assert set(re.findall(r"\\[(\[](.+?)\\[)\]]", html.text)) > TEX
        file = question.find("questiontext/file")
        assert html.img["src"] == f"@@PLUGINFILE@@{file.get('path')}{file.get('name')}"
        assert base64.b64decode(file.text).startswith(PNG)
