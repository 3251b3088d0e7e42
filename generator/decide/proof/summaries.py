"""Runs a program symbolically, with each loop standing for any one of its turns.

At a loop's head, a variable that the loop assigns holds the value that it entered with, or an unknown one. If the
turn leads to another, the run ends there, in that loop's own ending. Unknowns are named by the order in which loops
are met, so two programs that are run with one prefix share them, unless they are told apart.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from emitters import ir
from generator.decide.proof import unbounded
from generator.decide.proof.arrays import Array, Symbolic
from generator.decide.proof.execution import CUT, ENDINGS, Execution, Flow, Jump, Variables
from generator.decide.proof.terms import Node, Term, Terms, TooLarge
from generator.imp.values import Trap

_AGAIN = max(ENDINGS.values()) + 1  # the ending of the first loop; the others follow
_END = "the end"  # of a `for` loop; no variable has this name
Slot = tuple[int, str]  # a loop's number, and a variable's name


@dataclass
class Loop:
    entry: Variables
    head: Variables
    changing: list[str]
    is_first: Term
    following: Variables  # the head of the next turn, if `again`
    again: Term = False
    counter: str | None = None  # of a `for` loop


@dataclass(frozen=True)
class Visit:
    """One evaluation of an expression."""

    variables: Variables
    reach: Term
    running: Term


def type_of(value: Symbolic) -> ir.Type:
    if isinstance(value, Array):
        return ir.Type.ARRAY
    return (
        ir.Type.BOOL
        if (value.is_bool if isinstance(value, Node) else isinstance(value, bool))
        else ir.Type.INT
    )


def unknown(t: Terms, name: str, kind: ir.Type) -> Symbolic:
    if kind is ir.Type.ARRAY:
        return unbounded.unknown(t, name)
    return t.node(f"{kind}_{name}", is_bool=kind is ir.Type.BOOL)


class Summary(Execution):
    """Raises `TooLarge` for recursion."""

    arrays = unbounded

    def __init__(self, t: Terms, program: ir.Program, prefix: str, apart: Collection[Slot] = ()) -> None:
        super().__init__(t, program, depth=0, watch_overflow=False)
        self._prefix, self._apart = prefix, apart
        self.loops: list[Loop] = []
        self.visits: dict[int, list[Visit]] = {}  # by the expression's identity

    def call(self, function: ir.Function, arguments: Sequence[Symbolic], reach: Term) -> Symbolic:
        if function.bound is not None:
            raise TooLarge
        return super().call(function, arguments, reach)

    def value(self, node: ir.Expression, v: Variables, reach: Term) -> Symbolic:
        self.visits.setdefault(id(node), []).append(Visit(v, reach, self.running))
        return super().value(node, v, reach)

    def _repeat(self, element: Term, count: Term, reach: Term) -> Array:
        self._stop(CUT, reach, self._t.less(self._longest, count))
        return unbounded.filled(self._t, element, count)

    def _concat(self, a: Array, b: Array, reach: Term) -> Array:
        t = self._t
        self._stop(CUT, reach, t.less(t.arithmetic("bvsub", self._longest, b.length), a.length))
        return unbounded.joined(t, a, b)

    def _loop(self, node: ir.For | ir.While, before: Variables, reach: Term) -> Flow:
        t, entry, assigned = self._t, before, node.assigned
        if isinstance(node, ir.For):
            start, end = self._term(node.start, before, reach), self._term(node.end, before, reach)
            entry, assigned = {**before, node.name: start, _END: end}, assigned | {node.name}
        number = len(self.loops)  # only now, since a range may call a function that loops
        loop = self._entered(number, entry, [name for name in entry if name in assigned])
        self.loops.append(loop)
        head = {name: value for name, value in loop.head.items() if name != _END}
        if isinstance(node, ir.For):
            loop.counter, counter = node.name, head[node.name]
            assert not isinstance(counter, Array)
            holds, stepped = t.less(counter, end), {node.name: t.arithmetic("bvadd", counter, 1)}
        else:
            holds, stepped = self._term(node.condition, head, reach), {}
            at_bound = t.node(f"turn_{node.bound}_{self._prefix}{number}", is_bool=True)
            self._stop(ENDINGS[Trap.LOOP_BOUND], t.and_(reach, holds), at_bound)
        ways_out: list[tuple[Term, Variables]] = [(t.not_(holds), head)]
        returns: list[Jump] = []
        turn = self._turn(node.body, head, before, reach, holds, ways_out, returns)
        loop.following = {**loop.head, **turn.variables, **stepped}
        self._stop(_AGAIN + number, t.and_(reach, holds), turn.goes_on)
        loop.again = self.endings[_AGAIN + number]
        return self._joined(ways_out, before, returns)

    def _entered(self, number: int, entry: Variables, changing: list[str]) -> Loop:
        t, head = self._t, dict(entry)
        is_first = t.node(f"first_{self._prefix}{number}", is_bool=True)
        for name in changing:
            symbol = (
                f"{self._prefix}{number}_{name.encode().hex()}{'_apart' * ((number, name) in self._apart)}"
            )
            # Sharing "as it entered" lets two programs start a variable differently, as with -1 and -2 for "none".
            is_kept = t.or_(is_first, t.node(f"kept_{symbol}", is_bool=True))
            head[name] = unbounded.choose(t, is_kept, entry[name], unknown(t, symbol, type_of(entry[name])))
        return Loop(entry, head, changing, is_first, head)
