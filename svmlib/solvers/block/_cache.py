"""Rows of the kernel matrix among the active points, kept where that pays."""

import math

import numpy as np

from svmlib._compiled import routines
from svmlib._compiled.formula import pieces
from svmlib._compiled.layout import padded_square
from svmlib._core.arrays import Array, Indices, Mask
from svmlib._core.threads import Team
from svmlib.solvers.block._matrix import KernelMatrix

# Prices of one value, in the multiply-adds that `_matrix` counts. To read it along
# with the rest of its row:
_FETCH_COST = 12
#: To pick it out of a row.
PICK_COST = 100
# To store it: the system must provide the page, and shrinking moves it a few times.
_STORE_COST = 200
# A whole kernel matrix this cheap (5 ms) beats the many rounds that blocks need.
_WHOLE_MATRIX_COST = 1e8


def most_bytes(n_points: int) -> int:
    """Return the most memory that a cache of any size would use on so many points."""
    return 2 * 8 * n_points**2  # all the rows, and a block of all the points


class RowCache:
    """Gives a round what it needs from the kernel matrix, within ``n_bytes``.

    Points are named by their places in `active`, a list of the matrix's rows. A row
    is stored once computing it again and again has cost as much as storing it
    would have. Only the rows of points at a bound make way for new ones: free
    points take turns, so dropping the least recent would drop the next one needed.
    """

    def __init__(
        self, matrix: KernelMatrix, active: Indices, n_bytes: float, team: Team
    ) -> None:
        self.matrix, self.team = matrix, team
        room = n_bytes / np.dtype(matrix.dtype).itemsize
        entries = min(_WHOLE_MATRIX_COST / matrix.cost, room / 4)
        #: Up to this many active points are better taken as a single block.
        self.single_block = int(entries**0.5)
        room -= self.single_block**2
        # The system provides the pages only as they are written to.
        wanted = matrix.needs_rows and active.size > self.single_block
        size = int(min(room, active.size**2)) if wanted else 0
        self._memory: Array = np.empty(size, matrix.dtype)
        self._uses = np.zeros(matrix.X.shape[0], np.intp)
        self._uses_to_pay = math.ceil(_STORE_COST / (matrix.cost - _FETCH_COST))
        self.start_afresh(active)

    @property
    def keeps_every_row(self) -> bool:
        """Whether rows are stored when first used, and there has been room so far."""
        return self._uses_to_pay == 1 and self._owner.size > 0 and not self._overflowed

    def start_afresh(self, active: Indices) -> None:
        """Forget all rows, and serve these points from now on."""
        self.active, n = active, active.size
        capacity = min(n, self._memory.size // n)
        self._lines = self._memory[: capacity * n].reshape(capacity, n)
        self._line_of, self._owner = np.full(n, -1), np.full(capacity, -1)
        self._n_held, self._overflowed = 0, False

    def restrict(self, kept: Indices) -> None:
        """Forget all but these points, which makes room for more rows."""
        old_lines, old_line_of = self._lines, self._line_of[kept]
        owners = np.flatnonzero(old_line_of >= 0)
        owners = owners[np.argsort(old_line_of[owners])]
        self.start_afresh(self.active[kept])
        # In this order no value lands on one that has yet to move.
        lines, columns = np.arange(owners.size), np.arange(kept.size)
        for part in pieces(owners.size, kept.size * PICK_COST, self.team):
            sources = old_line_of[owners[part]]
            routines().pick(old_lines, sources, kept, self._lines, lines[part], columns)
        self._n_held = owners.size
        self._line_of[owners], self._owner[: owners.size] = lines, owners

    def square(self, block: Indices) -> Array:
        """Return ``K[block, block]``, padded as the inner SMO wants it."""
        K = padded_square(block.size, self.matrix.dtype)
        new = np.arange(block.size)
        if self._n_held and self.matrix.cost > PICK_COST:
            lines = self._line_of[block]
            places, held, new = new, new[lines >= 0], new[lines < 0]
            routines().pick(self._lines, lines[held], block, K, held, places)
            routines().mirror(K, places, held, new, new)
        rows = self.active[block[new]]
        self.matrix.fill_square(rows, K, new, self.team)
        return K

    def add_products(
        self, changed: Indices, change: Array, scores: Array, free: Mask
    ) -> None:
        """Add ``change @ K[changed]`` to the scores; ``free`` marks the free points."""
        self._admit(changed, free)
        lines = self._line_of[changed]
        held = lines >= 0
        if not held.all():
            rows = self.active[changed[~held]]
            self.matrix.add_products(
                rows, change[~held], self.active, scores, self.team
            )
        lines, change = lines[held], change[held]

        def work(part: slice) -> None:
            routines().add_rows(self._lines, lines, change, part.start, scores[part])

        if lines.size:
            self.team.run(
                work, pieces(scores.size, lines.size * _FETCH_COST, self.team)
            )

    def _admit(self, changed: Indices, free: Mask) -> None:
        """Store the rows that have earned it, as far as there is room."""
        rows = self.active[changed]
        self._uses[rows] += 1
        earned = self._uses[rows] >= self._uses_to_pay
        if not self.keeps_every_row:
            earned &= free[changed]
        missing = changed[earned & (self._line_of[changed] < 0)]
        lines = np.arange(
            self._n_held, min(self._n_held + missing.size, len(self._owner))
        )
        if lines.size < missing.size:
            self._overflowed = True
            owners = self._owner[: self._n_held]
            spare = ~free[owners] & ~np.isin(owners, changed, kind="table")
            vacated = np.flatnonzero(spare)[: missing.size - lines.size]
            self._line_of[owners[vacated]] = -1
            self._n_held -= vacated.size
            lines = np.concatenate([vacated, lines])
        if lines.size:
            missing = missing[: lines.size]
            self._compute(missing, lines)
            self._line_of[missing], self._owner[lines] = lines, missing
            self._n_held += lines.size

    def _compute(self, missing: Indices, lines: Indices) -> None:
        columns = np.arange(self.active.size)
        if self.matrix.cost > 2 * PICK_COST:
            # K is symmetric, so the rows that are held give a part of each new one.
            held = self._line_of >= 0
            known, columns = columns[held], columns[~held]

            def work(part: slice) -> None:
                routines().mirror(
                    self._lines, self._line_of, known[part], missing, lines
                )

            self.team.run(work, pieces(known.size, lines.size * PICK_COST, self.team))
        rows, others = self.active[missing], self.active[columns]
        self.matrix.fill(rows, others, self._lines, lines, columns, self.team)
