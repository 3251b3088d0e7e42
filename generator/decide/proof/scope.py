"""The inputs that a proof covers, and the limits on its effort."""

import operator
from dataclasses import dataclass

from emitters import ir
from generator.imp.sets import Family, Listed, ParameterSet, Tuples, Union
from generator.imp.spec import Spec
from generator.imp.values import Value, longest_array

MOST_ARRAY_LENGTH = 64
MOST_RESOURCES = 2**31 - 1  # Z3 holds its limit in 32 bits


@dataclass(frozen=True)
class ProofLimits:
    """The build's are `limits_for` the spec. `resources` and `nodes` are for each search on each mutant."""

    array_length: int = 3
    resources: int = 1_200_000
    nodes: int = 20_000
    gates: int | None = 600_000  # in one formula; None leaves that to the backstop


def limits_for(spec: Spec) -> ProofLimits:
    """The default limits, with arrays as long as the domain's."""
    return ProofLimits(
        min(max([ProofLimits.array_length, *map(_longest, spec.domain.sets)]), MOST_ARRAY_LENGTH)
    )


def _longest(members: ParameterSet) -> int:
    """The most elements in any one array or text of the set, at any level."""
    match members:
        case Family():
            return max([_longest(members.elements), *(high for _, high in members.lengths.spans)])
        case Listed():
            return max(map(longest_in, members), default=0)
        case Tuples() | Union():
            return max(map(_longest, members.fields if isinstance(members, Tuples) else members.parts))
    return 0


def longest_in(value: Value) -> int:
    if isinstance(value, tuple):
        return max([len(value), *map(longest_in, value)])
    return len(value) if isinstance(value, str) else 0


def says_sorted(members: ParameterSet) -> bool:
    return {part.kind for part in _parts(members) if isinstance(part, Family)} - {"ramp"} == {"sorted"}


def _parts(members: ParameterSet) -> tuple[ParameterSet, ...]:
    return members.parts if isinstance(members, Union) else (members,)


def sorted_parameters(spec: Spec) -> tuple[int, ...]:
    """The places of the int arrays whose set says `sorted`, and holds no array that is not."""

    def is_sorted(members: ParameterSet) -> bool:
        listed = (value for part in _parts(members) if isinstance(part, Listed) for value in part)
        return says_sorted(members) and all(map(ascends, listed))

    pairs = enumerate(zip(spec.program.entry.signature[0], spec.domain.sets, strict=True))
    return tuple(place for place, (kind, members) in pairs if kind is ir.Type.ARRAY and is_sorted(members))


def ascends(array: Value) -> bool:
    assert isinstance(array, tuple)
    return all(map(operator.le, array, array[1:]))  # type: ignore[arg-type]


def scope_text(spec: Spec, array_length: int, ordered: tuple[int, ...]) -> str:
    """Describes the inputs that a proof covers, as the end of "the same outcome on ..."."""
    width = spec.program.width
    types = {parameter.type for parameter in spec.program.entry.parameters}
    length = min(array_length, longest_array(width))
    names = " and ".join(f"`{spec.program.entry.parameters[place].name}`" for place in ordered)
    order = f"ascending in {names}" if ordered else "in any order"
    words = {
        ir.Type.INT: f"any {width}-bit value for each int",
        ir.Type.BOOL: "either value for each bool",
        ir.Type.ARRAY: f"any {width}-bit values, {order}, for each array of length 0 to {length}",
    }
    others = f"any value of its type for each other parameter, with at most {length} elements in each array or text"
    found = [text for kind, text in words.items() if kind in types]
    ranges = "; ".join(
        found + [others.replace(" other", " other" * bool(found))] * bool(types - words.keys())
    )
    kept = " that satisfies the domain's `where`" if spec.domain.where else ""
    return f"every input{kept}: {ranges}" if ranges else "the one call that there is"
