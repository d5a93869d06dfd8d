import numpy as np

from svmlib.kernels import Gaussian


def score_with_a_gaussian_kernel(X, y, alpha, b, new):
    # A weight vector in the space of the power series, which is short near the origin.
    points = np.array([*X, new]) - np.mean([*X, new], axis=0)
    features = Gaussian.from_gamma(np.log(2)).features(points, degree=12)
    w = np.multiply(alpha, y) @ features[:-1]
    return w @ features[-1] + b


def degree_that_counts_most(x, sigma):
    # The features come in order of degree, and degree n has n + 1 of them.
    features = Gaussian(sigma).features([x], degree=12)[0]
    degrees = np.repeat(np.arange(13), np.arange(1, 14))
    return np.bincount(degrees, features**2).argmax()


def radius_of_one_prediction(gamma, norm_squared, score):
    # The speed of phi(x), measured over a short step, limits the slope of the score.
    step = 1e-4
    value = Gaussian.from_gamma(float(gamma))([[0.0]], [[step]])[0, 0]
    return abs(score) * step / np.sqrt(norm_squared * (2 - 2 * value))
