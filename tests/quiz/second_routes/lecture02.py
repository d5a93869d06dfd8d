import numpy as np

from second_routes._solving import canonical_factor, solved


def margin_of_a_separator(X, y, w, b):
    return 1 / np.linalg.norm(canonical_factor(y * (np.dot(X, w) + b)) * np.array(w))


def best_bias_for_a_direction(X, y, u):
    projections = np.array(X) @ np.array(u, float)
    solution = solved(projections[:, None], y)
    return solution.b / solution.w[0]


def optimal_line_in_a_picture(X, y, lines):
    solution = solved(X, y)
    best = [*solution.w, solution.b]
    sides = (y * (np.dot(X, line[:2]) + line[2]) for line in lines.values())
    assert sum(min(side) * max(side) > 0 for side in sides) == 2, "a rival separates"
    return lambda option: np.allclose(np.cross(lines[option], best), 0, atol=1e-6)


def bias_in_canonical_form(X, y, w, b):
    return canonical_factor(y * (np.dot(X, w) + b)) * b
