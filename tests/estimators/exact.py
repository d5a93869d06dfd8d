"""An independent SVM solver in 160-digit arithmetic, for small problems.

It shares no code with svmlib: the kernel, the barrier method on the dual and the
rule for the bias are all written out here.
"""

from decimal import Decimal, localcontext

import numpy as np

to_decimal = np.vectorize(lambda value: Decimal(float(value)), otypes=[object])
# Stands in for an infinite C; a multiplier near it means that no hard margin exists.
HUGE = Decimal(10) ** 60
# A gap that is small enough even where every multiplier goes to 0.
TINY = Decimal(10) ** -80


def exact_fit(X, y, C, kernel, gamma=1.0, degree=2, coef0=1.0):
    """Return the decision values on X and the optimum, or None if it is unbounded."""
    with localcontext() as context:
        context.prec = 160
        X, y = to_decimal(X), to_decimal(y)
        C = np.minimum(to_decimal(np.broadcast_to(C, y.shape)), HUGE)
        K = gram(X, kernel, Decimal(gamma), degree, Decimal(coef0))
        share = np.where(y > 0, C[y > 0].sum(), C[y < 0].sum())
        start = C * share.min() / share / 2
        alpha, _ = maximise_dual(K * np.outer(y, y), 1, y[None], C, start)
        if alpha.max() > HUGE / 1000:
            return None
        scores = K @ (alpha * y)
        optimum = alpha.sum() - (alpha * y) @ scores / 2
        return (scores + best_bias(scores, y, C)).astype(float), float(optimum)


def exact_machine(name, X, y, weights, kernel, gamma, degree, coef0, **own):
    """Return the dual's optimum, w.phi(x) on X, and the multipliers of the equalities.

    Each dual is in its textbook form: regression has two variables a point.
    """
    with localcontext() as context:
        context.prec = 160
        X, y, C = to_decimal(X), to_decimal(y), to_decimal(weights)
        K = gram(X, kernel, Decimal(gamma), degree, Decimal(coef0))
        one, rows, gains = y * 0 + 1, np.arange(y.size), y * 0
        if name == "SVR":
            rows, signs = np.r_[rows, rows], np.r_[one, -one]
            C, gains = Decimal(own["C"]) * C[rows], signs * y[rows]
            gains, A, start = gains - Decimal(own["epsilon"]), signs[None], C / 2
        elif name == "NuSVC":
            signs, A = y, np.array([(one - y) / 2, (one + y) / 2]) * y
            share = np.where(y > 0, C[y > 0].sum(), C[y < 0].sum())
            start = Decimal(own["nu"]) * C.sum() / 2 * C / share
        else:
            signs, A, start = one, one[None], Decimal(own["nu"]) * C
        Q = K[np.ix_(rows, rows)] * np.outer(signs, signs)
        alpha, biases = maximise_dual(Q, gains, A, C, start)
        scores = K[:, rows] @ (alpha * signs)
        optimum = gains @ alpha - alpha @ Q @ alpha / 2
        return float(optimum), scores.astype(float), biases.astype(float)


def gram(X, kernel, gamma, degree, coef0):
    if kernel == "rbf":
        squared = ((X[:, None] - X[None]) ** 2).sum(axis=2)
        return np.vectorize(lambda d: (-gamma * d).exp(), otypes=[object])(squared)
    return X @ X.T if kernel == "linear" else (gamma * (X @ X.T) + coef0) ** degree


def maximise_dual(Q, gains, A, C, alpha):
    """Maximise gains.alpha - alpha.Q.alpha / 2 in the box, keeping A @ alpha."""
    n, m, totals = len(C), len(A), A @ alpha
    b = np.full(m, Decimal(0))
    gradient = Q @ alpha - gains
    spare = np.abs(gradient).max() + 1
    low, high = np.maximum(gradient, 0) + spare, np.maximum(-gradient, 0) + spare
    while (gap := alpha @ low + (C - alpha) @ high) > alpha.sum() / 10**40 + TINY:
        aim, room = gap / (2 * n) / 100, C - alpha
        system = np.zeros((n + m, n + m), dtype=object) * Decimal(0)
        system[:n, :n] = Q + np.diag(low / alpha + high / room)
        system[n:, :n], system[:n, n:] = A, A.T
        slopes = gains - Q @ alpha - b @ A + aim / alpha - aim / room
        solution = eliminate(system, np.append(slopes, totals - A @ alpha))
        step = solution[:n]
        d_low = (aim - low * step) / alpha - low
        d_high = (aim + high * step) / room - high
        rates = np.r_[-step / alpha, step / room, -d_low / low, -d_high / high]
        t = Decimal("0.95") / max(rates.max(), Decimal("0.95"))
        alpha, b = alpha + t * step, b + t * solution[n:]
        low, high = low + t * d_low, high + t * d_high
    return alpha, b


def eliminate(A, rhs):
    M, n = np.c_[A, rhs], len(rhs)
    for k in range(n):
        M[k, k:] = M[k, k:] / M[k, k]
        M[k + 1 :, k:] -= np.outer(M[k + 1 :, k], M[k, k:])
    for k in reversed(range(n)):
        M[:k, n] -= M[:k, k] * M[k, n]
    return M[:, n]


def best_bias(scores, y, C):
    """Return the middle of the flat bottom of the total hinge loss."""
    corners = np.sort(y - scores)
    slopes = np.cumsum(C[np.argsort(y - scores)]) - C[y > 0].sum()
    flat = C.min() / 10**12
    return (corners[np.argmax(slopes > -flat)] + corners[np.argmax(slopes > flat)]) / 2
