import numpy as np

from svmlib.losses import C_from_lambda, hinge, hinge_objective, zero_one


def hinge_against_the_count(y, scores):
    # The hinge is the integral of the 0-1 loss as its threshold rises to 1.
    margins, thresholds = np.multiply(y, scores), np.arange(0.95, -3, -0.1)
    area = 0.1 * sum(zero_one(margins - t).sum() for t in thresholds)
    return area - zero_one(margins).sum()


def penalty_from_the_averaged_form(lam, size):
    # With that C the two objectives are in one ratio at any classifier.
    C, X, y = (
        C_from_lambda(float(lam), size),
        np.ones((size, 1)),
        np.resize([1, -1], size),
    )
    averaged = lam / 2 * 3**2 + hinge(3 * y).mean()
    assert np.isclose(float(lam) * hinge_objective(X, y, [3], 0, C=C), averaged)
    return C


def one_subgradient_step(xs, y, w, b, C):
    left, right = (
        hinge_objective(np.c_[xs], y, [w + shift], b, C=C) for shift in (-1e-3, 1e-3)
    )
    return w - 0.1 * (right - left) / 2e-3
