"""What the operators and built-ins mean, for the reference interpreter, where Python's own do not say it.

The interpreter limits the length of what they give.
"""

import operator
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from generator.imp.values import LONGEST_ARRAY, Trap

T = TypeVar("T")
_TOO_MANY = LONGEST_ARRAY + 1


class Stop(Exception):
    """Ends the run, with a trap or over budget."""


def element(xs: Sequence[T], index: int) -> T:
    if not 0 <= index < len(xs):
        raise Stop(Trap.INDEX_OUT_OF_RANGE)
    return xs[index]


def replaced(xs: tuple[T, ...], index: int, value: T) -> tuple[T, ...]:
    element(xs, index)
    return (*xs[:index], value, *xs[index + 1 :])


def sliced(xs: Sequence[T], start: int, end: int) -> Sequence[T]:
    """Python clamps a bound from above, and would count a negative one from the end."""
    return xs[start if start > 0 else 0 : end if end > 0 else 0]


def _divisor(b: int) -> int:
    if b == 0:
        raise Stop(Trap.DIV_BY_ZERO)
    return b


def _truncated_quotient(a: int, b: int) -> int:
    magnitude = abs(a) // abs(_divisor(b))
    return magnitude if (a < 0) == (b < 0) else -magnitude


def _unwrap(value: T | None) -> T:
    if value is None:
        raise Stop(Trap.NONE)
    return value


def _find(xs: str | tuple[Any, ...], x: Any) -> int:  # noqa: ANN401
    with suppress(ValueError):
        return xs.index(x)
    return -1


@cache
def operations_for(width: int) -> dict[str, Callable[..., Any]]:
    low, half, whole = -1 << (width - 1), 1 << (width - 1), 1 << width

    def wrap(value: int) -> int:
        return value if low <= value < half else (value + half) % whole - half

    def parse(s: str) -> int | None:
        return int(s) if re.fullmatch(r"[-+]?[0-9]+", s) and wrap(int(s)) == int(s) else None

    return {
        "wrap": wrap,
        "/": lambda a, b: wrap(_truncated_quotient(a, b)),
        "%": lambda a, b: a - b * _truncated_quotient(a, b),
        "//": lambda a, b: wrap(a // _divisor(b)),
        "%%": lambda a, b: a % _divisor(b),
        "<<": lambda a, b: wrap(a << (b % width)),
        ">>": lambda a, b: a >> (b % width),
        "prefix -": lambda a: wrap(-a),
        "prefix !": operator.not_,
        "unwrap": _unwrap,
        "min": lambda a, *b: min(a, *b) if b else element(sorted(a), 0),
        "max": lambda a, *b: max(a, *b) if b else element(sorted(a, reverse=True), 0),
        "abs": lambda a: wrap(abs(a)),
        "pow": lambda a, n: wrap(pow(a, max(n, 0), whole)),
        "sum": lambda xs: wrap(sum(xs)),
        "len": len,
        "append": lambda xs, a: (*xs, a),
        "concat": operator.add,
        "repeat": lambda a, n: (a,) * max(0, min(n, _TOO_MANY)),
        "range": lambda a, b, step=1: tuple(range(a, b, step)[:_TOO_MANY]) if step else (),
        "sort": lambda xs: tuple(sorted(xs)),
        "reverse": lambda xs: xs[::-1],
        "find": _find,
        "count": lambda xs, x: wrap(xs.count(x)),
        "str": str,
        "parse": parse,
        "ord": lambda s: ord(element(s, 0)),
        "chr": lambda code: chr(element(range(128), code)),
        "chars": tuple,
        "split": lambda s, separator: tuple(s.split(separator) if separator else s),
        "words": lambda s: tuple(s.split()),
        "join": lambda parts, separator: separator.join(parts),
        "replace": str.replace,
        "trim": str.strip,
        "upper": str.upper,
        "lower": str.lower,
        "starts_with": str.startswith,
        "ends_with": str.endswith,
        "is_digit": str.isdigit,
        "is_alpha": str.isalpha,
        "is_space": str.isspace,
        "is_upper": str.isupper,
        "is_lower": str.islower,
    }
