"""Checks on single numbers."""

import math
from numbers import Integral, Real
from typing import Any


def real_number(value: Any, name: str, *, infinite: bool = False) -> float:
    """Return ``value`` as a float, refusing NaN and, unless allowed, infinity."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}.")
    if math.isnan(value) or (math.isinf(value) and not infinite):
        raise ValueError(f"{name} cannot be {value}; give a finite number.")
    return float(value)


def non_negative(value: Any, name: str) -> float:
    """Return ``value`` as a finite float that is at least 0."""
    number = real_number(value, name)
    if number < 0:
        raise ValueError(f"{name} must be 0 or more, not {value}.")
    return number


def positive(value: Any, name: str, *, infinite: bool = False) -> float:
    """Return ``value`` as a float above 0."""
    number = real_number(value, name, infinite=infinite)
    if number <= 0:
        raise ValueError(f"{name} must be positive, not {value}.")
    return number


def share(value: Any, name: str) -> float:
    """Return ``value`` as a float above 0 and at most 1."""
    if positive(value, name) > 1:
        raise ValueError(f"{name} must be at most 1, not {value}.")
    return float(value)


def whole_number(value: Any, name: str) -> int:
    """Return ``value`` as an int that is at least 0."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be an integer, not {value!r}.")
    if value < 0:
        raise ValueError(f"{name} must be 0 or more, not {value}.")
    return int(value)
