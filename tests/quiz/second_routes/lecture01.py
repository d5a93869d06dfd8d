import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from second_routes._solving import canonical_factor
from svmlib import Perceptron


def signed_distance_of_a_point(w, b, x):
    # Least squares gives the shortest step that reaches the plane.
    step = np.linalg.lstsq(np.array([w], float), [-b - np.dot(w, x)], rcond=None)[0]
    return -np.sign(step @ w) * np.linalg.norm(step)


def one_pass_of_the_perceptron(X, y, new):
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = Perceptron(max_iter=1).fit(X, y)
    return model.decision_function([new])[0]


def most_updates_of_the_perceptron(X, y, w):
    # After k updates the weights have come at least k margins along the unit normal,
    # and are at most as long as k of the longest steps at right angles.
    X, k = np.array(X), np.arange(1, 1001)
    progress = k / canonical_factor(y * (X @ w) / np.linalg.norm(w))
    length = np.sqrt(k) * np.linalg.norm(X, axis=1).max()
    return k[progress <= length + 1e-6].max()
