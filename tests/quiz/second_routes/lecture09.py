import numpy as np

from second_routes._solving import solved
from svmlib.losses import hinge_objective


def soft_margin_objective(X, y, w, b, C):
    return hinge_objective(X, y, np.array(w, float), b, C=C)


def point_that_cannot_be_optimal(C, points):
    def adds_to_the_duality_gap(option):
        alpha, margin = points[option]
        return C * max(0, 1 - margin) - alpha * (1 - margin) > 1e-9

    return adds_to_the_duality_gap


def middle_of_the_optimal_biases(xs, y, alpha, C):
    solution = solved(np.c_[xs], y, C)
    assert np.allclose(solution.alpha, np.array(alpha, float))
    return solution.b


def multipliers_when_the_penalty_halves(xs, y, C, alpha):
    before, after = (solved(np.c_[xs], y, penalty).alpha for penalty in (C, C / 2))
    assert np.allclose(before, np.array(alpha, float))
    moved = "".join(np.array([*"PQRS"])[~np.isclose(before, after)])
    return {"": "none of them", "QR": "those of Q and R", "PQRS": "all four"}[moved]
