import numpy as np

from second_routes._solving import solved


def bias_from_the_multipliers(X, y, alpha):
    solution = solved(X, y)
    assert np.allclose(solution.alpha, np.array(alpha, float), atol=1e-6)
    return solution.b


def multiplier_from_a_picture(X, y, w, b):
    solution = solved(X, y)
    assert np.allclose([*solution.w, solution.b], np.array([*w, b], float), atol=1e-6)
    return solution.alpha[0]


def gap_of_a_feasible_pair(X, y, w, b, alpha):
    # The gap term by term: the failures of stationarity and complementary slackness.
    X, y, alpha = map(np.array, (X, y, alpha))
    constraints, apart = y * (X @ w + b) - 1, w - (alpha * y) @ X
    assert min(constraints) >= 0 and min(alpha) >= 0 and alpha @ y == 0
    return apart @ apart / 2 + alpha @ constraints


def margin_from_the_multipliers(alpha):
    # Build data with these multipliers: a triangle whose weighted mean faces one point.
    alpha = np.array(alpha, float)
    triangle = np.eye(3) - alpha / alpha.sum()
    X, y = np.vstack([triangle + 1, np.zeros(3)]), [1, 1, 1, -1]
    solution = solved(X * np.sqrt(solved(X, y).alpha[3] / alpha.sum()), y)
    assert np.allclose(solution.alpha[:3], alpha)
    return solution.margin
