"""Finds statements of the entry that do the same at neighbouring points, which differ only in the last parameter."""

from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from emitters import ir
from generator.imp.calls import reachable


def steady_runs(program: ir.Program) -> Iterator[tuple[list[ir.Statement], bool]]:
    """Cuts the entry's body into runs, and says of each whether to run it only when a leading parameter has changed.

    Such a run must loop, to be worth it. The arrays that it gives a value are its own, and nothing else assigns them.
    """
    entry, functions = program.entry, {function.name: function for function in program.functions}
    varying = {parameter.name for parameter in entry.parameters[-1:]}
    arrays = {p.name for p in entry.parameters if p.type is ir.Type.ARRAY}
    arrays |= {
        s.name for s in entry.body.statements if isinstance(s, ir.Let) and s.value.type is ir.Type.ARRAY
    }

    def is_steady(statement: ir.Statement) -> bool:
        returns = any(isinstance(node, ir.Return) for node in ir.walk(statement))
        if returns or not varying.isdisjoint(statement.read | statement.assigned):
            varying.update(given_values(entry, [statement]))
            return False
        return True

    for is_hoisted, statements in groupby(entry.body.statements, is_steady):
        run = list(statements)
        if is_hoisted:
            declared = {s.name for s in run if isinstance(s, ir.Let)}
            others = ir.assigned_names(
                *(s for s in entry.body.statements if all(s is not own for own in run))
            )
            called = reachable((name for s in run for name in ir.called_names(s)), functions)
            loops = any(isinstance(n, ir.For | ir.While) for top in (*run, *called) for n in ir.walk(top))
            is_hoisted = loops and arrays & given_values(entry, run) <= declared - others
        yield run, is_hoisted


def given_values(entry: ir.Function, statements: Sequence[ir.Statement]) -> set[str]:
    """The variables that these statements of the entry declare or assign, and that outlast them."""
    before = takewhile(lambda statement: statement is not statements[0], entry.body.statements)
    in_view = {node.name for node in (*entry.parameters, *before) if isinstance(node, ir.Parameter | ir.Let)}
    return ir.assigned_names(*statements) & in_view | {s.name for s in statements if isinstance(s, ir.Let)}
