"""Block SMO at sizes where blocks, shrinking and the cache all come into play."""

import tracemalloc
from itertools import count

import numpy as np
import pytest
import sklearn.svm
from scipy import sparse

from svmlib.certificate import check_optimality
from svmlib.kernels import Gaussian, Linear, Polynomial, Precomputed, Sigmoid
from svmlib.problem import Problem
from svmlib.solvers import solve_block
from svmlib.solvers.block import _active, _cache, _outer


def noisy_sphere(n, d, seed=0):
    """Points with d columns and three degrees of freedom, split by a sphere."""
    rng = np.random.default_rng(seed)
    latent = rng.normal(size=(n, 3))
    y = np.where((latent**2).sum(axis=1) + rng.normal(size=n) / 2 > 2.4, 1, -1)
    return latent @ rng.normal(size=(3, d)) / d**0.5, y


def assert_optimal(solution, tol=1e-3):
    """The certificate, recomputed from nothing, says what the solver's own does."""
    fresh = check_optimality(solution.problem, solution.alpha, solution.b, tol=tol)
    assert fresh.converged
    assert solution.certificate.converged
    assert solution.stopped is None
    assert_truthful(solution)


def assert_truthful(solution):
    own = solution.certificate
    fresh = check_optimality(solution.problem, solution.alpha, solution.b)
    assert abs(own.kkt_violation - fresh.kkt_violation) <= own.rounding + fresh.rounding
    assert own.dual == pytest.approx(fresh.dual, rel=1e-8)


@pytest.fixture
def tiny_blocks(monkeypatch):
    """Make a few hundred points behave as tens of thousands do."""
    monkeypatch.setattr(_outer, "_SMALLEST_BLOCK", 12)
    monkeypatch.setattr(_outer, "_LONGEST_ROW", 30 * 8)
    monkeypatch.setattr(_active, "_FEW_POINTS", 0)
    monkeypatch.setattr(_cache, "_WHOLE_MATRIX_COST", 0)


@pytest.mark.parametrize("d", [3, 250])
def test_agrees_with_libsvm(d):
    X, y = noisy_sphere(2500, d)
    problem = Problem(X, y, 3, Gaussian(1.0))
    solution = solve_block(problem)
    peer = sklearn.svm.SVC(C=3, kernel="precomputed").fit(K := problem.gram(), y)
    beta, support = peer.dual_coef_[0], peer.support_
    dual = np.abs(beta).sum() - beta @ K[np.ix_(support, support)] @ beta / 2
    assert_optimal(solution)
    assert solution.certificate.dual == pytest.approx(dual, rel=1e-5)


@pytest.mark.usefixtures("tiny_blocks")
@pytest.mark.parametrize("cache_size", [0, 0.004, 0.1, 50])
@pytest.mark.parametrize("d", [3, 100, 250])
def test_any_cache_gives_the_optimum(d, cache_size):
    X, y = noisy_sphere(400, d)
    C = np.random.default_rng(0).uniform(0.1, 10, y.size)
    assert_optimal(solve_block(Problem(X, y, C, Gaussian(0.7)), cache_size=cache_size))


@pytest.mark.usefixtures("tiny_blocks")
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(
    "kernel", [Linear(), Polynomial(2, 1), Gaussian(1) + Linear()], ids=repr
)
def test_other_kernels(kernel, form):
    X, y = noisy_sphere(200, 4)
    assert_optimal(solve_block(Problem(form(X), y, 0.5, kernel), cache_size=0.1))


@pytest.mark.usefixtures("tiny_blocks")
def test_precomputed_kernel_with_some_infinite_bounds():
    X, y = noisy_sphere(200, 4)
    C = np.where(y > 0, np.inf, 1)
    kernel = Precomputed(Gaussian(0.5)(X))
    assert_optimal(solve_block(Problem(np.arange(200)[:, None], y, C, kernel)))


@pytest.mark.usefixtures("tiny_blocks")
@pytest.mark.parametrize("C", [1, np.inf])
def test_an_indefinite_kernel_ends_without_a_guarantee(C):
    X, y = noisy_sphere(200, 4)
    solution = solve_block(Problem(X, y, C, Sigmoid(2.0, -1)))
    assert np.isfinite(solution.alpha).all()
    assert not solution.certificate.convex
    assert (solution.stopped is None) if C == 1 else "without limit" in solution.stopped


def test_overflow_is_named():
    X, y = noisy_sphere(50, 4)
    with pytest.raises(ValueError, match="overflow"):
        solve_block(Problem(1e40 * X, y, 1, Polynomial(9)))


@pytest.mark.parametrize("index_type", [np.int32, np.int64])
@pytest.mark.parametrize("n_columns", [10**6, 2**31 - 1])
def test_a_very_wide_matrix_is_never_made_dense(n_columns, index_type):
    X, y = noisy_sphere(600, 5)
    narrow = sparse.csr_array(X * (np.abs(X) > 0.3))
    columns = (narrow.indices * np.int64(n_columns // 5)).astype(index_type)
    parts = narrow.data, columns, narrow.indptr.astype(index_type)
    wide = sparse.csr_array(parts, shape=(600, n_columns))
    found, expected = (
        solve_block(Problem(X, y, 1, Gaussian(1))) for X in (wide, narrow)
    )
    np.testing.assert_array_equal(found.alpha, expected.alpha)


def test_layout_and_threads_do_not_change_a_bit():
    X, y = noisy_sphere(3000, 30)
    expected = solve_block(Problem(X, y, 1, Gaussian(1)), n_threads=1)
    for n_threads, form in ((2, np.asfortranarray), (5, np.copy)):
        other = form(X)
        other.flags.writeable = False
        found = solve_block(Problem(other, y, 1, Gaussian(1)), n_threads=n_threads)
        np.testing.assert_array_equal(found.alpha, expected.alpha)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_repeated_rows_equal_a_larger_bound(form):
    X, y = noisy_sphere(150, 3)
    X[:20] = X[20:40]  # some with the opposite label
    rng = np.random.default_rng(0)
    rows = rng.permutation(np.repeat(np.arange(150), rng.integers(1, 6, 150)))
    repeated = solve_block(Problem(form(X[rows]), y[rows], 0.1, Gaussian(1)), 1e-8)
    weighted = solve_block(Problem(X, y, 0.1 * np.bincount(rows), Gaussian(1)), 1e-8)
    assert_optimal(repeated, 1e-8)
    assert repeated.certificate.dual == pytest.approx(weighted.certificate.dual)
    free = (repeated.alpha > 0) & (repeated.alpha != 0.1)
    assert np.bincount(rows[free]).max() == 1
    assert repeated.alpha[free].max() < 0.1 - 1e-9


def test_a_start_at_the_optimum_needs_no_step():
    problem = Problem(*noisy_sphere(700, 3), 1, Gaussian(1))
    again = solve_block(problem, start=solve_block(problem, 1e-5).alpha)
    assert again.n_iter == 0
    assert_optimal(again)
    assert_optimal(solve_block(problem, start=np.full(700, 5.0)))


@pytest.mark.usefixtures("tiny_blocks")
@pytest.mark.parametrize("max_iter", [0, 7, 400])
def test_the_step_limit_is_exact_and_leaves_true_scores(max_iter):
    problem = Problem(*noisy_sphere(500, 3), 10, Gaussian(1))
    solution = solve_block(problem, max_iter=max_iter)
    assert solution.n_iter == max_iter
    assert "max_iter" in solution.stopped
    assert not solution.certificate.converged
    assert_truthful(solution)


@pytest.mark.usefixtures("tiny_blocks")
def test_the_time_limit_is_looked_at_every_round(monkeypatch):
    rounds = []
    monkeypatch.setattr("time.monotonic", lambda: float(len(rounds)))
    problem = Problem(*noisy_sphere(500, 3), 10, Gaussian(1))
    solution = solve_block(problem, max_time=15, progress=lambda *at: rounds.append(at))
    assert len(rounds) == 15
    assert "max_time" in solution.stopped
    assert_truthful(solution)


@pytest.mark.parametrize("C", [1, 1e4])
def test_a_tolerance_beyond_float64_stalls(C):
    solution = solve_block(Problem(*noisy_sphere(120, 3), C, Gaussian(0.5)), 1e-30)
    assert "stalled" in solution.stopped
    assert not solution.certificate.converged
    assert solution.certificate.kkt_violation < 1e-10
    assert_truthful(solution)


def test_a_tight_tolerance_away_from_the_origin():
    X, y = noisy_sphere(300, 40)
    assert_optimal(solve_block(Problem(X + 2, y, 10, Gaussian(1)), 1e-11), 1e-11)


def test_the_cache_size_bounds_memory():
    problem = Problem(*noisy_sphere(3000, 200), 1, Gaussian(0.5))
    solve_block(problem, max_iter=3000)  # compiling takes memory too
    peaks = {}
    for cache_size in (1, 20):
        tracemalloc.start()
        solve_block(problem, cache_size=cache_size)
        peaks[cache_size] = tracemalloc.get_traced_memory()[1] / 2**20
        tracemalloc.stop()
    assert peaks[1] < 1 + 6
    assert 15 < peaks[20] < 20 + 6


def test_an_error_in_the_callback_ends_the_fit():
    rounds = count()

    def progress(steps, violation):
        if next(rounds) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solve_block(Problem(*noisy_sphere(3000, 3), 1, Gaussian(1)), progress=progress)
