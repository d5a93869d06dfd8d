import numpy as np

from second_routes._solving import solved
from svmlib.bounds import vc_large_sample_bound
from svmlib.capacity import enclosing_ball
from svmlib.geometry import signed_distance


def guarantee_of_the_chosen_level(rows):
    def bound(risk, E):
        """With the sample size and the confidence that give this E for h = 1."""
        l = round(100 / E)
        eta = 4 * np.exp(1 + np.log(2 * l) - E * l / 4)
        return vc_large_sample_bound(risk, 1, l, eta)

    return min(bound(risk, E) for _, risk, E in rows)


def ratio_of_radius_to_margin(X, y):
    return (enclosing_ball(X).radius / solved(X, y).margin) ** 2


def empirical_margin_risk(y, scores, length, margin):
    X = np.array(scores)[:, None] / length
    return np.mean(y * signed_distance(X, [length]) < margin)
