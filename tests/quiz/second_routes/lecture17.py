import numpy as np
from scipy.optimize import brentq, minimize_scalar
from scipy.special import expit

from svmlib import losses


def cheapest_threshold(miss, alarm):
    cost = np.array([[0, alarm], [miss, 0]])  # A row for each truth, -1 first.
    return brentq(lambda p: np.diff([1 - p, p] @ cost)[0], 0, 1)


def scores_that_losses_aim_at(positives, negatives):
    y = np.repeat([1, -1], [positives, negatives])

    def best(power):
        return minimize_scalar(lambda f: np.sum(losses.hinge(y * f) ** power)).x

    return best(1), best(2)


def score_of_an_even_chance(A, B):
    return brentq(lambda f: expit(-(A * f + B)) - 0.5, -20, 20)


def average_precision_of_a_ranking(scores, y):
    flagged = np.array(scores) >= np.sort(scores)[::-1, None]  # A row a threshold.
    found = np.sum(flagged & (np.array(y) > 0), axis=1)
    return np.diff(found / found[-1], prepend=0) @ (found / flagged.sum(axis=1))


def precision_from_two_rates(positives, negatives, tpr, fpr):
    share = positives / (positives + negatives)
    return share * tpr / (share * tpr + (1 - share) * fpr)
