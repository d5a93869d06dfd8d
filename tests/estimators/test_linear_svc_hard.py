"""On awkward problems LinearSVC is right, by an independent solver, or it warns."""

import warnings
from decimal import Decimal, localcontext

import numpy as np
import pytest
from exact import eliminate, to_decimal
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from svmlib import LinearSVC, certify


def exact_scores(X, y, C, squared):
    """Return the scores and the optimum, by an active-set method in 120 digits."""
    with localcontext() as context:
        context.prec = 120
        A, C, n = to_decimal(X * y[:, None]), to_decimal(C), len(y)
        K = A @ A.T
        # The hinge's tiny ridge makes every system regular, and moves no digit in use.
        Q = K + np.diag((Decimal("0.5") if squared else Decimal("1e-40")) / C)
        upper = C * 10**30 if squared else C
        alpha, free = 0 * C, np.zeros(n, bool)
        while True:
            slopes = (1 - Q @ alpha) * np.where(alpha == 0, 1, -1) * ~free
            if slopes.max() < Decimal("1e-50"):
                optimum = alpha.sum() - alpha @ Q @ alpha / 2
                return y * (K @ alpha).astype(float), float(optimum)
            free[slopes.argmax()] = True
            while (F := np.flatnonzero(free)).size:
                step = eliminate(Q[np.ix_(F, F)], (1 - Q @ alpha)[F])
                ends = np.where(step > 0, upper[F], 0 * step)
                room = [
                    (e - a) / s if s else 1
                    for e, a, s in zip(ends, alpha[F], step, strict=True)
                ]
                alpha[F] += min(1, *room) * step
                if min(room) >= 1:
                    break
                k = np.argmin(room)
                alpha[F[k]], free[F[k]] = ends[k], False


def awkward(seed, reach):
    """Return a problem whose scales stray by up to ``reach`` powers of ten."""
    rng = np.random.default_rng(seed)
    n, d = rng.integers(2, 16), rng.choice([1, 2, 3, 6, 25])
    X, y = rng.normal(size=(n, d)), rng.choice([-1.0, 1.0], n)
    y[:2] = -1, 1
    often = iter(rng.random(9) < 0.35)
    if next(often):
        X[:, 0] += 3 * y
    if next(often):
        X = X.round()
    if next(often):
        X[rng.integers(n, size=n // 2)] = X[0]
    if next(often):
        X[:, -1] = X[:, 0]
    if next(often):
        X += 10 ** rng.uniform(0, reach) * rng.normal(size=d)
    if next(often):
        X *= 10 ** rng.uniform(-reach, reach, d)
    weights = 10 ** rng.uniform(-reach / 2, reach / 2, n) if next(often) else np.ones(n)
    model = LinearSVC(
        loss=rng.choice(["hinge", "squared_hinge"]),
        C=10 ** rng.uniform(-2 * reach, 2 * reach),
        fit_intercept=not next(often),
        intercept_scaling=rng.choice([1, 1, 0.01, 100]),
    )
    return model, sparse.csr_array(X) if next(often) else X, y, weights


def right_or_loud(model, X, y, weights):
    """Fit, check what is certified against the exact answer, and say if it was."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        proof = model.fit(X, y, weights).certificate_
    assert [w.category for w in caught] == [ConvergenceWarning] * (not proof.converged)
    if not proof.converged:
        return False
    constant = np.full(len(y), model.intercept_scaling * model.fit_intercept)
    rows = np.c_[sparse.csr_array(X).toarray(), constant]
    scores, optimum = exact_scores(rows, y, model.C * weights, model.loss != "hinge")
    error = np.abs(model.decision_function(X) - scores).max()
    assert error <= 1e-3 * max(1, np.abs(scores).max())
    assert proof.dual <= optimum * (1 + 1e-9)
    assert optimum * (1 - 1e-6) <= proof.primal <= optimum * (1 + 5e-4)
    assert certify(model, X, y, weights).converged
    return True


@pytest.mark.parametrize("seed", range(60))
def test_an_awkward_problem_is_solved(seed):
    assert right_or_loud(*awkward(seed, reach=2))


def test_an_extreme_problem_is_solved_or_flagged():
    solved = [right_or_loud(*awkward(seed, reach=7)) for seed in range(60)]
    assert sum(solved) >= 55
