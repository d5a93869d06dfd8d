"""A model and a prediction take the memory that the job needs."""

import pickle
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import svm
from sklearn.datasets import make_blobs
from sklearn.feature_extraction.text import HashingVectorizer

from svmlib import SVC, certify
from svmlib.estimators import _voting


def peak_megabytes(job):
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def hashed_texts(n_rows, n_classes, n_features=2**20):
    rng, y = np.random.default_rng(0), np.arange(n_rows) % n_classes
    words = rng.integers(300, size=(n_rows, 12)) + 40 * y[:, None]
    texts = [" ".join(f"w{word}" for word in row) for row in words]
    return HashingVectorizer(n_features=n_features).transform(texts), y


@pytest.mark.parametrize("n_classes", [2, 10, 20])
def test_a_wide_linear_model_is_about_as_small_as_scikit_learn_s(n_classes):
    X, y = hashed_texts(200, n_classes)
    options = {"kernel": "linear", "decision_function_shape": "ovo", "tol": 1e-6}
    ours, peer = SVC(**options), svm.SVC(**options).fit(X, y)
    assert peak_megabytes(lambda: ours.fit(X, y)) < 100
    assert len(pickle.dumps(ours)) < 3 * len(pickle.dumps(peer))
    for rows in (X, X[:1]):
        assert_allclose(
            ours.decision_function(rows), peer.decision_function(rows), atol=1e-4
        )


@pytest.mark.parametrize("form", [sparse.csr_array, lambda X: X.toarray()])
@pytest.mark.parametrize("offset", [0, 1e7])
@pytest.mark.parametrize("solver", ["auto", "dual"])
def test_weights_that_are_not_stored_are_still_there(form, offset, solver):
    X, y = hashed_texts(14, 7, n_features=400)
    far = form(sparse.hstack([X, np.full((14, 1), offset)], format="csr"))
    model = SVC(kernel="linear", solver=solver, decision_function_shape="ovo").fit(
        far, y
    )
    peer = svm.SVC(kernel="linear", tol=1e-9).fit(X.toarray(), y)
    assert (model._weights is None) == (offset == 0)
    assert_allclose(model.coef_[:, :-1], peer.coef_, atol=1e-5)
    assert_allclose(
        model.decision_function(far), far @ model.coef_.T + model.intercept_, atol=1e-9
    )
    assert certify(model, far, y).converged


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_predicting_takes_no_memory_by_the_row(kernel):
    X, y = make_blobs(312, centers=26, random_state=0)
    model, rows = SVC(kernel=kernel).fit(X, y), np.tile(X.astype(np.float32), (130, 1))
    expected = np.tile(model.predict(rows[:312]), 130)
    # All the pairs' scores at once would be 105 MB.
    assert (
        peak_megabytes(lambda: assert_array_equal(model.predict(rows), expected)) < 50
    )


@pytest.mark.filterwarnings("ignore:The number of unique classes")  # scikit-learn's
def test_many_classes_vote_in_little_memory():
    X, y = np.random.default_rng(0).normal(size=(200, 3)), np.arange(200)
    model = SVC(kernel="linear", C=1e4).fit(X, y)
    assert peak_megabytes(lambda: assert_array_equal(model.predict(X[:3]), y[:3])) < 10


def test_both_ways_of_voting_agree(monkeypatch):
    scores = np.random.default_rng(0).integers(-2, 3, size=(50, 21)).astype(float)
    expected = _voting.one_against_rest(scores, 7)
    monkeypatch.setattr(_voting, "_FEW_CLASSES", 0)
    assert_array_equal(_voting.one_against_rest(scores, 7), expected)


def test_too_many_classes_are_refused():
    with pytest.raises(ValueError, match="2,001 classes, and SVC takes at most 2,000"):
        SVC().fit(np.zeros((6003, 1)), np.arange(6003) // 3)
