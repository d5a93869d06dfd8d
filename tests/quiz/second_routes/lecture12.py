import math

import numpy as np
from scipy.optimize import brentq

from svmlib.capacity import shattering_test


def bound_for_a_finite_class(log_size, log_confidence, mistakes, l):
    def excess_chance(risk):
        union = math.exp(log_size) * math.exp(-2 * l * (risk - mistakes / l) ** 2)
        return union - math.exp(-log_confidence)

    return brentq(excess_chance, mistakes / l, 1)


def labelling_that_no_line_gives(X):
    labels = dict(zip("PQRS", shattering_test(X).failing_labels, strict=True))
    return lambda option: all(
        len({labels[name] for name in side.split(", ")}) == 1
        for side in option.split(" against ")
    )


def labellings_by_intervals(X):
    ends = np.arange(-9.5, 10)
    inside = (ends[:, None, None] <= X) & (ends[:, None] >= X)
    return len(np.unique(inside @ 2 ** np.arange(len(X))))


def capacity_term_for_a_target(mistakes, l, target):
    rate = float(mistakes / l)
    return brentq(
        lambda E: rate + E / 2 + math.sqrt(E**2 / 4 + E * rate) - target, 0, 1
    )
