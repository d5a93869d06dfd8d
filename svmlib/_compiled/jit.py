"""How functions are compiled and kept."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar, cast
from zlib import crc32

import numba
from numba.core import event
from numba.core.caching import FunctionCache

from svmlib._core.notebook import notice

Function = TypeVar("Function", bound=Callable[..., Any])

# numba notices a change only to a function's own file, not to those that it calls.
_CALLED = ("lanes.py", "layout.py", "rows.py", "smo.py", "tiles.py", "working_set.py")
_SOURCES = [crc32(Path(__file__).with_name(name).read_bytes()) for name in _CALLED]
_NOTICE = "svmlib is compiling its solver, which can take half a minute."


class _OptionalCache(FunctionCache):
    """numba's disk cache, whose failure costs time and nothing else."""

    def load_overload(self, types: Any, context: Any) -> Any:
        try:
            found = super().load_overload(types, context)
        except Exception:  # a file cut short unpickles to almost any error
            with suppress(OSError):
                self.flush()
            return None
        # Processes that save at the same time can give one file to two signatures.
        return found if found and found.signature.args == tuple(types) else None

    def save_overload(self, *entry: Any) -> None:
        with suppress(Exception):
            super().save_overload(*entry)

    def _index_key(self, *key: Any) -> Any:
        return super()._index_key(*key), *_SOURCES


def compiled(function: Function) -> Function:
    """Compile on first use, try to keep the result on disk, and release the GIL.

    Such a function must not return an array to Python: numba runs Python code to
    wrap it, and a Ctrl-C that is waiting then comes out as a SystemError.
    """
    dispatcher: Any = numba.njit(
        nogil=True, error_model="numpy", no_cfunc_wrapper=True
    )(function)
    with suppress(RuntimeError, OSError):  # no folder can be written to
        dispatcher._cache = _OptionalCache(function)
    return cast(Function, dispatcher)


def inlined(function: Function) -> Function:
    """Compile as a part of each caller, so that lanes stay in registers."""
    jit = numba.njit(
        forceinline=True,
        error_model="numpy",
        no_cpython_wrapper=True,
        no_cfunc_wrapper=True,
    )
    return cast(Function, jit(function))


def summing(function: Function) -> Function:
    """Compile a sum that may be taken in any order, and so in vector registers."""
    jit = numba.njit(
        fastmath={"reassoc", "contract"}, no_cpython_wrapper=True, no_cfunc_wrapper=True
    )
    return cast(Function, jit(function))


class _Announcer(event.Listener):
    def __init__(self, stack: ExitStack) -> None:
        self._stack, self._said = stack, False

    def on_start(self, started: Any) -> None:
        if not self._said:
            self._said = True
            self._stack.enter_context(notice(_NOTICE))

    def on_end(self, ended: Any) -> None:
        pass


@contextmanager
def announcing() -> Iterator[None]:
    """Tell the user if anything within has to be compiled, and not merely loaded."""
    with (
        ExitStack() as stack,
        event.install_listener("numba:compile", _Announcer(stack)),
    ):
        yield
