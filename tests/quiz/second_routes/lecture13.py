import numpy as np

from second_routes._solving import solved
from svmlib.capacity import enclosing_ball
from svmlib.geometry import signed_distance


def guarantee_of_the_chosen_level(rows):
    _, risk, E = np.transpose(rows)
    return np.min(risk + np.sqrt(E * risk) + E)


def ratio_of_radius_to_margin(X, y):
    return (enclosing_ball(X).radius / solved(X, y).margin) ** 2


def empirical_margin_risk(y, scores, length, margin):
    X = np.array(scores)[:, None] / length
    return np.mean(y * signed_distance(X, [length]) < margin)
