"""What solvers ask of a problem before they start."""

import numpy as np

from svmlib._core.arrays import EPS, Array
from svmlib.kernels._space import FeatureSpace
from svmlib.problem import Problem, space_of

#: The teaching solvers hold dense square matrices: 200 MB each at this size.
MAX_TEACHING_POINTS = 5000


def require_small(problem: Problem, solver: str) -> None:
    """Refuse a problem that a teaching solver would take too long over."""
    if problem.y.size > MAX_TEACHING_POINTS:
        raise ValueError(
            f"The {solver!r} solver is for teaching and takes at most "
            f"{MAX_TEACHING_POINTS} points, but this problem has {problem.y.size}. "
            'Use SVC(solver="auto").'
        )


def require_convex(problem: Problem, solver: str) -> None:
    """Refuse a kernel that makes the dual non-concave."""
    concavity, indefinite = space_of(problem).concavity
    if indefinite:
        raise ValueError(
            f"The {solver!r} solver needs a positive semidefinite kernel, but this one "
            f"is indefinite: its Gram matrix has the eigenvalue {-concavity:.3g}. Use "
            'a valid kernel, or SVC(solver="auto") for a fit with no guarantee.'
        )


def workable_bounds(space: FeatureSpace, C: Array) -> Array:
    """Return C, with infinity lowered to where a kernel sum loses all its digits.

    A hard margin that needs such multipliers cannot be certified anyway, and with
    the cap the caller gets a sensible soft margin and a warning, not an overflow.
    """
    if space.is_linear:
        return C
    size = space.kernel.diagonal(space.X).max() or 1.0
    return np.where(np.isinf(C), 0.01 / (EPS * size), C)
