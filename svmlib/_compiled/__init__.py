"""The loops that numba compiles, and NumPy's way round them where it cannot.

Nothing outside imports numba or the modules that use it; callers ask for `routines`.
`tiles` evaluates kernels, in the vector operations of `lanes`, for fitting and for
prediction (`sums`). `smo` takes the steps, `working_set` chooses a block, and `pairs`
joins the three for small problems. `layout` has the arrays that they all take.
"""

import logging
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from svmlib._compiled import plain
from svmlib._compiled.layout import State
from svmlib._core.arrays import Array, Indices


def available() -> bool:
    """Whether compiled code runs here. The first call compiles or loads it."""
    return _load("smo") is not None and _load("native") is not None


def routines() -> Any:
    """Return the module `native`, or else `plain`, which evaluates no kernel."""
    return _load("native") if available() else plain


def pair_solver() -> Any:
    """Return `pairs.solve_pairs`, or None. Only fits of many classes wait for it."""
    module = available() and _load("pairs")
    return module.solve_pairs if module else None


@cache
def coordinate_descent() -> Any:
    """Return `descent.descend`, or None. It needs none of the other routines."""
    # Past the cache, in which `_Steps` would take it for SMO's code.
    module = _load.__wrapped__("descent")
    return module.descend if module else None


def single_precision() -> bool:
    """Whether `routines` also take float32. Only large fits wait for that."""
    return available() and _load("single") is not None


class _Steps:
    """SMO's steps: by NumPy until that has cost what loading numba does.

    Both give the same bits, so no result depends on when the change comes.
    """

    # About a quarter of a second.
    allowance = 10_000

    def __call__(
        self,
        K: Array,
        block: Indices,
        state: State,
        tol: float,
        max_steps: int,
        out: Array,
    ) -> tuple[int, bool]:
        if (left := self.allowance) > 0 and not _load.cache_info().currsize:
            beta = out.copy()
            steps, bounded = plain.smo(K, block, state, tol, min(max_steps, left), beta)
            self.allowance = left - steps
            if steps < left:
                out[:] = beta
                return steps, bounded
        steps, bounded = (_load("smo") or plain).smo(
            K, block, state, tol, max_steps, out
        )
        return steps, bounded


take_steps = _Steps()


@cache
def _load(name: str) -> Any:
    """Return a module whose functions have all been compiled and tried, or None."""
    try:
        if find_spec("numba") is None or import_module("numba").config.DISABLE_JIT:
            return None
        module = import_module(f"{__name__}.{name}")
        with import_module(f"{__name__}.jit").announcing():
            module.try_out()
    # `lanes` is written on numba's internals, which may change in any way.
    except Exception as error:
        logging.getLogger("svmlib").warning(
            "svmlib cannot use this numba (%s: %s), and goes on with NumPy, which is "
            "slower on large problems.",
            type(error).__name__,
            str(error).partition("\n")[0],
        )
        return None
    return module
