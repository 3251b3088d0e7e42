"""The built-ins' signatures, and the bodies to which they are lowered. Both are written in IMP, with `T` for any type.

A name that starts with `_` is for this library alone.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from emitters.types import Type
from generator.imp.fitting import read_signature
from generator.imp.literals import parts
from generator.imp.parser import ParseTree, parse_trusted

T = Type("T")
_ANY_ARRAY = Type("array", T)


class Overload(NamedTuple):
    parameters: tuple[Type, ...]
    result: Type
    tree: ParseTree | None = None  # None if lowering or the engine has it


# These have no body in IMP.
CORE = {
    "min": Overload((Type.INT, Type.INT), Type.INT),
    "max": Overload((Type.INT, Type.INT), Type.INT),
    "abs": Overload((Type.INT,), Type.INT),
    "len": Overload((_ANY_ARRAY,), Type.INT),
    "append": Overload((_ANY_ARRAY, T), _ANY_ARRAY),
    "concat": Overload((_ANY_ARRAY, _ANY_ARRAY), _ANY_ARRAY),
    "repeat": Overload((T, Type.INT), _ANY_ARRAY),
}


@cache
def _sources() -> dict[str, list[str]]:
    found = defaultdict[str, list[str]](list, {name: [] for name in CORE})
    for file in sorted(Path(__file__).parent.glob("*.imp")):
        for text in re.split(r"(?m)^fn ", file.read_text(encoding="utf-8"))[1:]:
            found[text.partition("(")[0]].append(f"fn {text}")
    return dict(found)


@cache
def overloads(name: str) -> list[Overload]:
    """In the order in which they are tried. Only what a spec uses is parsed."""
    found = [CORE[name]] if name in CORE else []
    for text in _sources().get(name, ()):
        (tree,) = parts(parse_trusted(text))
        has_body = len(parts(parts(tree)[-1])) > 2
        found.append(Overload(*read_signature(tree, {"T": T}), tree if has_body else None))
    return found


def public_names() -> list[str]:
    return [name for name in _sources() if not name.startswith("_")]


def filled(pattern: Type, filling: Type) -> Type:
    return filling if pattern is T else Type(pattern.kind, *(filled(part, filling) for part in pattern.parts))


def fillings(patterns: Sequence[Type], types: Sequence[Type]) -> list[Type]:
    """Each type that `T` stands for, where the patterns are laid over the types."""
    found = []
    for pattern, kind in zip(patterns, types, strict=False):
        inside = kind.parts if pattern.kind == kind.kind else kind.present.parts
        found += [kind] if pattern is T else fillings(pattern.parts, inside)
    return found


def exact_overload(name: str, types: Sequence[Type]) -> tuple[Overload, Type] | None:
    """The first overload that takes just these types, and what `T` then is."""
    for overload in overloads(name):
        filling = next(iter(fillings(overload.parameters, types)), T)
        if [filled(pattern, filling) for pattern in overload.parameters] == list(types):
            return overload, filling
    return None
