"""The kernel matrix of a set of points, never formed: parts of it on request."""

from collections.abc import Iterator

import numpy as np

from svmlib._compiled import available, routines
from svmlib._compiled.formula import (
    FORMULA_KERNELS,
    bounds_and_error,
    formula_for,
    pieces,
    value_cost,
)
from svmlib._compiled.layout import GAUSSIAN, Formula, Points, State
from svmlib._compiled.points import as_tile_points
from svmlib._core.arrays import EPS, Array, Indices, Matrix, row_length, row_tiles
from svmlib._core.threads import Team
from svmlib.kernels import Kernel, Linear, Precomputed

# Calling a kernel costs at least this, and picking a value out of a table this.
_CALL_COST, _TABLE_COST = 1000.0, 100.0


class KernelMatrix:
    """``K[i, j] = kernel(X[i], X[j])``, for any kernel, by calling it.

    Attributes
    ----------
    cost : float
        The price of one value, in multiply-adds.
    bounds : array
        For each row, the most that a value handed out so far can be in size.
    error : float
        The error of a value, beyond ordinary rounding, as a fraction of its bound.
    """

    #: Whether a product with many rows is computed from their values.
    needs_rows = True
    #: The type of its values, and the least relative change in them that is not noise.
    dtype: type = np.float64
    resolution = EPS

    def __init__(self, kernel: Kernel, X: Matrix) -> None:
        self.kernel, self.X = kernel, X
        self.cost = _TABLE_COST if isinstance(kernel, Precomputed) else _CALL_COST
        self.bounds, self.error = np.zeros(X.shape[0]), 0.0

    def most_accurate(self) -> "KernelMatrix":
        """Return the same matrix with the least `error`, whatever that costs."""
        return self

    def fill(
        self,
        rows: Indices,
        columns: Indices,
        out: Array,
        rows_out: Indices,
        columns_out: Indices,
        team: Team,
    ) -> None:
        """Write ``K[rows, columns]`` to the given places, columns in rising order."""
        for part, values in self._called(rows, columns, team):
            out[np.ix_(rows_out, columns_out[part])] = values

    def fill_square(
        self, rows: Indices, out: Array, places: Indices, team: Team
    ) -> None:
        """Write ``K[rows, rows]`` to ``out[places, places]``, in rising order."""
        self.fill(rows, rows, out, places, places, team)

    def add_products(
        self, rows: Indices, weights: Array, columns: Indices, out: Array, team: Team
    ) -> None:
        """Add ``weights @ K[rows, columns]`` to ``out``."""
        for part, values in self._called(rows, columns, team):
            out[part] += weights @ values

    def scores(self, state: State, points: Indices | slice, team: Team) -> Array:
        """Return ``K @ beta`` at these of the state's points, computed afresh."""
        support, columns = np.flatnonzero(state.beta), state.rows[points]
        out = np.zeros(columns.size)
        self.add_products(state.rows[support], state.beta[support], columns, out, team)
        return out

    def _called(
        self, rows: Indices, columns: Indices, team: Team
    ) -> Iterator[tuple[slice, Array]]:
        # On one thread, because a user's function need not be safe on several.
        if not rows.size:
            return
        left = self.X[rows]
        for part in row_tiles(len(columns), max(len(rows), row_length(self.X))):
            team.check()
            values = self.kernel(left, self.X[columns[part]])
            largest = np.abs(values).max(axis=1, initial=0)
            self.bounds[rows] = np.maximum(self.bounds[rows], largest)
            yield part, values


class CompiledMatrix(KernelMatrix):
    """The same for the kernels that have a compiled formula, on a team's threads."""

    def __init__(
        self, kernel: Kernel, X: Matrix, formula: Formula, points: Points
    ) -> None:
        super().__init__(kernel, X)
        self.formula, self.points = formula, points
        self.cost = value_cost(points)
        self.bounds, self.error = bounds_and_error(formula, points)

    def most_accurate(self) -> KernelMatrix:
        if self.formula.kind != GAUSSIAN:
            return self
        formula = self.formula._replace(far=0.0)
        return CompiledMatrix(self.kernel, self.X, formula, self.points)

    def fill(
        self,
        rows: Indices,
        columns: Indices,
        out: Array,
        rows_out: Indices,
        columns_out: Indices,
        team: Team,
    ) -> None:
        def work(part: slice) -> None:
            inputs = self.formula, self.points, columns[part], rows
            routines().fill(*inputs, out, rows_out, columns_out[part], False)

        team.run(work, pieces(len(columns), len(rows) * self.cost, team))

    def fill_square(
        self, rows: Indices, out: Array, places: Indices, team: Team
    ) -> None:
        def work(part: slice) -> None:
            inputs = self.formula, self.points, rows[part], rows
            routines().fill(*inputs, out, places, places[part], True)

        team.run(work, pieces(len(rows), len(rows) * self.cost, team))

    def add_products(
        self, rows: Indices, weights: Array, columns: Indices, out: Array, team: Team
    ) -> None:
        def work(part: slice) -> None:
            inputs = self.formula, self.points, columns[part], self.points, rows
            routines().weighted_sums(*inputs, weights, out[part])

        team.run(work, pieces(len(columns), len(rows) * self.cost, team))


class LinearMatrix(CompiledMatrix):
    """The linear kernel, whose products go through w and need no kernel values."""

    needs_rows = False

    def add_products(
        self, rows: Indices, weights: Array, columns: Indices, out: Array, team: Team
    ) -> None:
        routines().linear_sums(self.points, columns, rows, weights, out)


def kernel_matrix(kernel: Kernel, X: Matrix) -> KernelMatrix:
    """Return the fastest form of the matrix that is accurate on these points."""
    if type(kernel) in FORMULA_KERNELS and available():
        (points,) = as_tile_points(X)
        if formula := formula_for(kernel, float(points.norms.max())):
            form = LinearMatrix if type(kernel) is Linear else CompiledMatrix
            return form(kernel, X, formula, points)
    return KernelMatrix(kernel, X)
