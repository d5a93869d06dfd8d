import numpy as np

from svmlib.solvers.smo import select_pair, step


def one_step_of_smo(C, y, beta, g, K):
    box = np.sort(np.outer(y, [0.0, C]), axis=1).T
    first = np.array([True, False])
    i, j, ideal = select_pair(np.array(K, float), np.array(g, float), first, ~first)
    return step(np.array(beta, float), i, j, ideal, *box)


def violation_of_an_iterate(C, y, alpha, g):
    """The best bias breaks the KKT conditions by half of it."""
    alpha = np.array(alpha)
    excess = np.array(y) * (np.arange(-7, 7, 0.5)[:, None] - g)  # y f(x) - 1
    broken = np.maximum(-excess * (alpha < C), excess * (alpha > 0))
    return 2 * broken.max(axis=1).min()


def second_order_partner(top, rows):
    names, g, squares = zip(*rows, strict=True)
    K = np.diag([0.0, *squares])  # Point i at the origin, the others along the axes.
    first = np.arange(5) == 0
    return names[select_pair(K, np.array([top, *g], float), first, ~first)[1] - 1]
