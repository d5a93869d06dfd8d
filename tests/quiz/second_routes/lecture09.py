import numpy as np
from scipy.optimize import linprog

from second_routes._solving import solved
from svmlib import Problem
from svmlib.solvers import primal_matrices


def soft_margin_objective(X, y, w, b, C):
    # With w and b held fixed, the primal is a linear programme in the slacks.
    P, q, G, h = primal_matrices(Problem(X, y, C))
    fixed = [(float(value),) * 2 for value in (*w, b)]
    z = linprog(q, G, h, bounds=fixed + [(None, None)] * len(y)).x
    return z @ P @ z / 2 + q @ z


def point_that_cannot_be_optimal(C, points):
    def adds_to_the_duality_gap(option):
        alpha, margin = points[option]
        return C * max(0, 1 - margin) - alpha * (1 - margin) > 1e-9

    return adds_to_the_duality_gap


def middle_of_the_optimal_biases(xs, y, alpha, C):
    solution = solved(np.c_[xs], y, C)
    assert np.allclose(solution.alpha, np.array(alpha, float))
    return solution.b


def multipliers_when_the_penalty_halves(xs, y, C):
    before, after = (solved(np.c_[xs], y, penalty).alpha for penalty in (C, C / 2))
    assert np.allclose(before / float(C), [0, 1, 1, 0])
    assert np.allclose(after[1:3], float(C / 2))
    return after[0]
