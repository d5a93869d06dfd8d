"""Checks that live beside a master, and travel as text to wherever they are run.

They take the place of ``sets/hwN.py``, so a notebook imports them in the same way.
"""

import linecache
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import ModuleType

from svmlib.course.homework import sets

_is_grader = False


def carry(name: str, source: str) -> None:
    """Install the copy that a notebook carries. A grader keeps to its own."""
    if not _is_grader:
        _install(name, source)


def grade_with(sources: Mapping[str, str]) -> None:
    """Install the instructor's checks for as long as this process lives."""
    global _is_grader
    _is_grader = True
    for name, source in sources.items():
        _install(name, source)


@contextmanager
def installed(sources: Mapping[str, str]) -> Iterator[None]:
    """Install checks for a block, and then put back whatever had their names."""
    before = {name: vars(sets).get(name) for name in sources}
    try:
        for name, source in sources.items():
            _install(name, source)
        yield
    finally:
        for name, module in before.items():
            del sys.modules[f"{sets.__name__}.{name}"], vars(sets)[name]
            if module is not None:
                _register(name, module)


def _install(name: str, source: str) -> None:
    module = ModuleType(f"{sets.__name__}.{name}")
    module.__package__ = sets.__name__
    module.__file__ = file = f"{name}.py, beside the master"
    # For tracebacks, and for a student who asks to see a check with ??.
    linecache.cache[file] = (len(source), None, source.splitlines(True), file)
    _register(name, module)
    exec(compile(source, file, "exec"), vars(module))


def _register(name: str, module: ModuleType) -> None:
    sys.modules[module.__name__] = vars(sets)[name] = module
