import numpy as np
from scipy.optimize import linprog
from sklearn.svm import SVR

from svmlib import OneClassSVM
from svmlib.certificate import check_svr


def loss_outside_the_tube(w, b, epsilon, points):
    # With no multipliers w is 0, so the primal of the tilted-back data is their loss.
    x, y = np.transpose(points)
    level = check_svr(x[:, None], y - w * x, np.zeros(len(x)), b, C=1, epsilon=epsilon)
    return level.primal


def bias_of_a_regression(w, x, y, beta, C, epsilon):
    # A second point, with the opposite multiplier, completes a problem with this w.
    other = x - w / beta
    X = np.array([[x], [other]])
    targets = [y, y + w * (other - x) - 2 * epsilon * np.sign(beta)]
    fitted = SVR(kernel="linear", C=C, epsilon=epsilon, tol=1e-9).fit(X, targets)
    assert np.allclose([fitted.coef_[0, 0], fitted.dual_coef_[0, 0]], [w, beta], 1e-3)
    return round(fitted.intercept_[0], 3)


def largest_feasible_nu(positives, negatives):
    # The unknowns are the two classes' sums of multipliers.
    bounds = [(0, positives), (0, negatives)]
    most = -linprog([-1, -1], A_eq=[[1, -1]], b_eq=[0], bounds=bounds).fun
    return most / (positives + negatives)


def one_class_on_a_line(xs, total):
    model = OneClassSVM(kernel="linear", nu=float(total) / len(xs), tol=1e-9)
    return model.fit(np.reshape(xs, (-1, 1))).offset_.item()
