import numpy as np

from svmlib.kernels import Spectrum, WeightedDegree


def norm_of_a_kernel_sum(K, beta):
    w = beta @ np.linalg.cholesky(K)  # The rows are feature vectors.
    return w @ w


def ridge_on_two_points(K, y):
    features = np.linalg.cholesky(K)
    w = np.linalg.lstsq(np.vstack([features, np.eye(2)]), [*y, 0, 0], rcond=None)[0]
    return features[0] @ w


def spectrum_of_two_strings(x, z):
    return Spectrum(2)([x], [z])[0, 0]


def weighted_degree_of_two_strings(x, z):
    return WeightedDegree(2)([x], [z])[0, 0]


def kernel_through_one_landmark(own, to_x, to_z):
    # Any vectors with these inner products will do, since we project on the first.
    K = [[own, to_x, to_z], [to_x, 100, 0], [to_z, 0, 100]]
    landmark, *points = np.linalg.cholesky(K)
    projector = np.linalg.pinv([landmark]) @ [landmark]
    x, z = points @ projector
    return x @ z
