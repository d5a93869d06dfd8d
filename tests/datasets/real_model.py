"""Tests that download the sentence model: `make embeddings`.

The file's name keeps it out of `make test`, which needs no model.
"""

from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from nbclient import NotebookClient

from svmlib import datasets
from svmlib.course import notebooks
from svmlib.datasets import _make_banking

LECTURE = Path(__file__).parents[2] / "lectures/20_margins_today.ipynb"


def test_it_gives_the_cosines_that_sentence_transformers_publishes():
    texts = ["The weather is lovely today.", "It's so sunny outside!"]
    vectors = datasets.embed_sentences([*texts, "He drove to the stadium."])
    published = [[1, 0.6660, 0.1046], [0.6660, 1, 0.1411], [0.1046, 0.1411, 1]]
    np.testing.assert_allclose(vectors @ vectors.T, published, atol=1e-4)


def test_the_stored_vectors_are_the_models(public_data):
    files = [BytesIO(public_data(f"banking77{part}.csv")) for part in ("", ".t")]
    texts = _make_banking.sample(*files)["text"][::30]
    stored = np.vstack([datasets.load_banking(test=t)[0] for t in (False, True)])
    cosines = np.sum(datasets.embed_sentences(texts) * stored[::30], axis=1)
    assert cosines.min() > 0.9999


def test_case_accents_and_company_make_no_difference():
    (alone,) = datasets.embed_sentences(["a cafe took my card"])
    among = datasets.embed_sentences(["word " * 200, " A Café took my card\r\n", "💳"])
    np.testing.assert_allclose(among[1], alone, atol=1e-6)
    assert np.isfinite(among).all()


def test_a_long_text_is_read_to_its_end_or_refused():
    first, second = datasets.embed_sentences(["a " * 253 + "cat", "a " * 253 + "bank"])
    assert np.abs(first - second).max() > 1e-3
    with pytest.raises(ValueError, match=r"sentences\[1\] has 257 tokens.* 256"):
        datasets.embed_sentences(["Hello", "a " * 255])


def test_the_lectures_cell_classifies_a_readers_sentences():
    expected = {
        "I ordered a card weeks ago and it has not come": "card_arrival",
        "A thief ran off with my card": "lost_or_stolen_card",
        "Can my 12-year-old sign up?": "age_limit",
    }
    typed = [*expected, "Who won the match?"]
    lecture = notebooks.read(LECTURE)
    tags = [cell.metadata.get("tags", []) for cell in lecture.cells]
    del lecture.cells[tags.index(["label-today-own"]) + 1 :]
    cell = lecture.cells[-1]
    assert cell.outputs == []
    cell.source = cell.source.replace("sentences = []", f"sentences = {typed!r}")
    NotebookClient(lecture).execute()

    assert {output.name for output in cell.outputs} == {"stdout"}
    lines = "".join(output.text for output in cell.outputs).splitlines()
    assert lines[::4] == typed
    scores, classes = zip(*(line.split() for line in lines[1::4]), strict=True)
    assert list(classes[:3]) == list(expected.values())
    assert float(scores[3]) < min(-0.5, *map(float, scores[:3]))
