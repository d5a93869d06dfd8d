import numpy as np

from svmlib import Problem
from svmlib.solvers import solve_smo


def solved(X, y, C=np.inf, kernel=None):
    """Return the certified solution of a problem that may be given in fractions."""
    solution = solve_smo(Problem(np.array(X, float), y, float(C), kernel), tol=1e-9)
    assert solution.certificate.converged
    return solution


def canonical_factor(margins):
    """Return the least factor that lifts every functional margin to 1, by a solver."""
    margins = np.array(margins, float)
    return solved(np.c_[[*margins, *-margins]], np.repeat([1, -1], len(margins))).w[0]
