"""How far a figure from a sample can be trusted. Every interval is at 95%."""

from math import sqrt
from typing import NamedTuple

_Z = 1.959964


class Interval(NamedTuple):
    value: float
    low: float
    high: float


def share(hits: int, tries: int) -> Interval:
    """Wilson's interval, which stays sound for few tries and for shares near 0 or 1."""
    if not tries:
        return Interval(0.0, 0.0, 1.0)
    middle = (hits + _Z**2 / 2) / (tries + _Z**2)
    margin = _Z * sqrt(hits * (tries - hits) / tries + _Z**2 / 4) / (tries + _Z**2)
    return Interval(hits / tries, max(middle - margin, 0.0), min(middle + margin, 1.0))


def mean(total: float, squares: float, count: int) -> Interval:
    """The mean of two or more samples, from their sum and the sum of their squares."""
    value = total / count
    margin = _Z * sqrt(max(squares - total * value, 0) / (count - 1) / count)
    return Interval(value, value - margin, value + margin)
