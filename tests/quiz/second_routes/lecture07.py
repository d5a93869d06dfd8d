import numpy as np

from second_routes._solving import solved
from svmlib.kernels import Polynomial


def score_with_a_polynomial_kernel(X, y, alpha, b, offset, new):
    features = Polynomial(2, offset).features([*X, new])
    w = np.multiply(alpha, y) @ features[:-1]
    return w @ features[-1] + b


def two_points_in_feature_space(X, offset):
    return solved(X, [1, -1], kernel=Polynomial(2, offset)).alpha[0]


def weight_of_a_monomial(degree, offset, powers):
    # At a point whose coordinates are primes, each monomial has a value of its own.
    primes = np.array([2, 3, 5, 7, 11])
    weights, at_primes = Polynomial(degree, offset).features([np.ones(5), primes])
    monomial = np.prod([primes[n - 1] ** power for n, power in powers.items()])
    (weight,) = weights[np.isclose(at_primes / weights, monomial)]
    return weight**2


def possible_gram_matrix():
    def has_features(K):
        values, vectors = np.linalg.eigh(K)
        features = vectors * np.sqrt(np.abs(values))
        return np.allclose(features @ features.T, K)

    return has_features
