"""Proves two programs alike by following every path through them in the reference interpreter, with no solver.

The ints among the inputs are unknowns. Where a comparison of one is not settled by those before it, the run is made
once each way. Any other use needs its value, so each is tried if only a few are left, and otherwise the attempt ends.
That suits searching, sorting and parsing, on which a formula for all paths at once swells.

What follows from earlier comparisons is worked out only in part. So a path may have no input, which is why this
never refutes; but no input lacks a path.
"""

import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from emitters import ir
from generator.decide.proof.counterexamples import ProgramPair
from generator.decide.proof.scope import ProofLimits
from generator.decide.proof.shapes import Cells, shapes_of
from generator.imp.flat import unflatten
from generator.imp.values import Budget, longest_array

_MOST_VALUES = 70  # enough for an index into the longest array of a proof
_LOOP_ENTRIES_A_PATH = 50  # on average


class _NoInput(Exception):
    """The path has ruled out every value of an unknown."""


def by_paths(pair: ProgramPair, limits: ProofLimits) -> bool:
    """Whether both stay within budget and have the same outcome, on all inputs in the scope, which may have none."""
    width, types = pair.original.width, pair.original.entry.signature[0]
    longest, paths = longest_array(width), 0
    most_entries = pair.loop_entries + _LOOP_ENTRIES_A_PATH * limits.nodes
    with suppress(TypeError):  # a use that an unknown does not allow
        for shape in shapes_of(types, min(limits.array_length, longest)):
            for path in _paths(width) if all(len(cells) <= longest for cells in shape) else ():
                with suppress(_NoInput):
                    results = pair.results(tuple(map(path.argument, shape, types)))
                    if results and (any(r is Budget.EXCEEDED for r in results) or results[0] != results[1]):
                        return False
                paths += 1
                if paths > limits.nodes or pair.loop_entries > most_entries:
                    return False
        return True
    return False


def _paths(width: int) -> Iterator["_Path"]:
    """Depth first. Each must be run before the next is taken."""
    turns: list[bool] = []
    while True:
        yield _Path(turns, width)
        while turns and turns[-1]:
            turns.pop()
        if not turns:
            return
        turns[-1] = True


class _Path:
    def __init__(self, turns: list[bool], width: int) -> None:
        """It takes the given turns, and adds those that it takes after them."""
        self._turns, self._taken, self._range = turns, 0, ir.int_range(width)
        self.unknowns: list[Unknown] = []

    def turn(self) -> bool:
        if self._taken == len(self._turns):
            self._turns.append(False)
        self._taken += 1
        return self._turns[self._taken - 1]

    def argument(self, cells: Cells, kind: ir.Type) -> Any:  # noqa: ANN401
        if ir.Type.STR in cells:
            raise TypeError("text holds no unknowns")
        values: list[Any] = [
            Unknown(self, *self._range)
            if cell is ir.Type.INT
            else self.turn()
            if cell is ir.Type.BOOL
            else cell
            for cell in cells
        ]
        return values[0] if kind.is_scalar else tuple(values) if kind.is_core else unflatten(values, kind)


class Unknown:
    """An int, and what the path has shown of it. A set of unknowns is an int with a bit for each."""

    __slots__ = ("above", "bit", "high", "low", "not_below", "path", "ruled_out", "unlike")

    def __init__(self, path: _Path, low: int, high: int) -> None:
        self.path, self.low, self.high = path, low, high
        self.bit = self.not_below = 1 << len(path.unknowns)
        self.above = self.unlike = 0
        self.ruled_out: tuple[int, ...] = ()
        path.unknowns.append(self)

    def __lt__(self, other: "Unknown | int") -> bool:
        if not isinstance(other, Unknown):
            if self.low < other <= self.high:
                self.low, self.high = (self.low, other - 1) if self.path.turn() else (other, self.high)
            return self.high < other
        if self.above & other.bit or self.high < other.low:
            return True
        if other.not_below & self.bit or other.high <= self.low:
            return False
        if holds := self.path.turn():
            self._put_under(other, strictly=True)
        else:
            other._put_under(self, strictly=False)
        return holds

    def __gt__(self, other: "Unknown | int") -> bool:
        return other < self if isinstance(other, Unknown) else not self < other + 1

    def __le__(self, other: "Unknown | int") -> bool:
        return not self > other

    def __ge__(self, other: "Unknown | int") -> bool:
        return not self < other

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Unknown):
            return self._equals(other)
        if not isinstance(other, int) or not self.low <= other <= self.high or other in self.ruled_out:
            return False
        if self.low == self.high or self.path.turn():
            self.low = self.high = other
            return True
        self.low += other == self.low
        self.ruled_out += (other,)
        return False

    def _equals(self, other: "Unknown") -> bool:
        if self.not_below & other.bit and other.not_below & self.bit:
            return True
        if self.above & other.bit or other.above & self.bit:
            return False
        if other.low == other.high:
            return self == other.low
        theirs = sum(twin.bit for twin in other._twins())
        if any(twin.unlike & theirs for twin in self._twins()):
            return False
        if holds := self.path.turn():
            self._put_under(other, strictly=False)
            other._put_under(self, strictly=False)
        else:
            self.unlike |= other.bit
            other.unlike |= self.bit
        return holds

    def _twins(self) -> list["Unknown"]:
        return [one for one in self.path.unknowns if one.not_below & self.bit and self.not_below & one.bit]

    def _put_under(self, other: "Unknown", strictly: bool) -> None:
        bit, not_below, above = self.bit, other.not_below, other.above
        for one in self.path.unknowns:
            if one.not_below & bit:
                one.above |= not_below if strictly or one.above & bit else above
                one.not_below |= not_below

    def __index__(self) -> int:
        if self.high - self.low >= _MOST_VALUES:
            raise TypeError("it may have too many values")
        for value in range(self.low, self.high + 1):
            if self == value:
                return value
        raise _NoInput

    def __neg__(self) -> int:
        return -self.__index__()

    def __abs__(self) -> int:
        return abs(self.__index__())

    def __bool__(self) -> bool:
        return self != 0

    def __repr__(self) -> str:
        return str(self.__index__())


def _on_values(apply: Callable[..., Any], is_reflected: bool = False) -> Callable[..., Any]:
    def method(*operands: object) -> object:
        values = [one.__index__() if isinstance(one, Unknown) else one for one in operands]
        return apply(*(values[::-1] if is_reflected else values))

    return method


for _name in ("add", "sub", "mul", "floordiv", "mod", "lshift", "rshift", "and", "or", "xor"):
    setattr(Unknown, f"__{_name}__", _on_values(_apply := getattr(operator, f"__{_name}__")))
    setattr(Unknown, f"__r{_name}__", _on_values(_apply, is_reflected=True))
