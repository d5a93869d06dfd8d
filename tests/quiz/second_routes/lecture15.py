from itertools import combinations

import numpy as np
from scipy.stats import binom

LARGEST = {"p_value_of_the_sign_test": 1280}  # Nine tosses give 128ths.


def winner_of_the_vote(scores):
    f = np.zeros((4, 4))
    f[np.triu_indices(4, 1)] = list(scores.values())
    f -= f.T
    return "PQRS"[np.argmax((f > 0).sum(axis=1) + f.sum(axis=1) / 100)]


def points_in_the_pairwise_svms(sizes):
    y = np.repeat(range(len(sizes)), sizes)
    return sum(np.isin(y, pair).sum() for pair in combinations(set(y), 2))


def p_value_of_the_sign_test(m, first, second, both):
    rows = np.arange(m)
    one, other = rows < first, (rows < both) | (rows >= m - (second - both))
    n, heads = (one != other).sum(), (one & ~other).sum()
    splits = np.arange(n + 1)
    return binom.pmf(splits, n, 0.5)[abs(splits - n / 2) >= abs(heads - n / 2)].sum()
