"""Input checks for points that are strings."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Strings: TypeAlias = NDArray[np.object_]


def as_strings(X: Any, name: str = "X") -> Strings:
    """Return one ``str`` a point, from a sequence or a table of one column."""
    needs = f"A kernel on strings needs {name} to be a list of strings, one a point"
    if sparse.issparse(X):
        raise ValueError(f"{needs}, but it is a sparse matrix of numbers.")
    if isinstance(X, str):
        raise ValueError(f"{needs}, but it is a single string. Put it in a list.")
    found = _entries(X)
    if found.ndim != 1:
        what = f"its shape is {found.shape}"
        if found.ndim == 0:
            what = f"it is a {type(X).__name__}"
        elif found.size and not isinstance(found.flat[0], str):
            what = f"it is a table of numbers, of shape {found.shape}"
        raise ValueError(f"{needs}, but {what}.")
    for row, value in enumerate(found):
        if not isinstance(value, str):
            remedy = " Decode it first." if isinstance(value, bytes) else ""
            raise ValueError(f"{needs}, but row {row} holds {value!r:.60}.{remedy}")
    return found.copy()


@contextmanager
def expecting_numbers(X: Any) -> Iterator[None]:
    """If the block refuses ``X``, a list of strings, give that as the cause."""
    try:
        yield
    except ValueError as error:
        # A table of several columns holds no strings to compare, and may be large.
        if sparse.issparse(X) or tuple(getattr(X, "shape", ()))[1:] > (1,):
            raise
        found = _entries(X)
        if found.ndim != 1 or not found.size or not isinstance(found[0], str):
            raise
        raise ValueError(
            f"The points are strings, such as {found[0]!r:.60}, where numbers are "
            "needed. Use a kernel on strings, svmlib.kernels.Spectrum or "
            "WeightedDegree, or make numbers of them first, as TfidfVectorizer does."
        ) from error


def _entries(X: Any) -> NDArray[np.object_]:
    found = np.asarray(X, dtype=object)
    return found[:, 0] if found.shape[1:] == (1,) else found
