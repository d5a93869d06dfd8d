import numpy as np

from svmlib.kernels import Gaussian


def score_with_a_gaussian_kernel(X, y, alpha, b, new):
    values = Gaussian.from_gamma(np.log(2))(X, [new])[:, 0]
    return np.multiply(alpha, y) @ values + b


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
