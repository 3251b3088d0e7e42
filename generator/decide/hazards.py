"""Finds the hazards that a program meets, which settles how the plain style spells it.

Each operation that has hazards becomes a call of a function that tests for them, and the engine runs that program.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import count

from emitters import ir
from emitters.hazards import Hazard, Site, Sites, operation_of, site_of
from emitters.ir import Type
from generator.decide.decision import sweep_domain
from generator.decide.engine.machine import Compiled
from generator.decide.engine.sweep import reached_at, results_at
from generator.imp import library
from generator.imp.domains import WHERE, Domain
from generator.imp.lowering import integer
from generator.imp.spec import Spec
from generator.imp.values import Budget

# What `hazards.imp` calls an operation
_WORDS = {
    "+": "add",
    "-": "subtract",
    "*": "multiply",
    "<<": "left",
    ">>": "right",
    "prefix -": "negate",
    **dict.fromkeys(("/", "%", "//", "%%"), "divide"),
    **dict.fromkeys(("store", "target"), "index"),
    **dict.fromkeys(("while", "function"), "bound"),
}
# From the operands, to what the tests for hazards take, and the value
_Meaning = Callable[[Sequence[ir.Expression]], tuple[Sequence[ir.Expression], ir.Expression]]
_NUMBERS = count()
_AT = ir.Position(0, 0)
_DEPTH_LEFT = ir.Variable(_AT, Type.INT, "(depth left)")


def hazards_of(spec: Spec, domains: Sequence[Domain], program: ir.Program | None = None) -> Sites:
    """Those that the original, or another program, meets on the domains and the public tests."""
    watcher = _Watcher(program or spec.program, frozenset(), stops=False)
    met: set[tuple[ir.Position, str]] = set()
    for domain in domains:
        compiled = Compiled(watcher.program, {WHERE: domain.where} if domain.where else {})
        met |= compiled.marks.keys() - sweep_domain(spec, compiled, [], domain).unreached
    met |= reached_at(compiled, [test.arguments for test in spec.tests])
    return frozenset(site for site, at in watcher.branches.items() if (at, "true") in met)


def spelling_of(spec: Spec) -> Sites:
    """Where the plain style needs a guard. A derived stability domain is nobody's claim, so it does not count."""
    return hazards_of(spec, [spec.domain, *filter(None, [spec.stability])])


def within_spelling(spec: Spec, guarded: Sites, programs: Mapping[str, ir.Program]) -> set[str]:
    """Those of the decided programs that meet no hazard but the guarded ones, on the domain and the public tests."""
    compiled = Compiled(
        spec.program,
        {**programs, **({WHERE: spec.domain.where} if spec.domain.where else {})},
        rewrite=lambda program: _Watcher(program, guarded, stops=True).program,
    )
    results = results_at(compiled, list(programs), [test.arguments for test in spec.tests])
    tallies = sweep_domain(spec, compiled, list(programs), spec.domain, checks_loops=False).tallies
    return {
        name
        for name in programs
        if tallies[name].over_budget_at is None and Budget.EXCEEDED not in results[name]
    }


def _block(*statements: ir.Statement) -> ir.Block:
    return ir.Block(_AT, statements, 0)


def _less_one(left: ir.Expression) -> ir.Expression:
    return ir.Binary(_AT, Type.INT, "-", left, integer(1))


def _is_spent(left: ir.Expression) -> ir.Expression:
    return ir.Binary(_AT, Type.BOOL, "==", left, integer(0))


class _Watcher:
    """Makes `program`. At an unguarded hazard it takes one of `branches`, and if it `stops`, goes over budget."""

    def __init__(self, program: ir.Program, guarded: Sites, stops: bool) -> None:
        self._original, self._guarded, self._stops = program, guarded, stops
        self._sites: dict[object, ir.Function] = {}
        self._done: dict[int, ir.Node] = {}  # a schema's expressions share most of their parts
        self.branches: dict[Site, ir.Position] = {}
        entry = program.entry
        call = ir.Call(
            _AT, entry.result, entry.name, tuple(ir.Variable(_AT, p.type, p.name) for p in entry.parameters)
        )
        start = ir.Function(_AT, "(start)", entry.parameters, entry.result, _block(ir.Return(_AT, call)))
        functions = []
        for self._function in (*program.functions, start):
            watched = ir.with_children(self._function, self._node)
            depth = (ir.Parameter(_AT, _DEPTH_LEFT.name, Type.INT),) if watched.bound else ()
            functions.append(ir.changed(watched, parameters=watched.parameters + depth))
        self.program = ir.Program(
            program.width, (*self._sites.values(), *functions), start.name, is_rich=True
        )

    def _node(self, node: ir.Node) -> ir.Node:
        if id(node) not in self._done:
            self._done[id(node)] = self._rewritten(node)
        return self._done[id(node)]

    def _rewritten(self, node: ir.Node) -> ir.Node:
        node = ir.with_children(node, self._node)
        match node:
            case ir.Block():
                return ir.changed(
                    node, statements=tuple(part for s in node.statements for part in self._counted(s))
                )
            case (
                ir.Store(index=index, value=ir.Expression(type=kind))
                | ir.Target(index=ir.Expression() as index, type=kind)
            ):
                array = ir.Variable(_AT, Type("array", kind), node.name)
                return ir.changed(
                    node, index=self._watched(node, [array, index], lambda given: (given, given[1]))
                )
            case ir.Binary() | ir.Unary() | ir.Builtin() | ir.Index() | ir.Slice() | ir.Unwrap():
                operands = [child for child in node.children if isinstance(child, ir.Expression)]
                return self._watched(node, operands, lambda given: _applied(node, given))
            case ir.Call() if bound := (callee := self._original.function(node.name)).bound:
                left: ir.Expression = integer(bound - 1)
                if callee is self._function:
                    left = self._watched(
                        callee, [_DEPTH_LEFT], lambda given: ([_is_spent(given[0])], _less_one(given[0]))
                    )
                return ir.changed(node, arguments=(*node.arguments, left))
        return node

    def _counted(self, node: ir.Statement) -> Iterator[ir.Statement]:
        if isinstance(node, ir.While):
            left = ir.Variable(_AT, Type.INT, f"(turns left {node.at})")
            yield ir.Let(_AT, left.name, integer(node.bound))
            condition = self._watched(
                node,
                [node.condition, left],
                lambda given: ([ir.Binary(_AT, Type.BOOL, "&&", given[0], _is_spent(given[1]))], given[0]),
            )
            body = _block(ir.Assign(_AT, left.name, _less_one(left)), *node.body.statements)
            node = ir.changed(node, condition=condition, body=body)
        yield node

    def _watched(self, node: ir.Node, operands: Sequence[ir.Expression], meaning: _Meaning) -> ir.Expression:
        """Evaluates the operands once, tests for the node's hazards, and gives the value."""
        given = [ir.Variable(_AT, operand.type, f"p{n}") for n, operand in enumerate(operands)]
        (tested, value), word = meaning(given), _WORDS.get(operation_of(node), operation_of(node))
        sites = {
            name: site
            for name, hazard in _tests_of(word, tuple(operand.type for operand in tested))
            if (site := site_of(node, hazard)) not in self._guarded
        }
        if not sites:
            return meaning(operands)[1]
        # One that stops need not say where, so operations that are alike share a function, as they do a built-in.
        key = (value, *tested, *given, *(sites if self._stops else sites.values()))
        if key not in self._sites:
            stop = _block(*[ir.Return(_AT, ir.Stop(_AT, value.type, "over_budget"))] * self._stops)
            tests = []
            for name, site in sites.items():
                at = self.branches.setdefault(site, ir.Position(0, 1 + len(self.branches)))
                tests.append(
                    ir.If(_AT, (ir.Branch(at, ir.Builtin(_AT, Type.BOOL, name, tuple(tested)), stop),), None)
                )
            parameters = tuple(ir.Parameter(_AT, variable.name, variable.type) for variable in given)
            body = _block(*tests, ir.Return(_AT, value))
            function = ir.Function(_AT, f"(site {len(self._sites)})", parameters, value.type, body)
            self._sites[key] = _shared(ir.changed(function, name="")) if self._stops else function
        return ir.Call(_AT, value.type, self._sites[key].name, tuple(operands))


@cache
def _shared(function: ir.Function) -> ir.Function:
    return ir.changed(function, name=f"(shared site {next(_NUMBERS)})", is_builtin=True)


@cache
def _tests_of(word: str, types: tuple[Type, ...]) -> list[tuple[str, Hazard]]:
    named = ((f"_{hazard.value}_{word}", hazard) for hazard in Hazard)
    return [(name, hazard) for name, hazard in named if library.exact_overload(name, types)]


def _applied(
    node: ir.Expression, operands: Sequence[ir.Expression]
) -> tuple[Sequence[ir.Expression], ir.Expression]:
    remaining = iter(operands)
    applied = ir.with_children(node, lambda _: next(remaining))
    if not isinstance(applied, ir.Slice):
        return operands, applied
    length = ir.Builtin(_AT, Type.INT, "len", (applied.array,))
    return [applied.array, applied.start or integer(0), applied.end or length], applied
