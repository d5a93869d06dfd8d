"""The promise itself: a fit matches an independent answer, or it warns."""

import warnings
from functools import cache

import numpy as np
import pytest
from exact import exact_fit, exact_machine

from svmlib import SVC, SVR, NotSeparableError, NuSVC, OneClassSVM, certify
from svmlib.solvers.auto import _choice

SEEDS = range(80)
# The only seeds that may warn. The last of the first set is certified with little to
# spare, which another processor's rounding could take.
BEYOND_FLOAT64 = {22, 32, 39, 55, 41}
TOO_SLOW_FOR_SMO = {0, 6, 11, 29, 44, 54, 75, 79}


def awkward_points(rng):
    n, d = rng.integers(6, 16), rng.integers(1, 5)
    y = np.resize([-1, 1], n)
    y[: rng.integers(n // 3)] = 1
    X = rng.normal(size=(n, d)) + y[:, None] * rng.choice([0, 0.5, 2])
    if rng.random() < 0.3:
        X = X.round()
    if rng.random() < 0.3:
        X[-2:] = X[rng.integers(n - 2, size=2)]
    kernel = str(rng.choice(["linear", "linear", "rbf", "rbf", "poly"]))
    scale = 10.0 ** rng.integers(-8, 9) if rng.random() < 0.4 else 1.0
    X = X * scale
    if rng.random() < 0.3:
        X = X * 10.0 ** rng.integers(-4, 8, d)
    if rng.random() < 0.3:
        X[:, 0] += np.abs(X[:, 0]).max() * 10.0 ** rng.integers(1, 10)
    params = {
        "kernel": kernel,
        "C": rng.choice([1e-6, 1e-3, 1, 1e3, 1e6, 1e9, np.inf]),
        "gamma": 10.0 ** rng.choice([-9, -5, -1, 0, 0, 2]) / scale**2,
        "degree": int(rng.integers(2, 4)),
        "coef0": float(rng.integers(2)),
    }
    return X, y, params


@cache
def awkward_problem(seed):
    X, y, params = awkward_points(np.random.default_rng(seed))
    return X, y, params, exact_fit(X, y, **params)


def outcome(seed, **options):
    X, y, params, exact = awkward_problem(seed)
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            model = SVC(**params, **options).fit(X, y)
        except NotSeparableError:
            return "right" if exact is None else "wrong"
    if not model.certificate_.converged:
        kinds = [warning.category.__name__ for warning in caught]
        return "warned" if kinds == ["ConvergenceWarning"] else "wrong"
    if exact is None or caught:
        return "wrong"
    scores, optimum = exact
    error = np.abs(model.decision_function(X) - scores).max()
    close = error <= 0.01 * max(1, np.abs(scores).max())
    return (
        "right"
        if close and abs(model.certificate_.dual / optimum - 1) < 0.01
        else "wrong"
    )


def test_the_reference_solver_on_a_case_solved_by_hand():
    scores, optimum = exact_fit([[-1], [1], [1.5]], [-1, 1, 1], 0.25, "linear")
    assert [*scores, optimum] == pytest.approx([-1 / 8, 7 / 8, 9 / 8, 3 / 8])
    assert exact_fit([[0], [1], [2]], [1, -1, 1], np.inf, "linear") is None


def test_every_route_is_right_or_warns(monkeypatch):
    routes = {
        "auto": [outcome(seed) for seed in SEEDS],
        "dual": [outcome(seed, solver="dual") for seed in SEEDS],
        "smo": [outcome(seed, solver="smo", max_iter=2000) for seed in SEEDS],
    }
    monkeypatch.setattr(_choice, "TINY", 0)
    routes["block first"] = [outcome(seed) for seed in SEEDS]
    wrong = [(r, s) for r in routes for s in SEEDS if routes[r][s] == "wrong"]
    assert wrong == []
    # Warning about everything would keep the promise too, and be useless.
    for route, outcomes in routes.items():
        warned = {seed for seed in SEEDS if outcomes[seed] == "warned"}
        assert warned <= BEYOND_FLOAT64 | (
            TOO_SLOW_FOR_SMO if route == "smo" else set()
        )


@cache
def awkward_machine(machine, seed):
    rng = np.random.default_rng(seed)
    X, y, params = awkward_points(rng)
    C = min(params.pop("C"), 1e6)
    weights = rng.uniform(0.2, 3, y.size) if rng.random() < 0.5 else np.ones(y.size)
    if machine is SVR:
        X, y, weights = (
            X[-8:],
            y[-8:],
            weights[-8:],
        )  # the oracle has two variables each
        unit = 10.0 ** rng.choice([-9, 0, 0, 9])
        y = (y + rng.normal(size=y.size).round(rng.choice([0, 9]))) * unit
        y[0] *= rng.choice([1, 1, 1e6])
        y += rng.choice([0, 0, 1e7]) * unit
        params |= {"C": C * unit, "epsilon": rng.choice([0, 0.1, 1, 9]) * unit}
    else:
        smaller = min(weights[y < 0].sum(), weights[y > 0].sum())
        most = 2 * smaller / weights.sum() if machine is NuSVC else 1
        params["nu"] = most * rng.choice([1e-3, 0.3, 0.5, 0.8, 0.999])
    return (
        X,
        y,
        weights,
        params,
        exact_machine(machine.__name__, X, y, weights, **params),
    )


def machine_outcome(machine, seed):
    X, y, weights, params, (optimum, scores, biases) = awkward_machine(machine, seed)
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            model = machine(**params).fit(X, y, weights)
        except ValueError as error:
            # The optimum is -|w|^2 / 2, and no feasible w is longer than this.
            kernel = SVC(**{k: params[k] for k in params if k != "nu"}, max_iter=0)
            lengths = kernel.fit(X, y).kernel_.diagonal(X) ** 0.5
            longest = params["nu"] * weights.sum() * lengths.max()
            vanishes = "w = 0" in str(error) and -optimum < 1e-15 * longest**2
            return "refused" if vanishes else "wrong"
    proof = model.certificate_
    if not proof.converged:
        kinds = [warning.category.__name__ for warning in caught]
        return "warned" if kinds == ["ConvergenceWarning"] else "wrong"
    if machine is SVR:
        found, unit = model.predict(X), np.median(np.abs(y - np.median(y))) or np.ptp(y)
    elif machine is NuSVC:
        found = model.rho_ * model.decision_function(X)
        unit = max(np.ptp(biases) / 2, np.ptp(scores))
    else:
        found, unit = (
            model.score_samples(X),
            max(np.ptp(scores), min(proof.unit, abs(biases[0]))),
        )
    # A bias is not always unique, but the audit holds it to its interval.
    close = np.ptp(found - scores) <= 0.01 * unit
    best = abs(proof.dual - optimum) <= 0.01 * max(abs(optimum), proof.scale)
    audited = certify(model, X, y, weights).kkt_violation <= 2 * model.tol
    return "right" if close and best and audited and not caught else "wrong"


@pytest.mark.parametrize(
    ("machine", "may_warn"), [(SVR, {22}), (NuSVC, {22}), (OneClassSVM, {3})]
)
def test_the_other_machines_are_right_or_say_why_not(machine, may_warn, monkeypatch):
    for tiny in (_choice.TINY, 0):
        monkeypatch.setattr(_choice, "TINY", tiny)
        outcomes = {seed: machine_outcome(machine, seed) for seed in range(25)}
        assert [seed for seed in outcomes if outcomes[seed] == "wrong"] == []
        assert {seed for seed in outcomes if outcomes[seed] == "warned"} <= may_warn
        assert sum(outcome == "right" for outcome in outcomes.values()) >= 18
