"""Finds where a variant differs from its original."""

from collections.abc import Sequence

from emitters import ir

Change = tuple[ir.Expression, ir.Expression]  # the old and the new


def around_the_change(original: ir.Program, variant: ir.Program) -> list[Change]:
    """The expressions that contain the whole change, from the outermost inward."""
    around = []
    pair = _only_difference(original.functions, variant.functions)
    while pair and original.entry_name == variant.entry_name:
        old, new = pair
        if isinstance(old, ir.Expression) and isinstance(new, ir.Expression) and old.type is new.type:
            around.append((old, new))
        alike = type(old) is type(new) and _own_fields(old) == _own_fields(new)
        pair = _only_difference([*old.children], [*new.children]) if alike else None
    return around


def changed_expressions(original: ir.Program, variant: ir.Program) -> list[Change] | None:
    """The outermost expressions that the variant does not share with the original. None if anything else differs."""
    found = []

    def is_alike(old: ir.Node, new: ir.Node) -> bool:
        if old is new:
            return True
        if isinstance(old, ir.Expression) and isinstance(new, ir.Expression):
            found.append((old, new))
            return old.type is new.type
        is_same = (type(old), old.at, _own_fields(old)) == (type(new), new.at, _own_fields(new))
        return is_same and are_alike(old.children, new.children)

    def are_alike(old: Sequence[ir.Node], new: Sequence[ir.Node]) -> bool:
        return len(old) == len(new) and all(map(is_alike, old, new))

    is_same_kind = (original.entry_name, original.is_rich) == (variant.entry_name, variant.is_rich)
    return found if is_same_kind and are_alike(original.functions, variant.functions) else None


def _only_difference(old: Sequence[ir.Node], new: Sequence[ir.Node]) -> tuple[ir.Node, ir.Node] | None:
    pairs = [(a, b) for a, b in zip(old, new, strict=False) if a is not b and a != b]
    return pairs[0] if len(old) == len(new) and len(pairs) == 1 else None


def _own_fields(node: ir.Node) -> list[object]:
    values = (getattr(node, name) for name in ir.field_names(node))
    return [... if isinstance(value, ir.Node | tuple) else value for value in values]
