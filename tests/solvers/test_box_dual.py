"""Every machine's dual through blocks, shrinking, the cache and both kinds of step."""

import numpy as np
import pytest

from svmlib import _compiled
from svmlib._compiled import plain
from svmlib._compiled.layout import padded_square
from svmlib._core.dual import BoxDual, NuClassification, OneClass, Regression
from svmlib.certificate import check_dual
from svmlib.kernels import Gaussian, Linear
from svmlib.kernels._space import FeatureSpace
from svmlib.solvers._budget import Budget
from svmlib.solvers.block import _active, _cache, _outer
from svmlib.solvers.block._matrix import KernelMatrix
from svmlib.solvers.block._merge import Repeats
from svmlib.solvers.block._solve import run_block
from svmlib.solvers.interior import run_interior

every_kind = pytest.mark.parametrize("kind", ["tube", "no tube", "nu", "one class"])


def posed(kind, kernel, n=240):
    """Rounding repeats many rows, some with the same target and some with another."""
    rng = np.random.default_rng(0)
    X, C = (rng.normal(size=(n, 2)) * 3).round() / 3 + 2, rng.uniform(0.5, 2, n)
    y = (X[:, 0] + np.sin(3 * X[:, 1]) + rng.normal(size=n) / 2).round()
    space = FeatureSpace(X, kernel, movable=kind != "one class")
    if kind == "nu":
        return space, NuClassification(np.where(y > 2, 1.0, -1.0), C, 0.6)
    if kind == "one class":
        return space, OneClass(C, 0.3, space.variance())
    return space, Regression(y, C, 0.3 * (kind == "tube"))


@pytest.mark.parametrize(
    ("kernel", "cache_size", "compiled"),
    [
        (Gaussian(0.7), 0, True),
        (Gaussian(0.7), 5, True),
        (Linear(), 5, True),
        (Gaussian(0.7), 0.02, False),
    ],
    ids=repr,
)
@every_kind
def test_both_fast_solvers_agree(kind, kernel, cache_size, compiled, monkeypatch):
    monkeypatch.setattr(_outer, "_SMALLEST_BLOCK", 12)
    monkeypatch.setattr(_outer, "_LONGEST_ROW", 30 * 8)
    monkeypatch.setattr(_active, "_FEW_POINTS", 0)
    monkeypatch.setattr(_cache, "_WHOLE_MATRIX_COST", 0)
    if not compiled:
        monkeypatch.setattr(_compiled, "_load", lambda name: None)
    space, dual = posed(kind, kernel)
    budget = Budget(None, None)
    found = run_block(space, dual, 1e-4, 1e-4, budget, None, cache_size, 1, None)
    fresh = check_dual(space, dual, found.beta, found.biases, tol=1e-4)
    exact = run_interior(space, dual, 1e-8, budget, None, 200, None).certificate
    assert found.stopped is None
    assert all(proof.converged for proof in (found.certificate, fresh, exact))
    assert found.certificate.dual == pytest.approx(fresh.dual, rel=1e-9)
    assert fresh.dual == pytest.approx(exact.dual, rel=1e-5)
    assert fresh.primal >= exact.dual - 1e-9 * abs(exact.dual)


@every_kind
def test_both_kinds_of_step_give_the_same_bits(kind):
    space, dual = posed(kind, Gaussian(0.7), n=43)
    state = Repeats(KernelMatrix(space.kernel, space.X), dual).initial_state(None)
    K, found = padded_square(43), []
    K[:, :43] = space.kernel(space.X[state.rows])
    state.scores[:] = K[:, :43] @ state.beta
    for smo in (plain.smo, _compiled.routines().smo):
        beta = np.zeros(43)
        found.append((smo(K, np.arange(43), state, 1e-9, 300, beta), beta.tobytes()))
    assert _compiled.routines() is not plain
    assert found[0] == found[1]
    assert found[0][0][0] > 30


@every_kind
def test_any_feasible_point_brackets_the_optimum(kind):
    space, dual = posed(kind, Gaussian(0.7), n=40)
    exact = run_interior(space, dual, 1e-8, Budget(None, None), None, 200, None)
    rng = np.random.default_rng(0)
    for size in (0, 0.1, 1, 10):
        beta = dual.feasible(size * rng.normal(size=40))
        biases = rng.normal(size=len(dual.totals))
        proof = check_dual(space, dual, beta, biases, tol=1e-3)
        assert -np.inf < proof.dual < exact.certificate.dual < proof.primal < np.inf


def test_a_feasible_point_is_left_alone():
    dual = BoxDual(np.zeros(4), np.full(4, -1.0), np.ones(4), totals=(0.5,))
    assert dual.feasible(np.array([1, -1, 0.5, 0])).tolist() == [1, -1, 0.5, 0]
    assert dual.feasible(np.array([3, -1, 0.75, 0])).tolist() == [1, -1, 0.5, 0]
