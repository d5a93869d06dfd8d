"""Tests that download the sentence model: `make embeddings`.

The file's name keeps it out of `make test`, which needs no model.
"""

from io import BytesIO

import numpy as np
import pytest

from svmlib import datasets
from svmlib.datasets import _make_banking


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
