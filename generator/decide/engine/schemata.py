"""Mutant schemata: many variants as one program, which chooses among their changed expressions as it runs.

What they leave alone is then compiled once. A choice costs a branch each time that it is met.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from emitters import ir
from generator.imp.calls import expanded_size, expanded_sizes
from generator.imp.changes import changed_expressions

_MOST_NODES = 1500  # in one schema's changes; Cranelift is slow on a long function


@dataclass(frozen=True)
class Choice(ir.Expression):
    usual: ir.Expression
    others: tuple[ir.Expression, ...]
    numbers: list[int]  # of the variants that have the others, ascending; a tuple would pass for children

    def of(self, variant: int) -> ir.Expression:
        return self.others[self.numbers.index(variant)] if variant in self.numbers else self.usual


@dataclass(frozen=True)
class Schema:
    program: ir.Program
    numbers: tuple[int, ...]  # its variants' places among all


def schemata(original: ir.Program, variants: Sequence[ir.Program], one_place: bool) -> Iterator[Schema]:
    """Each variant is in one. With `one_place`, those of a schema change the same expression, and read the same
    variables in it, so it runs almost as fast as each would alone."""
    sizes = expanded_sizes({function.name: function for function in original.functions})
    recurs = any(function.bound for function in original.functions)  # each depth would need every buffer
    found = [None if recurs else changed_expressions(original, variant) for variant in variants]
    yield from (Schema(variants[n], (n,)) for n, changes in enumerate(found) if changes is None)
    changed = {number: changes for number, changes in enumerate(found) if changes is not None}

    def place(number: int) -> object:
        return one_place and [(id(old), old.read | new.read) for old, new in changed[number]]

    for _, numbers in groupby(changed, place):
        group, nodes = dict[int, ir.Program](), 0
        for number in numbers:
            size = sum(expanded_size(new, sizes) for _, new in changed[number])
            if group and nodes + size > _MOST_NODES:
                yield _schema(original, group)
                group, nodes = {}, 0
            group[number], nodes = variants[number], nodes + size
        yield _schema(original, group)


def _schema(original: ir.Program, variants: Mapping[int, ir.Program]) -> Schema:
    if len(variants) == 1:
        return Schema(next(iter(variants.values())), tuple(variants))
    functions = tuple(
        _merged(function, {number: variant.functions[place] for number, variant in variants.items()})
        for place, function in enumerate(original.functions)
    )
    return Schema(replace(original, functions=functions), tuple(variants))


def _merged(node: ir.N, versions: Mapping[int, ir.Node]) -> ir.N:
    if not (others := {number: other for number, other in versions.items() if other is not node}):
        return node
    if isinstance(node, ir.Expression):
        return Choice(node.at, node.type, node, tuple(others.values()), list(others))  # type: ignore[arg-type,return-value]
    children = zip(*(other.children for other in others.values()), strict=True)
    return ir.with_children(
        node, lambda child: _merged(child, dict(zip(others, next(children), strict=True)))
    )
