import numpy as np

from second_routes._solving import solved
from svmlib.geometry import canonical, geometric_margin


def margin_of_a_separator(X, y, w, b):
    return geometric_margin(X, y, w, b)


def best_bias_for_a_direction(X, y, u):
    projections = np.array(X) @ np.array(u, float)
    solution = solved(projections[:, None], y)
    return solution.b / solution.w[0]


def optimal_line_in_a_picture(X, y, lines):
    solution = solved(X, y)
    best = [*solution.w, solution.b]
    return lambda option: np.allclose(np.cross(lines[option], best), 0, atol=1e-6)


def bias_in_canonical_form(X, y, w, b):
    return canonical(X, y, w, b)[1]
