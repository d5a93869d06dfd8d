"""Searching in single precision, and handing the result over to double.

Kernel values in float32 take half the time and half the memory. Afterwards a score is
computed afresh in float64 if it could bear on the certificate: that of every support
vector, and of every point that its error in float32 could bring to the margin. The
other points have no multiplier and no loss, whatever their last digits.
"""

import numpy as np

from svmlib._compiled import single_precision
from svmlib._compiled.formula import bounds_and_error
from svmlib._compiled.layout import GAUSSIAN, State, frozen
from svmlib._core.arrays import EPS, Array, Mask
from svmlib._core.threads import Team
from svmlib.solvers.block._active import near_bias
from svmlib.solvers.block._matrix import CompiledMatrix, KernelMatrix

# A smaller fit takes a few hundredths of a second, and need not wait for more code.
_MANY_POINTS = 4000
_SINGLE_EPS = float(np.finfo(np.float32).eps)
# Those of the exponential.
_ROUNDINGS = 4
# The coordinates and the norms are rounded too, and all may err the same way.
_WORST_CASE = 4
# Farther from the origin than this many widths, squared, float32 blurs the points.
_FARTHEST = 1e4
# Squares of distances within this factor of 1 are far from the ends of float32's range.
_SAFE_RANGE = 1e12


class SingleMatrix(CompiledMatrix):
    """The same Gaussian matrix with its values in float32."""

    dtype = np.float32

    def __init__(self, matrix: CompiledMatrix) -> None:
        points = matrix.points._replace(values=frozen(matrix.points.values, np.float32))
        super().__init__(matrix.kernel, matrix.X, matrix.formula, points)
        roundings = bounds_and_error(self.formula, points)[1] / EPS + _ROUNDINGS
        self.resolution = _SINGLE_EPS * roundings
        self.error = _WORST_CASE * self.resolution


def in_single_precision(matrix: KernelMatrix, state: State) -> SingleMatrix | None:
    """Return the matrix in float32, if that is safe and likely to pay."""
    if type(matrix) is not CompiledMatrix or matrix.formula.kind != GAUSSIAN:
        return None
    scale = -matrix.formula.scale
    suits = (
        state.rows.size >= _MANY_POINTS
        and np.isfinite(state.upper - state.lower).all()
        and 1 / _SAFE_RANGE < scale < _SAFE_RANGE
        and scale * matrix.points.norms.max() <= _FARTHEST
    )
    return SingleMatrix(matrix) if suits and single_precision() else None


class RoughScores:
    """The scores in a `State` that came from single precision, and their error."""

    def __init__(self, state: State, error: float) -> None:
        self.state, self.error = state, error
        self.rough: Mask = np.full(state.rows.size, error > 0)

    def refine(self, matrix: KernelMatrix, intervals: Array, team: Team) -> bool:
        """Recompute those that matter at these biases; return whether any did."""
        if not self.rough.any():
            return False
        state = self.state
        matters = (state.beta != 0) | near_bias(state, intervals, self.error)
        points = np.flatnonzero(self.rough & matters)
        state.scores[points] = matrix.scores(state, points, team)
        self.rough[points] = False
        return bool(points.size)
