"""The flat form, in which the engine and the prover hold every value that is no scalar: one array of ints.

It lists the value's parts. A scalar is one cell, and any other part is its length and then its own flat form. So
`["hi", ""]` is `[2, 104, 105, 0]`, an absent value is `[]`, and the cells number just the value's total length.
"""

from collections.abc import Sequence
from itertools import cycle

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
