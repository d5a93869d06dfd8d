"""A search in single precision ends in the certificate that double precision gives."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import svmlib
from svmlib import datasets
from svmlib._compiled.layout import initial_state
from svmlib._core.arrays import as_matrix
from svmlib._core.threads import Team
from svmlib.kernels import Gaussian
from svmlib.solvers.block import _precision, _solve
from svmlib.solvers.block._matrix import kernel_matrix

X, y = datasets.moons(1600, noise=0.2)


@pytest.fixture(autouse=True)
def small_problems_count_as_large(monkeypatch):
    monkeypatch.setattr(_precision, "_MANY_POINTS", 0)


@pytest.fixture
def searches(monkeypatch):
    made = []

    def record(*given):
        made.append(_precision.RoughScores(*given))
        return made[-1]

    monkeypatch.setattr(_solve, "RoughScores", record)
    return made


def single_matrix(X, sigma):
    matrix, n = kernel_matrix(Gaussian(sigma), as_matrix(X)), X.shape[0]
    state = initial_state(np.arange(n), np.ones(n), np.ones(n), np.zeros(n))
    return _precision.in_single_precision(matrix, state)


@pytest.mark.parametrize(
    ("model", "X", "y"),
    [
        (svmlib.SVC(C=10, gamma=2), X, y),
        (svmlib.SVC(C=10, gamma=2), sparse.csr_array(X), y),
        (svmlib.SVC(C=10, gamma=2, tol=1e-9), X, y),
        (svmlib.SVC(C=1000, gamma=2), X, y),
        (svmlib.SVC(gamma=2), X + 30, y),
        (svmlib.SVC(gamma=2e-8), X * 1e4, y),
        (svmlib.NuSVC(nu=0.2, gamma=2), X, y),
        (svmlib.SVR(gamma=2, epsilon=0.3), X, np.sin(X[:, 0]) + 0.2 * y),
        (svmlib.OneClassSVM(nu=0.1, gamma=2), X, None),
    ],
)
def test_the_certificate_is_that_of_an_audit_in_double(model, X, y, searches):
    proof = model.fit(X, y).certificate_
    assert searches[-1].error > 0
    audit = svmlib.certify(model, X, y)
    assert proof.converged and audit.converged
    assert_allclose([proof.primal, proof.dual], [audit.primal, audit.dual], rtol=1e-9)
    assert_allclose(proof.kkt_violation, audit.kkt_violation, atol=1e-9)


def test_only_points_clear_of_the_margin_keep_their_rough_scores(searches):
    model = svmlib.SVC(C=10, gamma=2).fit(X, y)
    state, rough = searches[-1].state, searches[-1].rough
    exact = model.decision_function(X[state.rows]) - model.intercept_
    errors = np.abs(state.scores - exact)
    assert errors[~rough].max() < 1e-10 < errors[rough].max() < searches[-1].error
    assert rough.mean() > 0.5
    assert (y * model.decision_function(X))[state.rows[rough]].min() > 1


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("n_features", [1, 30, 400])
@pytest.mark.parametrize("offset", [0, 3, 12, 80])
def test_values_stay_within_their_stated_error(form, n_features, offset):
    rng = np.random.default_rng(n_features)
    points = (rng.normal(size=(100, n_features)) + offset) / n_features**0.5
    points[50:] = points[:50] + 1e-3 * points[50:]
    single, rows = single_matrix(form(points), 1.0), np.arange(100)
    K = np.empty((100, 100), np.float32)
    with Team(1) as team:
        single.fill(rows, rows, K, rows, rows, team)
    assert np.abs(K - Gaussian(1.0)(points)).max() <= single.error
    assert single.resolution < 1e-3


@pytest.mark.parametrize(("points", "sigma"), [(X + 1e3, 1), (X * 1e30, 1e30)])
def test_points_that_float32_would_blur_or_lose_stay_in_double(points, sigma):
    assert single_matrix(points, sigma) is None
