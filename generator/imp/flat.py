"""The flat form, in which the engine and the prover hold every value that is no scalar: one array of ints.

It lists the value's parts. A scalar is one cell, and any other part is its length and then its own flat form. So
`["hi", ""]` is `[2, 104, 105, 0]`, an absent value is `[]`, and the cells number just the value's total length.
"""

from collections.abc import Sequence
from itertools import chain, cycle
from typing import Any

from emitters.ir import Type
from generator.imp.values import Value, parts_of

Flat = int | tuple[int, ...]


def flat_type(kind: Type) -> Type:
    return kind if kind.is_scalar else Type.ARRAY


def flatten(value: Value, kind: Type) -> Flat:
    if kind.is_core:
        return value  # type: ignore[return-value]
    cells: list[int] = []
    for part in parts_of(value, kind):
        flat = flatten(*part)
        cells += (len(flat), *flat) if isinstance(flat, tuple) else (int(flat),)
    return tuple(cells)


def flatten_all(values: Sequence[Any], kind: Type) -> tuple[list[int], list[int]]:
    """The lengths of the flat forms of many values that are no scalars, and all their cells."""
    if kind is Type.STR:
        return list(map(len, values)), list("".join(values).encode())
    flat: Sequence[Any] = values if kind.is_core else [flatten(value, kind) for value in values]
    return list(map(len, flat)), list(chain.from_iterable(flat))


def unflatten(cells: Sequence[int], kind: Type) -> Value:
    if kind is Type.STR:
        return "".join(map(chr, cells))
    found: list[Value] = []
    types, at = cycle(kind.parts), 0
    while at < len(cells):
        part, cell, at = next(types), cells[at], at + 1
        if part.is_scalar:
            found.append(bool(cell) if part is Type.BOOL else cell)
        else:
            found.append(unflatten(cells[at : at + cell], part))
            at += cell
    return next(iter(found), None) if kind.kind == "optional" else tuple(found)
