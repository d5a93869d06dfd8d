import numpy as np
from scipy.stats import binom
from sklearn.utils.class_weight import compute_class_weight

from svmlib.losses import balanced_costs

LARGEST = {"size_of_a_test_set": 2500}


def size_of_a_test_set(mistakes, size, target):
    sizes = np.arange(1, 2501)
    errors = binom.std(sizes, float(mistakes / size)) / sizes
    return sizes[errors <= float(target) + 1e-12][0]


def balanced_error_of_a_confusion_matrix(counts):
    y, predicted = np.repeat([1, 1, -1, -1], counts), np.repeat([1, -1, 1, -1], counts)
    return balanced_costs(y, c=0.5) @ (y != predicted)


def box_with_class_weights(rare, common, C):
    y = np.repeat([1, -1], [rare, common])
    return C * compute_class_weight("balanced", classes=np.array([-1, 1]), y=y)[1]


def area_under_the_roc_curve(scores, y):
    flagged, y = np.array(scores) > np.arange(6, -7, -1)[:, None], np.array(y)
    true, false = flagged[:, y > 0].mean(axis=1), flagged[:, y < 0].mean(axis=1)
    return np.diff(false) @ (true[1:] + true[:-1]) / 2
