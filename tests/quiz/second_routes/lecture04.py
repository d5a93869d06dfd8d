from itertools import product

import numpy as np
from scipy.optimize import minimize_scalar

from svmlib.convex import conjugate

ANGLES = np.linspace(0, np.pi, 360)


def which_quadratic_is_convex(quadratics):
    u, v = np.cos(ANGLES), np.sin(ANGLES)
    # Along a line through 0 it is a parabola, which opens upwards if it is positive.
    return lambda option: min(np.dot(quadratics[option], [u * u, u * v, v * v])) >= 0


def conjugate_of_a_parabola(coefficients, s):
    grid = np.linspace(-10, 10, 201)
    return conjugate(lambda x: np.polyval(coefficients, x), [s], grid).values[0]


def value_of_a_dual_function(a, centre, limit, alpha):
    return minimize_scalar(lambda x: a * (x - centre) ** 2 - alpha * (x - limit)).fun


def duality_gap_of_a_table(L):
    # The gap is the least, over all pairs, of what the two sides could gain by moving.
    return min(
        max(L[x][column] - L[row][alpha] for row, column in product(range(3), repeat=2))
        for x, alpha in product(range(3), repeat=2)
    )
