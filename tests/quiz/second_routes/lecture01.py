import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from svmlib import Perceptron
from svmlib.geometry import mistake_bound


def signed_distance_of_a_point(w, b, x):
    # Least squares gives the shortest step that reaches the plane.
    step = np.linalg.lstsq(np.array([w], float), [-b - np.dot(w, x)], rcond=None)[0]
    return -np.sign(step @ w) * np.linalg.norm(step)


def one_pass_of_the_perceptron(X, y, new):
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = Perceptron(max_iter=1).fit(X, y)
    return model.decision_function([new])[0]


def most_updates_of_the_perceptron(X, y, w):
    return mistake_bound(X, y, w)
