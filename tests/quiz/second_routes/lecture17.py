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


def auc_of_seven_scores(scores, y):
    in_order = np.array(y)[np.argsort(scores)[::-1]]
    true_rate = np.cumsum(in_order > 0) / np.sum(in_order > 0)
    false_rate = np.cumsum(in_order < 0) / np.sum(in_order < 0)
    return np.diff(false_rate, prepend=0) @ true_rate


def precision_from_two_rates(positives, negatives, tpr, fpr):
    share = positives / (positives + negatives)
    return share * tpr / (share * tpr + (1 - share) * fpr)
