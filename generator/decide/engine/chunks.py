"""Cuts a domain into chunks that fit the engine's memory, in order, without ever holding the domain.

A chunk is itself a small product: one member of each leading set, a window of the next set, and the whole
of each set after that.
"""

import math
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, islice
from typing import Any, NamedTuple

from emitters.ir import Type
from generator.decide.engine.layout import Word
from generator.imp.flat import flatten
from generator.imp.sets import ParameterSet, lazy_product
from generator.imp.values import Arguments, Value


class Column(NamedTuple):
    type: Type
    array_address: int | None  # where its members' cells will be put, unless they are scalars


class Table:
    """Members of one parameter, packed for the engine."""

    def __init__(self, members: Sequence[Value], word: Word, column: Column) -> None:
        kind, array_address = column
        self.members, self.array_address = members, array_address
        if array_address is None:
            self.packed, self.elements = array("q", members).tobytes(), b""  # type: ignore[type-var]
            return
        flat: Sequence[Any] = (
            members if kind.is_core or kind is Type.STR else [flatten(m, kind) for m in members]
        )
        lengths = list(map(len, flat))
        views = array("I", bytes(8 * len(members)))
        starts = accumulate(map(word.size.__mul__, lengths[:-1]), initial=array_address)
        views[0::2], views[1::2] = array("I", starts), array("I", lengths)
        if kind is Type.STR:  # each character is the low byte of its cell
            cells = bytearray(word.size * sum(lengths))
            cells[:: word.size] = "".join(flat).encode()
            self.elements = bytes(cells)
        else:
            self.elements = array(word.code, list(chain.from_iterable(flat))).tobytes()
        self.packed = views.tobytes()


@dataclass(frozen=True)
class Chunk:
    tables: Sequence[Table]
    strides: Sequence[int]  # how many points in a row share a member
    count: int

    def point(self, index: int) -> Arguments:
        pairs = zip(self.tables, self.strides, strict=True)
        return tuple(table.members[index // stride % len(table.members)] for table, stride in pairs)


def chunks_of(
    sets: Sequence[ParameterSet], most: int, word: Word, columns: Sequence[Column]
) -> Iterator[Chunk]:
    cut, inner = len(sets), 1
    while cut and inner * sets[cut - 1].count <= most:
        cut -= 1
        inner *= sets[cut].count
    trailing = [Table(list(sets[n]), word, columns[n]) for n in range(cut, len(sets))]
    if cut == 0:
        yield _product(trailing)
        return
    for start in lazy_product(sets[: cut - 1]):
        leading = [Table([member], word, columns[n]) for n, member in enumerate(start)]
        members: Iterator[Value] = iter(sets[cut - 1])
        while window := list(islice(members, most // inner)):
            yield _product([*leading, Table(window, word, columns[cut - 1]), *trailing])


def _product(tables: Sequence[Table]) -> Chunk:
    counts = [len(table.members) for table in tables]
    return Chunk(tables, [math.prod(counts[n + 1 :]) for n in range(len(counts))], math.prod(counts))


def chunk_of_points(points: Sequence[Arguments], word: Word, columns: Sequence[Column]) -> Chunk:
    tables = [Table([point[n] for point in points], word, column) for n, column in enumerate(columns)]
    return Chunk(tables, [1] * len(tables), len(points))
