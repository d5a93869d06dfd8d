"""Copying and adding up kernel values that are already in memory."""

import numpy as np

from svmlib._compiled.jit import compiled
from svmlib._compiled.lanes import entry, load, multiply_add, store
from svmlib._core.arrays import Array, Indices

_ABREAST, _RUN = 6, 16


@compiled
def pick(
    source: Array,
    rows: Indices,
    columns: Indices,
    out: Array,
    rows_out: Indices,
    columns_out: Indices,
) -> None:
    """Copy ``source[rows, columns]`` to the given places, entry by entry in order."""
    for i in range(len(rows)):
        start, line = rows[i] * source.shape[1], out[rows_out[i]]
        for j in range(len(columns)):
            line[np.uint64(columns_out[j])] = entry(source, start + columns[j])


@compiled
def mirror(
    cache: Array, line_of: Indices, known: Indices, missing: Indices, lines: Indices
) -> None:
    """Copy ``K[known, missing]`` to ``K[missing, known]``, sixteen rows abreast."""
    for first in range(0, len(known), 16):
        for n in range(len(missing)):
            for column in known[first : first + 16]:
                start = entry(line_of, column) * cache.shape[1]
                cache[lines[n], column] = entry(cache, start + missing[n])


@compiled
def add_rows(
    cache: Array, lines: Indices, weights: Array, first: int, out: Array
) -> None:
    """Add ``weights @ cache[lines, first : first + len(out)]`` to ``out``."""
    whole, stride = len(out) - len(out) % _RUN, cache.shape[1]
    # Several rows abreast keep more loads from memory under way.
    for group in range(0, len(lines), _ABREAST):
        stop = min(group + _ABREAST, len(lines))
        for k in range(0, whole, _RUN):
            total = load(out, k, _RUN)
            for n in range(group, stop):
                values = load(cache, entry(lines, n) * stride + first + k, _RUN)
                total = multiply_add(values, entry(weights, n), total)
            store(out, k, total)
        for n in range(group, stop):
            for k in range(whole, len(out)):
                out[k] += weights[n] * entry(cache, lines[n] * stride + first + k)
