"""The sets that a domain gives its parameters. None is ever built whole: each can be counted, listed lazily,
asked for a member, sampled and printed."""

import json
import math
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, chain, combinations_with_replacement, filterfalse, product
from typing import Any, Literal

from emitters.ir import Type, int_range
from generator.imp.values import Value, as_imp, parts_of, total_length

COUNTLESS = 10**30  # counts stop here, far past every limit
Uniform = Callable[[], float]  # from 0 up to but not including 1


@dataclass(frozen=True)
class Bools:
    count = 2
    longest = 0

    def __iter__(self) -> Iterator[bool]:
        return iter((False, True))

    def __contains__(self, value: Value) -> bool:
        return isinstance(value, bool)

    def sample(self, fraction: float) -> bool:
        return fraction >= 0.5

    def drawn(self, chance: Uniform) -> bool:
        return self.sample(chance())

    def text(self, width: int) -> str:
        return "bool"


@dataclass(frozen=True)
class Ints:
    spans: tuple[tuple[int, int], ...]  # both ends included; ascending, and none touches the next
    longest = 0

    @staticmethod
    def union(spans: Iterable[tuple[int, int]]) -> "Ints":
        merged: list[tuple[int, int]] = []
        for low, high in sorted(span for span in spans if span[0] <= span[1]):
            if merged and low <= merged[-1][1] + 1:
                merged[-1] = (merged[-1][0], max(high, merged[-1][1]))
            else:
                merged.append((low, high))
        return Ints(tuple(merged))

    @cached_property
    def count(self) -> int:
        return sum(high - low + 1 for low, high in self.spans)

    def __iter__(self) -> Iterator[int]:
        return chain.from_iterable(range(low, high + 1) for low, high in self.spans)

    def __contains__(self, value: Value) -> bool:
        return isinstance(value, int) and bisect(self._edges, value) % 2 == 1

    @cached_property
    def _edges(self) -> list[int]:
        return [edge for low, high in self.spans for edge in (low, high + 1)]

    def sample(self, fraction: float) -> int:
        """The member at this fraction of the way through the set, for 0 <= fraction < 1."""
        skipped = int(fraction * self.count)
        for low, high in self.spans:
            if low + skipped <= high:
                break
            skipped -= high - low + 1
        return low + skipped

    def drawn(self, chance: Uniform) -> int:
        return self.sample(chance())

    def text(self, width: int) -> str:
        spans = (int_text(a, width) + (f"..={int_text(b, width)}" if b > a else "") for a, b in self.spans)
        return ", ".join(spans) or "0..0"


@dataclass(frozen=True)
class Family:
    """An `arrays(...)`, `sorted(...)`, `strings(...)` or `ramp(...)` set. The elements of text are codes,
    and a ramp has none."""

    kind: Literal["arrays", "sorted", "strings", "ramp"]
    lengths: Ints
    elements: "ParameterSet"

    @cached_property
    def count(self) -> int:
        choices, total = self.elements.count, 0
        if self.kind == "ramp" or choices == 1:
            return self.lengths.count
        if choices == 0:
            return int(0 in self.lengths)
        for length in self.lengths:
            total += math.comb(choices + length - 1, length) if self.kind == "sorted" else choices**length
            if total >= COUNTLESS:
                return COUNTLESS
        return total

    @property
    def longest(self) -> int:
        return self.lengths.spans[-1][1] * (1 + self.elements.longest) if self.lengths.spans else 0

    def __iter__(self) -> Iterator[Value]:
        if self.kind == "strings":
            letters = str(self._member(self.elements))
            return chain.from_iterable(map("".join, product(letters, repeat=n)) for n in self.lengths)
        return chain.from_iterable(map(self._of_length, self.lengths))

    def _of_length(self, length: int) -> Iterable[tuple[Value, ...]]:
        if self.kind == "ramp" or length == 0:
            return [tuple(range(1, length + 1))]
        if length == 1 and isinstance(self.elements, Ints):
            return zip(self.elements)  # itertools would copy the elements first, and they may be millions
        if self.kind == "sorted":
            return combinations_with_replacement(sorted(self.elements), length)  # type: ignore[type-var]
        return product(self.elements, repeat=length)

    def _member(self, elements: Iterable[Any]) -> Value:
        if self.kind == "strings":
            return "".join(map(chr, elements))
        return tuple(sorted(elements) if self.kind == "sorted" else elements)

    def __contains__(self, value: Value) -> bool:
        if not isinstance(value, str | tuple) or len(value) not in self.lengths:
            return False
        if self.kind == "ramp":
            return value == tuple(range(1, len(value) + 1))
        elements = list(map(ord, value)) if isinstance(value, str) else value
        return all(map(self.elements.__contains__, set(elements))) and self._member(elements) == value

    def sample(self, fraction: float) -> Value:
        length = self.lengths.sample(fraction)
        if self.kind == "ramp":
            return tuple(range(1, length + 1))
        return self._member([self.elements.sample(fraction)] * length if self.elements.count else [])

    def drawn(self, chance: Uniform) -> Value:
        if self.kind == "ramp" or self.elements.count < 2:
            return self.sample(chance())
        lengths, counts = self._counts
        return self._member([self.elements.drawn(chance) for _ in range(lengths[_weighted(counts, chance)])])

    @cached_property
    def _counts(self) -> tuple[list[int], list[int]]:
        return list(self.lengths), [replace(self, lengths=Ints(((n, n),))).count for n in self.lengths]

    def text(self, width: int) -> str:
        elements = (
            json.dumps(self._member(self.elements)) if self.kind == "strings" else self.elements.text(width)
        )
        return f"{self.kind}({self.lengths.text(width)}{'' if self.kind == 'ramp' else f' of {elements}'})"


@dataclass(frozen=True)
class Listed:
    """Values that a set lists one after another."""

    values: tuple[Value, ...]
    type: Type

    @cached_property
    def _members(self) -> dict[Value, None]:
        return dict.fromkeys(self.values)

    @property
    def count(self) -> int:
        return len(self._members)

    @property
    def longest(self) -> int:
        return max((total_length(value, self.type) for value in self), default=0)

    def __iter__(self) -> Iterator[Value]:
        return iter(self._members)

    def __contains__(self, value: Value) -> bool:
        return value in self._members

    def sample(self, fraction: float) -> Value:
        return self.values[int(fraction * len(self.values))]

    def drawn(self, chance: Uniform) -> Value:
        return self.sample(chance())

    def text(self, width: int) -> str:
        return ", ".join(value_text(value, self.type, width) for value in self)


@dataclass(frozen=True)
class Tuples:
    """Every combination of its fields' members, with the last changing fastest."""

    fields: tuple["ParameterSet", ...]

    @property
    def count(self) -> int:
        return min(COUNTLESS, math.prod(members.count for members in self.fields))

    @property
    def longest(self) -> int:
        return sum(1 + members.longest for members in self.fields)

    def __iter__(self) -> Iterator[Value]:
        return lazy_product(self.fields)

    def __contains__(self, value: Value) -> bool:
        return isinstance(value, tuple) and all(v in s for v, s in zip(value, self.fields, strict=True))

    def sample(self, fraction: float) -> Value:
        return tuple(members.sample(fraction) for members in self.fields)

    def drawn(self, chance: Uniform) -> Value:
        return tuple(members.drawn(chance) for members in self.fields)

    def text(self, width: int) -> str:
        texts = (f"({m.text(width)})" if _is_several(m) else m.text(width) for m in self.fields)
        return f"({', '.join(texts)})"


@dataclass(frozen=True)
class Union:
    """Each part in turn; a repeat keeps its first place."""

    parts: tuple["ParameterSet", ...]
    is_optional: bool = False  # its parts are `none`, and sets of the value's own type

    @property
    def count(self) -> int:
        """An upper bound on the size: a value in two parts is counted twice."""
        return sum(part.count for part in self.parts)

    @property
    def longest(self) -> int:
        """The greatest total length of a member, or a little more."""
        return max(part.longest + (self.is_optional and None not in part) for part in self.parts)

    def __iter__(self) -> Iterator[Value]:
        def unseen(index: int) -> Iterator[Value]:
            values: Iterator[Value] = iter(self.parts[index])
            for other in self.parts[:index]:
                values = filterfalse(other.__contains__, values)
            return values

        return chain.from_iterable(map(unseen, range(len(self.parts))))

    def __contains__(self, value: Value) -> bool:
        return any(value in part for part in self.parts)

    def sample(self, fraction: float) -> Value:
        return max(self.parts, key=lambda part: part.count).sample(fraction)

    def drawn(self, chance: Uniform) -> Value:
        """Draws a member almost uniformly. `sample` gives only arrays of equal elements."""
        return self.parts[_weighted([part.count for part in self.parts], chance)].drawn(chance)

    def text(self, width: int) -> str:
        return ", ".join(part.text(width) for part in self.parts)


ParameterSet = Bools | Ints | Family | Listed | Tuples | Union


def lazy_product(sets: Sequence[ParameterSet]) -> Iterator[tuple[Value, ...]]:
    """Like `itertools.product`, which would first copy every set."""
    if not sets:
        yield ()
        return
    for start in lazy_product(sets[:-1]):
        yield from map(start.__add__, zip(sets[-1]))


def _is_several(members: ParameterSet) -> bool:
    """Whether its text has a comma outside all brackets."""
    if isinstance(members, Union):
        return len(members.parts) > 1 or _is_several(members.parts[0])
    return (
        len(members.spans) > 1
        if isinstance(members, Ints)
        else isinstance(members, Listed) and members.count > 1
    )


def _weighted(counts: list[int], chance: Uniform) -> int:
    return bisect(list(accumulate(counts)), int(chance() * sum(counts)))


def int_text(value: int, width: int) -> str:
    """Prints an int as a spec can write it, with MIN and MAX by name: MIN has no decimal form."""
    low, high = int_range(width)
    return "MIN" if value == low else "MAX" if value == high else str(value)


def value_text(value: Value, kind: Type, width: int) -> str:
    if isinstance(value, tuple):
        inside = ", ".join(value_text(*part, width) for part in parts_of(value, kind.present))
        return f"({inside})" if kind.present.kind == "tuple" else f"[{inside}]"
    return int_text(value, width) if type(value) is int else as_imp(value, kind)
