import numpy as np
from scipy.optimize import brentq

from second_routes._solving import solved


def steps_for_a_smaller_angle(power, now, wanted):
    constant = now * np.log(10.0**power)
    return brentq(lambda k: constant / np.log(10.0**k) - wanted, 1, 100)


def direction_with_a_trained_bias(X, y, c):
    """With its mirror image, the sample has a hard margin through the origin."""
    longer, y = np.column_stack([X, [c, c]]), np.array(y)
    solution = solved([*longer, *-longer], [*y, *-y])
    assert np.allclose(y * (longer @ solution.w), 1)
    return solution.w[0] / solution.w[1]


def length_of_an_exact_fit(X, y):
    """Take 2^16 steps of descent, by squaring the affine map of one."""
    X = np.array(X, float)
    step = np.eye(4)
    step[:3] += 0.04 * np.column_stack([-X.T @ X, X.T @ y])
    w = np.linalg.matrix_power(step, 2**16)[:3, 3]
    return w @ w
