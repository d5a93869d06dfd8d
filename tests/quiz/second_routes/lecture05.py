import numpy as np
from scipy.optimize import brentq, linprog, minimize_scalar

from svmlib.convex import check_kkt

NAMES = {
    "sign": "dual feasibility",
    "feasibility": "primal feasibility",
    "complementarity": "complementary slackness",
}


def broken_kkt_condition(p, normals, offsets, x):
    failed = check_kkt(
        lambda x: (x - p) @ (x - p) / 2,
        x,
        inequalities=[lambda x: normals @ x + offsets],
        alpha=np.linalg.solve(np.transpose(normals), np.subtract(x, p)),
    ).failed
    assert "stationarity" not in failed
    return (
        " and ".join(NAMES[name] for name in NAMES if name in failed) or "none of them"
    )


def multiplier_of_nearest_probabilities(p, j):
    p = np.array(p, float)
    shift = brentq(lambda t: np.maximum(p + t, 0).sum() - 1, -5, 5)
    report = check_kkt(
        lambda x: (x - p) @ (x - p) / 2,
        np.maximum(p + shift, 0),
        inequalities=[lambda x: x],
        equalities=[lambda x: x.sum() - 1],
    )
    assert report.satisfied
    assert np.flatnonzero(report.inequalities == 0).tolist() == [j - 1]
    return report.alpha[j - 1]


def multiplier_at_a_maximum(gains, a, limit):
    def F(x):
        return gains @ x - x @ x / 2

    def on_the_edge(t):
        return np.array([t, (limit - a[0] * t) / a[1]])

    best = on_the_edge(minimize_scalar(lambda t: -F(on_the_edge(t))).x)
    report = check_kkt(F, best, inequalities=[lambda x: limit - a @ x], maximise=True)
    assert report.satisfied
    return report.alpha[0]


def dual_of_a_linear_programme(costs, a, need):
    return -linprog(costs, [np.negative(a)], [-need]).ineqlin.marginals[0]
