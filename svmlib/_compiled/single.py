"""A trial of the routines that block SMO also runs in single precision."""

import numpy as np

from svmlib._compiled import native
from svmlib._compiled.layout import frozen, initial_state, padded_square


def try_out() -> None:
    """Compile them for float32, and raise an error unless they solve two points."""
    rows, y, beta = np.arange(2, dtype=np.intp), np.array([-1.0, 1.0]), np.zeros(2)
    points, formula = native.two_points()
    points = points._replace(values=frozen(points.values, np.float32))
    K, state = padded_square(2, np.float32), initial_state(rows, y, 9 * y * y, beta)
    native.fill(formula, points, rows, rows, K, rows, rows, True)
    native.pick(K, rows, rows, K, rows, rows)
    native.mirror(K, rows, rows, rows, rows)
    native.smo(K, rows, state, 1e-3, 10, beta)
    native.add_rows(K, rows, beta, 0, state.scores)
    native.weighted_sums(formula, points, rows, points, rows, beta, state.scores)
    if not np.allclose(state.scores, 2 * y):
        raise ArithmeticError("the code for single precision gives a wrong answer")
