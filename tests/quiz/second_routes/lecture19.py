from itertools import product

import numpy as np
from scipy.optimize import brentq, minimize_scalar

from svmlib import bounds, losses

LARGEST = {"points_for_a_capacity_term": 40_000}


def tail_of_a_mean_loss(l, top, excess):
    """Chernoff's method, with Hoeffding's lemma for each of the l losses."""
    best = minimize_scalar(lambda t: l * (t * top) ** 2 / 8 - t * l * float(excess))
    return -best.fun


def complexity_of_a_table(rows):
    """Opposite patterns of signs together measure the table's width along them."""
    widths = [np.ptp(np.array(rows) @ s) for s in product([-1, 1], repeat=2)]
    return np.mean(widths) / 4


def mean_ramp_loss(z, margin):
    scaled = np.array(z) / margin
    return np.mean(losses.hinge(scaled) - losses.perceptron(scaled))


def points_for_a_capacity_term(r, limit, margin, target):
    """The library's bound, at two limits on the bias, isolates its capacity term."""
    low, high = (
        bounds.margin_bound(0, r, margin, 10**6, 0.05, max_bias=b)
        for b in (limit, 2 * limit + r)
    )
    fixed_margin = (high - low) / 2
    return brentq(lambda l: fixed_margin * np.sqrt(10**6 / l) - float(target), 1, 1e6)
