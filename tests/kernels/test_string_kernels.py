"""Kernels on strings: their values against the definitions, and SVC on them."""

import pickle
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import svm
from sklearn.model_selection import GridSearchCV, cross_val_score

from svmlib import SVC, certify
from svmlib.kernels import Gaussian, Spectrum, WeightedDegree, check_validity

pytestmark = pytest.mark.filterwarnings("error")

THREE = ["ACGA", "CGAC", "ACGT"]


def by_definition(kernel, x, z):
    if kernel.normalise:
        raw = replace(kernel, normalise=False)
        size = np.sqrt(by_definition(raw, x, x) * by_definition(raw, z, z))
        return by_definition(raw, x, z) / size if size else 0
    if isinstance(kernel, Spectrum):
        p = kernel.length
        a, b = (Counter(s[i : i + p] for i in range(len(s) - p + 1)) for s in (x, z))
        return sum(a[word] * b[word] for word in a)
    P = kernel.degree
    return sum(
        2 * (P - p + 1) / (P * (P + 1)) * (x[i : i + p] == z[i : i + p])
        for p in range(1, P + 1)
        for i in range(len(x) - p + 1)
    )


def sites(n, n_classes=2, seed=0):
    """Random DNA with a motif, mostly the class's own, at one place."""
    rng = np.random.default_rng(seed)
    y = np.arange(n) % n_classes
    motifs = np.where(rng.random(n) < 0.9, np.array(["GTA", "AGC", "TTT"])[y], "CCC")
    flanks = ["".join(row) for row in rng.choice(list("ACGT"), (n, 12))]
    return [s[:6] + motif + s[6:] for s, motif in zip(flanks, motifs, strict=True)], y


@pytest.mark.parametrize("alphabet", ["A", "AC", "ACGT", "a \0é😀\ud800B"], ids=ascii)
@pytest.mark.parametrize("size", [1, 2, 5, 70])
@pytest.mark.parametrize("make", [Spectrum, WeightedDegree])
def test_values_follow_the_definition(make, size, alphabet):
    rng = np.random.default_rng(size)
    lengths = [0, 1, 75, *rng.integers(0, 12, 9)] if make is Spectrum else [7] * 12
    X = [
        "".join(alphabet[i] for i in rng.integers(0, len(alphabet), n)) for n in lengths
    ]
    for kernel in make(size), make(size, normalise=True):
        K = kernel(X)
        assert_allclose(K, [[by_definition(kernel, x, z) for z in X] for x in X])
        assert_array_equal(K, K.T)
        assert_array_equal(kernel(X[:3], X[2:]), K[:3, 2:])
        assert_array_equal(kernel.diagonal(X), K.diagonal())
        assert kernel([], X).shape == (0, 12)
        assert check_validity(kernel, X)


def test_they_combine_with_one_another_only():
    a, b = Spectrum(2), WeightedDegree(2)
    assert_allclose((a * b + 2 * a)(THREE), a(THREE) * b(THREE) + 2 * a(THREE))
    with pytest.raises(TypeError, match="one takes strings and the other numbers"):
        a + Gaussian(1)


def test_a_fit_worked_by_hand():
    model = SVC(kernel=WeightedDegree(2)).fit(THREE[:2], [1, -1])
    assert_allclose(model.alpha_, 3 / 11)
    assert_allclose(model.intercept_, 0, atol=1e-12)
    assert_allclose(model.decision_function(["ACGT"]), 8 / 11)
    assert model.support_vectors_.tolist() == ["CGAC", "ACGA"]


@pytest.mark.parametrize(("n", "n_classes"), [(40, 2), (150, 3), (620, 2)])
@pytest.mark.parametrize(
    "kernel", [Spectrum(3, True), WeightedDegree(3) + 0.5 * Spectrum(1)], ids=repr
)
def test_svc_agrees_with_libsvm_on_the_gram_matrix(kernel, n, n_classes):
    (X, y), (new, _) = sites(n, n_classes), sites(20, seed=1)
    weights = 1 + np.arange(n) % 3
    options = {"C": 0.3, "tol": 1e-6, "decision_function_shape": "ovo"}
    model = SVC(kernel=kernel, **options).fit(X, y, weights)
    theirs = svm.SVC(kernel="precomputed", **options).fit(kernel(X), y, weights)
    scores = pickle.loads(pickle.dumps(model)).decision_function(new)
    assert_allclose(scores, theirs.decision_function(kernel(new, X)), atol=1e-3)
    assert certify(model, X, y, weights).converged
    with pytest.raises(ValueError, match="not at their rows"):
        certify(model, [x[::-1] for x in X], y, weights)


@pytest.mark.parametrize(
    "form",
    [
        tuple,
        np.array,
        lambda X: pd.Series(X, index=np.arange(len(X))[::-1]),
        lambda X: pd.Series(X, dtype="category"),
        lambda X: pd.DataFrame({"dna": X}),
    ],
)
def test_any_container_gives_the_same_scores(form):
    X, y = sites(30)
    model = SVC(kernel=WeightedDegree())
    options = {"cv": 2, "scoring": "roc_auc"}
    assert_array_equal(
        cross_val_score(model, form(X), y, **options),
        cross_val_score(model, X, y, **options),
    )


def test_a_search_finds_that_position_matters():
    X, y = sites(90)
    grid = [
        {"kernel__length": [1, 2]},
        {
            "kernel": [WeightedDegree()],
            "kernel__degree": [2],
            "kernel__normalise": [True],
        },
    ]
    search = GridSearchCV(SVC(kernel=Spectrum()), grid, cv=3).fit(X, y)
    assert search.best_estimator_.kernel_ == WeightedDegree(2, normalise=True)


def test_a_refit_on_strings_forgets_the_columns():
    model = SVC().fit(pd.DataFrame({"a": [0, 1], "b": [1, 0]}), [0, 1])
    model.set_params(kernel=Spectrum(1)).fit(["AA", "CC"], [0, 1])
    assert not hasattr(model, "n_features_in_")
    assert not hasattr(model, "feature_names_in_")


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (["ACGT", "ACG"], "'ACG' has 3 letters and 'ACG.' has 4"),
        ([[1, 2], [3, 4]], "table of numbers"),
        ([1.5, 2], "row 0 holds 1.5"),
        (sparse.eye_array(2), "sparse matrix of numbers"),
        (["ACGT", None], "row 1 holds None"),
        ([b"ACGT", b"ACGA"], "Decode"),
        ("AC", "single string"),
        ([["A", "C"], ["G", "T"]], r"shape is \(2, 2\)"),
    ],
)
def test_a_string_kernel_names_what_it_cannot_take(X, message):
    kernel = WeightedDegree()
    model = SVC(kernel=kernel).fit(THREE, [0, 1, 0])
    for call in kernel, model.predict, lambda X: model.fit(X, [0, 1]):
        with pytest.raises(ValueError, match=message):
            call(X)


def test_new_strings_must_be_as_long_as_the_old():
    model = SVC(kernel=WeightedDegree()).fit(THREE, [0, 1, 0])
    with pytest.raises(ValueError, match="in training and after it"):
        model.predict(["ACGTA"])


@pytest.mark.parametrize("X", [THREE, pd.Series(THREE), np.array(THREE)[:, None]])
def test_other_kernels_point_to_the_string_kernels(X):
    model = SVC().fit([[0], [1]], [0, 1])
    for call in Gaussian(1), model.predict, lambda X: model.fit(X, [0, 1, 0]):
        with pytest.raises(ValueError, match=r"strings, such as .*ACGA.*Spectrum"):
            call(X)


@pytest.mark.parametrize("make", [Spectrum, WeightedDegree])
@pytest.mark.parametrize("arguments", [(0,), (-1,), (2.5,), (2, "yes")])
def test_senseless_parameters_are_refused(make, arguments):
    with pytest.raises((TypeError, ValueError), match="must be"):
        make(*arguments)
