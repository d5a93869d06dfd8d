import numpy as np

from second_routes._solving import solved
from svmlib import Problem
from svmlib.solvers import primal_matrices


def primal_by_hand(X, y):
    return solved(X, y).b


def row_of_the_standard_form(x, label):
    _, _, G, h = primal_matrices(Problem([x, (0, 0)], [label, -label]))
    assert h[0] == -1
    return G[0]


def solution_in_weight_space(X, y):
    # With every point mirrored into the other class, the best bias is 0.
    return solved([*X, *-np.array(X)], [*y, *-np.array(y)]).w


def new_point_that_matters(w, b, candidates):
    w = np.array(w, float)
    pair = [(side - b) * w / (w @ w) for side in (1, -1)]  # Their solution is (w, b).

    def matters(option):
        x, label = candidates[option]
        return not np.allclose(solved([*pair, x], [1, -1, label]).w, w, atol=1e-6)

    return matters
