"""The stored sample, and what `embed_sentences` does before it needs its model."""

import sys
from collections import Counter
from io import BytesIO

import numpy as np
import pytest

from svmlib import datasets
from svmlib.datasets import _make_banking, sentences


@pytest.mark.parametrize(("test", "each"), [(False, 20), (True, 10)])
def test_every_class_has_its_share_of_unit_vectors_and_counts(test, each):
    embeddings, counts, intents = datasets.load_banking(test=test)
    assert list(Counter(intents).values()) == [each] * 77
    assert (intents.reshape(77, each) == intents[::each, None]).all()
    assert (embeddings.shape, counts.shape) == ((77 * each, 384), (77 * each, 1356))
    np.testing.assert_allclose(np.linalg.norm(embeddings, axis=1), 1)
    assert counts.sum(axis=1).min() >= 1


def test_no_test_question_is_also_a_training_question():
    training, test = (datasets.load_banking(test=part)[0] for part in (False, True))
    assert (training @ test.T).max() < 0.9999


def test_the_script_gives_the_stored_counts_and_classes(public_data):
    files = [BytesIO(public_data(f"banking77{part}.csv")) for part in ("", ".t")]
    table = _make_banking.sample(*files)
    remade = _make_banking.word_counts(table["text"])
    for test in (False, True):
        _, counts, intents = datasets.load_banking(test=test)
        rows = (table["is_test"] == test).to_numpy()
        np.testing.assert_array_equal(counts.toarray(), remade[rows])
        np.testing.assert_array_equal(intents, table["category"][rows])


@pytest.fixture(params=["huggingface_hub", "onnxruntime", "tokenizers"])
def without_the_extra(request, monkeypatch):
    sentences._model.cache_clear()
    monkeypatch.setitem(sys.modules, request.param, None)


def test_a_missing_extra_is_named_with_its_cure(without_the_extra):
    assert datasets.embed_sentences([]).shape == (0, 384)
    with pytest.raises(ModuleNotFoundError, match=r"(?s)'embeddings' extra.*%pip"):
        datasets.embed_sentences(["Where is my card?"])


@pytest.mark.parametrize(
    ("given", "error", "cause"),
    [
        ("Where is my card?", TypeError, "must be a list"),
        (["Hello", float("nan")], TypeError, r"sentences\[1\] is nan"),
        (["Hello", " \n"], ValueError, r"sentences\[1\] is blank"),
    ],
)
def test_bad_sentences_are_refused_before_any_download(
    given, error, cause, monkeypatch
):
    monkeypatch.delattr(sentences, "_model")
    with pytest.raises(error, match=cause):
        datasets.embed_sentences(given)
