"""LinearSVC against worked examples, LIBLINEAR and scikit-learn's contract."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import svm
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize, scale
from sklearn.utils.estimator_checks import parametrize_with_checks

from svmlib import LinearSVC, certify
from svmlib.solvers.linear import _solve, _step

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")
both_losses = pytest.mark.parametrize("loss", ["hinge", "squared_hinge"])
LINE = [[0], [2]], [-1, 1]


def texts(n=600, d=3000, n_classes=3):
    """Unit rows of 20 words, common and rare, some of which go with the class."""
    rng = np.random.default_rng(0)
    y = np.arange(n) % n_classes
    words = (d ** rng.random((n, 20))).astype(np.int32)
    words[:, :2] = 50 + 10 * y[:, None] + rng.integers(14, size=(n, 2))
    rows = np.arange(n, dtype=np.int32).repeat(20)
    X = sparse.csr_array((np.ones(words.size), (rows, words.ravel())), (n, d))
    return normalize(X), y


def embeddings():
    rng = np.random.default_rng(0)
    y = np.arange(200) % 4
    return normalize(rng.normal(size=(4, 150))[y] + 3 * rng.normal(size=(200, 150))), y


@parametrize_with_checks([LinearSVC()])
def test_scikit_learns_contract(estimator, check):
    check(estimator)


def test_the_arguments_are_scikit_learns():
    assert LinearSVC().get_params() == svm.LinearSVC().get_params()


@pytest.mark.parametrize(
    ("loss", "C", "w", "b", "optimum"),
    [
        ("hinge", 1, 4 / 5, -3 / 5, 9 / 10),
        ("squared_hinge", 1, 20 / 29, -16 / 29, 18 / 29),
        ("hinge", 10, 1, -1, 1),
        ("hinge", 1e30, 1, -1, 1),
    ],
)
def test_two_points_worked_by_hand(loss, C, w, b, optimum):
    model = LinearSVC(loss=loss, C=C).fit(*LINE)
    proof = model.certificate_
    found = [*model.coef_[0], *model.intercept_, proof.primal, proof.dual]
    assert_allclose(found, [w, b, optimum, optimum], rtol=1e-9)


@both_losses
@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize(
    "options",
    [
        {"class_weight": {0: 5, 1: 0.2}},
        {"fit_intercept": False},
        {"intercept_scaling": 3, "C": 0.05},
    ],
    ids=str,
)
def test_it_solves_liblinears_problem(loss, n_classes, options):
    X, y = load_wine(return_X_y=True)
    X, y, weights = scale(X[:, :4]), y % n_classes, np.arange(y.size) % 4 / 2
    ours = LinearSVC(loss=loss, **options).fit(X, y, weights)
    tight = {"tol": 1e-9, "max_iter": 10**6, "dual": True, "random_state": 0}
    theirs = svm.LinearSVC(loss=loss, **options, **tight).fit(X, y, weights)
    assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=1e-6)
    assert_array_equal(ours.predict(X), theirs.predict(X))
    proof = certify(theirs.set_params(tol=1e-6), X, y, weights)
    assert proof.converged
    assert len(proof.pairs) == (n_classes == 3) * 3


@both_losses
@pytest.mark.parametrize("data", [texts, embeddings])
@pytest.mark.parametrize("C", [0.1, 1e3])
def test_descent_and_newton_agree_with_liblinear(data, loss, C, monkeypatch):
    X, y = data()
    theirs = svm.LinearSVC(loss=loss, C=C, tol=1e-7, max_iter=10**5, random_state=0)
    expected = theirs.set_params(dual=True).fit(X, y).decision_function(X)
    for route in "descent", "Newton":
        model = LinearSVC(loss=loss, C=C).fit(X, y)
        assert_allclose(model.decision_function(X), expected, atol=2e-3, err_msg=route)
        assert certify(model, X, y).converged
        monkeypatch.setattr(_solve, "coordinate_descent", lambda: None)


@both_losses
def test_descent_needs_no_help_on_text(loss, monkeypatch):
    monkeypatch.delattr(_solve, "newton_iterates")
    model = LinearSVC(loss=loss).fit(*texts(400, n_classes=20))
    assert "worst of 20 classes" in repr(model.certificate_)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("shape", [(30, 8), (8, 30), (40, 40)])
@pytest.mark.parametrize("stiffness", [1.0, 1e14])
def test_every_kind_of_newton_step_solves_its_system(
    form, shape, stiffness, monkeypatch
):
    monkeypatch.setattr(_step, "MAX_RANK", 20)
    monkeypatch.setattr(_step, "_RESIDUAL", 1e-12)
    rng = np.random.default_rng(0)
    rows, gradient = rng.normal(size=shape), rng.normal(size=shape[1])
    _, values, Vt = np.linalg.svd(rows)
    curvatures = 1 + stiffness * np.pad(values, (0, shape[1] - values.size)) ** 2
    expected = Vt.T @ (Vt @ gradient / curvatures)
    step = _step.newton_step(form(rows), np.full(shape[0], stiffness), gradient)
    assert_allclose(step, expected, atol=1e-8 * np.abs(expected).max())


@both_losses
@pytest.mark.parametrize("C", [1, 1e6])
def test_unscaled_columns_are_certified(loss, C):
    X, y = load_breast_cancer(return_X_y=True)
    assert certify(LinearSVC(loss=loss, C=C).fit(X, y), X, y).converged


def test_it_runs_without_numba_and_compiles_nothing_for_a_small_fit():
    script = """if True:
        import sys, numpy as np, svmlib
        X = np.random.default_rng(0).normal(size=(3000, 30))
        svmlib.LinearSVC().fit(X[:100], X[:100, 0] > 0)
        assert "numba" not in sys.modules
        sys.modules["numba"] = None
        assert svmlib.LinearSVC().fit(X, X[:, 0] > 0).certificate_.converged
    """
    subprocess.run([sys.executable, "-W", "error", "-c", script], check=True)


def test_memory_follows_the_non_zeros_and_the_weights():
    X, y = texts(d=2**20, n_classes=2)
    model = LinearSVC().fit(X, y)
    tracemalloc.start()
    scores = model.fit(X, y).decision_function(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * model.coef_.nbytes + 100 * X.nnz
    assert_allclose(scores, X @ model.coef_[0] + model.intercept_)
    assert_allclose(model.sparsify().decision_function(X), scores)
    assert certify(model, X, y).converged


def test_the_audit_catches_liblinears_silent_early_stop():
    model = svm.LinearSVC(loss="hinge", C=10, random_state=0).fit(*LINE)
    # What it returns, with no warning, for about one seed in four.
    model.coef_[:], model.intercept_[:] = 0.96, -0.92
    proof = certify(model, *LINE)
    assert not proof.converged
    assert_allclose([proof.primal, proof.dual, proof.kkt_violation], [1.684, 1, 0.08])


@both_losses
def test_the_audit_trusts_nothing_stored(loss):
    X, y = texts(300)
    model = LinearSVC(loss=loss).fit(X, y)
    assert certify(model, X[::-1], y[::-1]).converged
    assert not certify(model, X, np.roll(y, 1)).converged
    assert not certify(model, X[:200], y[:200]).converged
    with pytest.raises(ValueError, match="needs the training data"):
        certify(model, X[:, :9], y)
    model.coef_[0, 0] = 1  # a word that no text has
    model.intercept_[1] += 0.01
    assert [p.converged for p in certify(model, X, y).pairs] == [False, False, True]


@pytest.mark.parametrize(
    "options", [{"penalty": "l1"}, {"multi_class": "crammer_singer"}], ids=str
)
def test_what_is_not_offered_is_refused_by_name(options):
    message = f'"{next(iter(options.values()))}".* is not offered'
    with pytest.raises(ValueError, match=message):
        LinearSVC(**options).fit(*LINE)
    with pytest.raises(ValueError, match=message):
        certify(svm.LinearSVC(**options).fit(*LINE), *LINE)


@pytest.mark.parametrize(
    ("options", "X", "message"),
    [
        ({"C": np.inf}, LINE[0], "hard margin"),
        ({"loss": "log"}, LINE[0], "loss must be"),
        ({"intercept_scaling": 0}, LINE[0], "intercept_scaling must be"),
        ({"C": 1e200}, LINE[0], "lower C"),
        ({}, [[0], [1e200]], "overflow"),
        ({}, ["spam", "ham"], "TfidfVectorizer"),
    ],
)
def test_a_refused_fit_leaves_the_model_as_it_was(options, X, message):
    model = LinearSVC().fit(*LINE)
    with pytest.raises(ValueError, match=message):
        model.set_params(**options).fit(X, ["a", "b"])
    assert model.predict(LINE[0]).tolist() == LINE[1]


@both_losses
@pytest.mark.parametrize("X", [np.zeros((3, 2)), sparse.csr_array((3, 2))])
def test_rows_of_zeros_leave_only_the_bias(loss, X):
    model = LinearSVC(loss=loss).fit(X, [0, 1, 1])
    assert_allclose(model.intercept_, 1 if loss == "hinge" else 2 / 7)
    model.set_params(fit_intercept=False).fit(X, [0, 1, 1])
    assert not model.decision_function(X).any()


@pytest.mark.parametrize("max_iter", [0, 1, 4])
def test_running_out_of_iterations_is_reported(max_iter):
    with pytest.warns(ConvergenceWarning, match=f"3 of 3 classes.*max_iter={max_iter}"):
        model = LinearSVC(loss="hinge", max_iter=max_iter).fit(*texts())
    assert model.n_iter_ == max_iter
    assert not model.certificate_.converged
