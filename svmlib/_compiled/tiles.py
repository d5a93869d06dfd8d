"""Compiled kernel values, one small tile at a time.

Every routine takes a strip of 32 points, lays it out with one point a lane, and
runs the *other* points past it. A tile of products or squared distances is turned
into kernel values and used while it is still in the first-level cache, so the kernel
matrix never travels to memory unless the caller asks for it. BLAS is not called:
there is no second pool of threads to hold back, and each value is summed in one
fixed order. Values have the precision of the points' coordinates; sums of them are
always in double precision.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from llvmlite import binding
from numpy.polynomial import Chebyshev, Polynomial

from svmlib._compiled.jit import compiled, inlined
from svmlib._compiled.lanes import (
    as_exponent,
    by_precision,
    entry,
    if_greater,
    load,
    multiply_add,
    prefetch,
    repeat,
    store,
    zeros_like,
)
from svmlib._compiled.layout import (
    GAUSSIAN,
    POLYNOMIAL,
    STRIP,
    Formula,
    Points,
)
from svmlib._core.arrays import Array, Indices

# AVX-512 has four times the room in its registers that AVX2 has. The widths below
# change no result, as each value is summed in its own lane.
_ROOMY = binding.get_host_cpu_features().get("avx512f", False)
# The dense product holds 6 x 8 sums, or 6 x 32, in three quarters of the registers.
_GROUP, _NARROW = 6, 32 if _ROOMY else 8
# Values that go through a formula side by side.
_RUN = 32 if _ROOMY else 16
# Other points in a tile. 48 x 32 numbers are 12 kB, under half a first-level cache.
_HEIGHT = 48


def _series_of_power_of_two(degree: int) -> tuple[float, ...]:
    """Return the coefficients of (2^r - 1) / r on [-1/2, 1/2], highest power first.

    Dropping Chebyshev terms instead of Taylor terms reaches the precision of
    float64 with three multiplications fewer.
    """
    taylor = [math.log(2) ** n / math.factorial(n) for n in range(1, _RUN)]
    series = Polynomial(taylor).convert(kind=Chebyshev, domain=[-0.5, 0.5])
    return tuple(series.cutdeg(degree).convert(kind=Polynomial).coef[::-1].tolist())


# For each precision: the series; a number which, when added, rounds to a whole number
# and leaves that in the lowest bits, biased as an exponent field is; that bias; and the
# power below which a value counts as 0, so that no slow subnormal number is formed.
_DOUBLE = _series_of_power_of_two(9), 1.5 * 2.0**52 + 1023, 1023.0, -1023.0
_SINGLE = _series_of_power_of_two(4), 1.5 * 2.0**23 + 127, 127.0, -60.0
_LOG2_E = 1 / math.log(2)


@inlined
def _split_power_of_two(t: Any) -> Any:
    """Return ``whole, rest`` with ``2^t = whole * (1 + rest)``, for ``t <= 0``."""
    terms, rounder, bias, least = by_precision(t, _DOUBLE, _SINGLE)
    t = if_greater(t, least, t, -bias)  # whose exponent field spells 0.0
    rounded = t + rounder
    r = t - (rounded - rounder)
    series = multiply_add(r, terms[0], terms[1])
    for n in range(2, len(terms)):
        series = multiply_add(series, r, terms[n])
    return as_exponent(rounded), series * r


@inlined
def _apply_formula(formula: Formula, tile: Array, height: int) -> None:
    """Turn a tile of products or squared distances into kernel values."""
    kind, scale, offset, degree, _ = formula
    if kind == GAUSSIAN:
        for at in range(0, height * STRIP, _RUN):
            whole, rest = _split_power_of_two(load(tile, at, _RUN) * scale)
            store(tile, at, multiply_add(whole, rest, whole))
    elif kind == POLYNOMIAL:
        for at in range(0, height * STRIP, _RUN):
            base = multiply_add(load(tile, at, _RUN), scale, offset)
            power, remaining = repeat(1.0, _RUN), degree
            while remaining:
                if remaining & 1:
                    power *= base
                base *= base
                remaining >>= 1
            store(tile, at, power)
    else:
        for at in range(0, height * STRIP, _RUN):
            t = multiply_add(load(tile, at, _RUN), scale, offset)
            sign = if_greater(t, 0.0, -1.0, 1.0)
            whole, rest = _split_power_of_two(t * sign * (2 * _LOG2_E))
            less_one = multiply_add(whole, rest, whole - 1.0)  # exp(-2|t|) - 1
            store(tile, at, sign * less_one / (less_one + 2.0))


class _Strip(NamedTuple):
    """One thread's working memory."""

    panel: Array  # the strip's coordinates, one point a lane
    norms: Array
    tile: Array
    # Sparse points only. The panel has a line for each column that the strip uses,
    # after line 0, which stays empty and stands for every other column.
    line_of: Any
    column_of: Any
    other: Array  # one other point, spread out over the lines


@inlined
def _aligned_zeros(size: int, dtype: Any) -> Array:
    """Return zeros that start a cache line, so that no load straddles two."""
    padded = np.zeros(size + 16, dtype)
    skip = (-np.int64(padded.ctypes.data) % 64) // padded.itemsize
    return padded[skip : skip + size]


@compiled
def _new_strip(points: Points) -> _Strip:
    lines, columns = points.n_features, 0
    if points.is_sparse:
        lines, columns = min(lines, STRIP * points.longest_row) + 1, lines
    dtype = points.values.dtype
    return _Strip(
        _aligned_zeros(lines * STRIP, dtype),
        np.zeros(STRIP, dtype),
        _aligned_zeros(_HEIGHT * STRIP, dtype),
        np.zeros(columns, np.uint32),
        np.zeros(lines + 1, np.uint32),
        np.zeros(lines),
    )


@compiled
def _lay_out(strip: _Strip, points: Points, rows: Indices) -> int:
    """Put up to 32 points in the panel, and return the number of lines in use."""
    panel, norms, _, line_of, column_of, _ = strip
    values, columns, starts, _, d, _, _ = points
    last = len(rows) - 1
    for i in range(STRIP):
        norms[i] = points.norms[rows[min(i, last)]]
    if not points.is_sparse:
        # Narrow panels, so that the product reads each from end to end.
        for part in range(0, STRIP, 8):
            x0, x1 = rows[min(part, last)] * d, rows[min(part + 1, last)] * d
            x2, x3 = rows[min(part + 2, last)] * d, rows[min(part + 3, last)] * d
            x4, x5 = rows[min(part + 4, last)] * d, rows[min(part + 5, last)] * d
            x6, x7 = rows[min(part + 6, last)] * d, rows[min(part + 7, last)] * d
            start = (part - part % _NARROW) * d + part % _NARROW
            for k in range(d):
                for i, x in enumerate((x0, x1, x2, x3, x4, x5, x6, x7)):
                    panel[np.uint64(start + k * _NARROW + i)] = entry(values, x + k)
        return d

    lines = 1
    while line_of.size and line_of[column_of[lines]] == lines:  # the previous strip
        line_of[column_of[lines]] = 0
        store(panel, lines * STRIP, repeat(0.0, STRIP))
        lines += 1
    lines = 1
    for i in range(len(rows)):
        for at in range(starts[rows[i]], starts[rows[i] + 1]):
            column = entry(columns, at)
            if line_of[column] == 0:
                line_of[column], column_of[lines] = lines, column
                lines += 1
            panel[np.uint64(line_of[column] * STRIP + i)] = entry(values, at)
    return lines


@inlined
def _distances(products: Any, norms: Any, other_norm: float) -> Any:
    """Return ``|x|^2 + |z|^2 - 2 x.z``, kept from falling below 0 by rounding."""
    distances = multiply_add(products, -2.0, norms + other_norm)
    return if_greater(0.0, distances, 0.0, distances)


@inlined
def _add_square(difference: Any, total: Any) -> Any:
    return multiply_add(difference, difference, total)


@inlined
def _dense_tile(formula: Formula, strip: _Strip, others: Points, rows: Indices) -> None:
    """Fill the tile with products, or squared distances if the kernel is Gaussian."""
    panel, tile, values, d = strip.panel, strip.tile, others.values, others.n_features
    norms, last = others.norms, len(rows) - 1
    for j in range(0, len(rows), _GROUP):
        group = (
            rows[j],
            rows[min(j + 1, last)],
            rows[min(j + 2, last)],
            rows[min(j + 3, last)],
            rows[min(j + 4, last)],
            rows[min(j + 5, last)],
        )
        z0, z1, z2, z3, z4, z5 = group
        subtract = False
        for z in group:
            subtract |= entry(norms, z) > formula.far
        for part in range(0, STRIP, _NARROW):
            s0 = s1 = s2 = s3 = s4 = s5 = zeros_like(panel, _NARROW)
            if subtract:
                for k in range(d):
                    x = load(panel, part * d + k * _NARROW, _NARROW)
                    s0 = _add_square(x - entry(values, z0 * d + k), s0)
                    s1 = _add_square(x - entry(values, z1 * d + k), s1)
                    s2 = _add_square(x - entry(values, z2 * d + k), s2)
                    s3 = _add_square(x - entry(values, z3 * d + k), s3)
                    s4 = _add_square(x - entry(values, z4 * d + k), s4)
                    s5 = _add_square(x - entry(values, z5 * d + k), s5)
            else:
                for k in range(d):
                    x = load(panel, part * d + k * _NARROW, _NARROW)
                    s0 = multiply_add(x, entry(values, z0 * d + k), s0)
                    s1 = multiply_add(x, entry(values, z1 * d + k), s1)
                    s2 = multiply_add(x, entry(values, z2 * d + k), s2)
                    s3 = multiply_add(x, entry(values, z3 * d + k), s3)
                    s4 = multiply_add(x, entry(values, z4 * d + k), s4)
                    s5 = multiply_add(x, entry(values, z5 * d + k), s5)
                if formula.kind == GAUSSIAN:
                    x = load(strip.norms, part, _NARROW)
                    s0 = _distances(s0, x, entry(norms, z0))
                    s1 = _distances(s1, x, entry(norms, z1))
                    s2 = _distances(s2, x, entry(norms, z2))
                    s3 = _distances(s3, x, entry(norms, z3))
                    s4 = _distances(s4, x, entry(norms, z4))
                    s5 = _distances(s5, x, entry(norms, z5))
            for n, sums in enumerate((s0, s1, s2, s3, s4, s5)):
                store(tile, (j + n) * STRIP + part, sums)


@inlined
def _sparse_tile(
    formula: Formula, strip: _Strip, lines: int, others: Points, rows: Indices
) -> None:
    """Do the same for sparse points, at a cost set by the others' non-zeros."""
    panel, norms, tile, line_of, _, other = strip
    values, columns, starts, other_norms, _, _, _ = others
    for j in range(len(rows)):
        z = entry(rows, j)
        sums = zeros_like(panel, STRIP)
        if entry(other_norms, z) > formula.far:
            for at in range(starts[z], starts[z + 1]):
                line = line_of[columns[at]]
                other[line] = values[at]
                if line == 0:
                    sums += values[at] * values[at]
            for line in range(1, lines):
                sums = _add_square(load(panel, line * STRIP, STRIP) - other[line], sums)
                other[line] = 0.0
        else:
            for at in range(entry(starts, z), entry(starts, z + 1)):
                x = load(panel, entry(line_of, entry(columns, at)) * STRIP, STRIP)
                sums = multiply_add(x, entry(values, at), sums)
            if formula.kind == GAUSSIAN:
                sums = _distances(sums, load(norms, 0, STRIP), entry(other_norms, z))
        store(tile, j * STRIP, sums)


@compiled
def _kernel_tile(
    formula: Formula, strip: _Strip, lines: int, others: Points, rows: Indices
) -> None:
    """Set ``tile[j * STRIP + i]`` to k(strip point i, ``others[rows[j]]``)."""
    if others.is_sparse:
        _sparse_tile(formula, strip, lines, others, rows)
    else:
        _dense_tile(formula, strip, others, rows)
    _apply_formula(formula, strip.tile, len(rows))


@compiled
def weighted_sums(
    formula: Formula,
    points: Points,
    rows: Indices,
    others: Points,
    other_rows: Indices,
    weights: Array,
    out: Array,
) -> None:
    """Add ``sum_j weights[j] k(rows[i], other_rows[j])`` to ``out[i]``."""
    strip = _new_strip(points)
    tile, totals = strip.tile, np.zeros(STRIP)
    for i in range(0, len(rows), STRIP):
        lines = _lay_out(strip, points, rows[i : i + STRIP])
        sums = repeat(0.0, STRIP)
        for j in range(0, len(other_rows), _HEIGHT):
            batch = other_rows[j : j + _HEIGHT]
            _kernel_tile(formula, strip, lines, others, batch)
            for n in range(len(batch)):
                values = load(tile, n * STRIP, STRIP)
                sums = multiply_add(values, entry(weights, j + n), sums)
        store(totals, 0, sums)
        for n in range(min(STRIP, len(rows) - i)):
            out[i + n] += totals[n]


@compiled
def sparse_weighted_sums(
    formula: Formula,
    points: Points,
    rows: Indices,
    others: Points,
    other_rows: Indices,
    weights: Points,
    out: Array,
) -> None:
    """Set ``out[i, p]`` to ``sum_j weights[j, p] k(rows[i], other_rows[j])``."""
    strip = _new_strip(points)
    tile, sums = strip.tile, _aligned_zeros(out.shape[1] * STRIP, np.float64)
    factors, targets, starts, _, _, _, _ = weights
    for i in range(0, len(rows), STRIP):
        lines = _lay_out(strip, points, rows[i : i + STRIP])
        for j in range(0, len(other_rows), _HEIGHT):
            batch = other_rows[j : j + _HEIGHT]
            _kernel_tile(formula, strip, lines, others, batch)
            for n in range(len(batch)):
                values = load(tile, n * STRIP, STRIP)
                for at in range(entry(starts, j + n), entry(starts, j + n + 1)):
                    to = entry(targets, at) * STRIP
                    total = load(sums, to, STRIP)
                    store(sums, to, multiply_add(values, entry(factors, at), total))
        for p in range(out.shape[1]):
            for n in range(min(STRIP, len(rows) - i)):
                out[i + n, p] = sums[p * STRIP + n]
            store(sums, p * STRIP, repeat(0.0, STRIP))


@compiled
def fill(
    formula: Formula,
    points: Points,
    rows: Indices,
    other_rows: Indices,
    out: Array,
    lines_out: Indices,
    columns_out: Indices,
    symmetric: bool,
) -> None:
    """Set ``out[lines_out[j], columns_out[i]]`` to ``k(rows[i], other_rows[j])``.

    ``columns_out`` must be increasing. If ``symmetric``, it is a run of ``lines_out``,
    and values are computed on one side of the diagonal and written to both.
    """
    strip = _new_strip(points)
    tile = strip.tile
    for i in range(0, len(rows), STRIP):
        lines = _lay_out(strip, points, rows[i : i + STRIP])
        columns = columns_out[i : i + STRIP]
        adjacent = len(columns) == STRIP and columns[-1] - columns[0] == STRIP - 1
        stop = len(other_rows)
        while symmetric and lines_out[stop - 1] > columns[-1]:
            stop -= 1
        for j in range(0, stop, _HEIGHT):
            batch = other_rows[j : min(j + _HEIGHT, stop)]
            # The tile lands in many short runs, which the processor cannot foresee.
            for n in range(len(batch)):
                start = entry(lines_out, j + n) * out.shape[1] + columns[0]
                for k in range(0, STRIP + 1, 8):
                    prefetch(out, start + k)
            for k in range(len(columns) if symmetric else 0):
                start = columns[k] * out.shape[1] + entry(lines_out, j)
                for n in range(0, len(batch) + 1, 8):
                    prefetch(out, start + n)
            _kernel_tile(formula, strip, lines, points, batch)
            for k in range(len(columns) if symmetric else 0):
                mirrored = out[columns[k]]
                for n in range(len(batch)):
                    to = np.uint64(entry(lines_out, j + n))
                    mirrored[to] = entry(tile, n * STRIP + k)
            for n in range(len(batch)):
                line = entry(lines_out, j + n)
                if adjacent:
                    start = line * out.shape[1] + columns[0]
                    store(out, start, load(tile, n * STRIP, STRIP))
                else:
                    for k in range(len(columns)):
                        out[line, columns[k]] = entry(tile, n * STRIP + k)


@compiled
def linear_sums(
    points: Points, rows: Indices, other_rows: Indices, weights: Array, out: Array
) -> None:
    """Do what `weighted_sums` does for the linear kernel, by forming w first."""
    values, columns, starts, _, d, _, is_sparse = points
    w = np.zeros(d)
    for j in range(len(other_rows)):
        start, stop = starts[other_rows[j]], starts[other_rows[j] + 1]
        for at in range(start, stop):
            column = np.int64(entry(columns, at)) if is_sparse else at - start
            w[np.uint64(column)] += weights[j] * entry(values, at)
    for i in range(len(rows)):
        start, stop = starts[rows[i]], starts[rows[i] + 1]
        total = 0.0
        for at in range(start, stop):
            column = np.int64(entry(columns, at)) if is_sparse else at - start
            total += entry(w, column) * entry(values, at)
        out[i] += total
