"""Compiles the runs of one group of points. What is uniform goes to the plain `Body`, and runs once.

The mask `$on` holds the lanes that are at this place in the program. A lane leaves it at a branch that it
does not take, at a jump or at a trap; unless it trapped, it rejoins where its own path comes out. Nothing
that a lane computes while it is off is ever kept. A varying bool is a mask too.

A *vector* is a text of instructions without effects, in which `#` stands for the number of each of the
group's vectors in turn. No local of a vector is used twice, so the text keeps its value within a statement.

`$fuel` falls at every loop entry that any lane makes, so no lane has less. When it runs out, nothing is known.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from emitters import ir
from emitters.ir import Type
from generator.decide.engine.body import SPEND_FUEL, Body, Frame
from generator.decide.engine.lanes import arithmetic
from generator.decide.engine.lanes.arithmetic import SELECT, ZERO, splat
from generator.decide.engine.lanes.divergence import Divergence
from generator.decide.engine.layout import Status
from generator.decide.engine.schemata import Choice

_INSTRUCTIONS = {
    "+": "i32x4.add",
    "-": "i32x4.sub",
    "*": "i32x4.mul",
    "<<": "i32x4.shl",
    ">>": "i32x4.shr_s",
    "&": "v128.and",
    "^": "v128.xor",
    "|": "v128.or",
    "&&": "v128.and",
    "||": "v128.or",
    "<": "i32x4.lt_s",
    "<=": "i32x4.le_s",
    ">": "i32x4.gt_s",
    ">=": "i32x4.ge_s",
    "==": "i32x4.eq",
    "!=": "i32x4.ne",
    "min": "i32x4.min_s",
    "max": "i32x4.max_s",
    "abs": "i32x4.abs",
}
_ON = "local.get $on_#"
_TRAPS = (Status.DIV_BY_ZERO, Status.LOOP_BOUND)


@dataclass
class _Call:
    """One inlined call with a varying argument."""

    divergence: Divergence
    result: str
    returned: str  # the lanes that have a result
    vectors: dict[str, str] = field(default_factory=dict)
    loops: list[tuple[str, str]] = field(default_factory=list)  # the lanes that left each, and that continued
    has_returned: bool = False


class LaneBody(Body):
    """After `code`, the vector `result` has a value for each lane that is on, and `$status` a trap for the rest."""

    def __init__(self, program: ir.Program, arguments: Sequence[str], uniform: int, vectors: int) -> None:
        """`arguments` load each parameter: the first `uniform` as an i32, and the rest as a vector."""
        self._arguments, self._uniform = arguments, uniform
        self._numbers = [str(number) for number in range(vectors)]
        self._narrowings = 0
        self.vector_locals: list[str] = []
        super().__init__(program)

    def _start(self, entry: ir.Function) -> None:
        held = [
            self._scalar(argument) if number < self._uniform else self._kept(argument)
            for number, argument in enumerate(self._arguments)
        ]
        self._lanes: _Call | None = None
        self.result = self._inline_lanes(entry, held)

    @property
    def _here(self) -> _Call:
        assert self._lanes
        return self._lanes

    def _each(self, code: str) -> None:
        self._out += [code.replace("#", number) for number in self._numbers]

    def _scalar(self, code: str = "") -> str:
        local = self._local("i32")
        self._emit(f"{code} local.set {local}")
        return local

    def _kept(self, vector: str) -> str:
        local = f"$v{len(self.vector_locals)}_#"
        self.vector_locals.append(local)
        self._set(kept := f"local.get {local}", vector)
        return kept

    def _set(self, kept: str, vector: str) -> None:
        self._each(f"{vector} {kept.replace('local.get', 'local.set')}")

    def _any(self, mask: str) -> str:
        parts = [mask.replace("#", number) for number in self._numbers]
        return " ".join([*parts, *["v128.or"] * (len(parts) - 1), "v128.any_true"])

    def _narrow(self, mask: str) -> None:
        self._narrowings += 1
        self._set(_ON, mask)

    def _fail(self, lanes: str, status: Status) -> None:
        self._each(
            f"local.get $status_# {lanes} {splat(status - Status.VALUE)} v128.and i32x4.add local.set $status_#"
        )
        self._narrow(f"{_ON} {lanes} v128.andnot")

    @contextmanager
    def _region(self) -> Iterator[None]:
        """Wraps code in a block that is left as soon as all of its lanes have jumped or met a uniform trap."""
        start = len(self._out)
        self._emit("")
        yield
        inside = "\n".join(self._out[start:])
        traps = [trap for trap in _TRAPS if f"br_if ${trap.name}" in inside]
        self._out[start] = " ".join(["block $idle", *(f"block ${trap.name}" for trap in reversed(traps))])
        for trap in traps:
            self._emit("br $idle end")
            self._fail(_ON, trap)
        self._emit("end")

    def _inline_lanes(self, function: ir.Function, arguments: Sequence[str]) -> str:
        """Inlines a call. Each argument is a kept vector, or a local's name if it is uniform."""
        given = list(zip(function.parameters, arguments, strict=True))
        divergence = Divergence(function, (p.name for p, argument in given if "#" in argument))
        caller = self._frame, self._lanes
        self._frame = Frame(function, {}, {})
        self._lanes = call = _Call(divergence, self._kept(ZERO), self._kept(ZERO))
        for parameter, argument in given:
            if "#" in argument:
                call.vectors[parameter.name] = argument
            elif parameter.name in divergence.varying:
                call.vectors[parameter.name] = self._kept(_spread(argument, parameter.type))
            else:
                self._frame.locals[parameter.name] = argument
        with self._region():
            self._lane_block(function.body)
        self._narrow(call.returned)
        self._frame, self._lanes = caller
        return call.result

    def _lane_block(self, block: ir.Block) -> None:
        for statement in block.statements:
            self._lane_statement(statement)

    def _lane_statement(self, node: ir.Statement) -> None:
        call = self._here
        match node:
            case ir.Let() | ir.Assign() if node.name not in call.divergence.varying:
                self._statement(node)
            case ir.Let():
                call.vectors[node.name] = self._kept(self._vector(node.value))
            case ir.Assign():
                self._assign_lanes(call.vectors[node.name], node.value, call.divergence.is_partial(node))
            case ir.Return():
                self._assign_lanes(call.result, node.value, partial=call.has_returned or bool(call.loops))
                call.has_returned = True
                self._leave(call.returned)
            case ir.If():
                self._choose(node.branches, node.otherwise)
            case ir.For() | ir.While():
                self._lane_loop(node)
            case ir.Break() | ir.Continue():
                self._leave(call.loops[-1][isinstance(node, ir.Continue)])
            case _:
                raise AssertionError(f"{node} does not fit lanes")

    def _assign_lanes(self, kept: str, value: ir.Expression, partial: bool) -> None:
        vector = self._vector(value)
        self._set(kept, f"{vector} {kept} {_ON} {SELECT}" if partial else vector)

    def _leave(self, gathered: str) -> None:
        self._set(gathered, f"{gathered} {_ON} v128.or")
        self._narrow(ZERO)
        self._emit("br $idle")

    def _choose(self, branches: Sequence[ir.Branch], otherwise: ir.Block | None) -> None:
        if not branches:
            if otherwise:
                self._lane_block(otherwise)
            return
        condition, body = branches[0].condition, branches[0].body
        if not self._here.divergence.varies(condition):
            self._emit("block $chosen block $otherwise")
            self._jump(condition, False, "$otherwise")
            self._lane_block(body)
            self._emit("br $chosen end")
            self._choose(branches[1:], otherwise)
            self._emit("end")
            return
        holds = self._kept(self._vector(condition))
        others = self._kept(f"{_ON} {holds} v128.andnot")
        with self._only(f"{_ON} {holds} v128.and"):
            self._lane_block(body)
        if branches[1:] or otherwise:
            others, rest = self._kept(_ON), others
            with self._only(rest):
                self._choose(branches[1:], otherwise)
        jumps = any(isinstance(node, ir.Return | ir.Break | ir.Continue) for node in body.statements)
        self._narrow(others if jumps and not (branches[1:] or otherwise) else f"{_ON} {others} v128.or")
        if jumps:
            self._emit(f"{self._any(_ON)} i32.eqz br_if $idle")

    @contextmanager
    def _only(self, lanes: str) -> Iterator[None]:
        self._narrow(lanes)
        with self._region():
            self._emit(f"{self._any(_ON)} i32.eqz br_if $idle")
            yield

    def _lane_loop(self, node: ir.For | ir.While) -> None:
        left = self._kept(ZERO)
        with self._region():  # a uniform trap in the condition must spare the lanes that have left
            self._turns(node, left)
        self._narrow(f"{_ON} {left} v128.or")

    def _turns(self, node: ir.For | ir.While, left: str) -> None:
        """Compiles the loop itself. Its lanes entered together, so they share one iteration counter."""
        call = self._here
        varies = call.divergence.varies
        if isinstance(node, ir.While):
            counter = self._scalar("i32.const 0")
            self._emit("block $break loop $turn")
            if varies(node.condition):
                self._go_on(self._vector(node.condition), left)
            else:
                self._jump(node.condition, False, "$break")
            self._emit(f"local.get {counter} i32.const {node.bound} i32.eq if")
            self._fail(_ON, Status.LOOP_BOUND)
            self._emit("br $break end")
        elif node.name in call.divergence.varying:
            start, end = self._kept(self._vector(node.start)), self._kept(self._vector(node.end))
            counter = self._scalar("i32.const 0")
            self._emit("block $break loop $turn")
            call.vectors[node.name] = self._kept(f"{start} {_spread(counter, Type.INT)} i32x4.add")
            self._go_on(f"{call.vectors[node.name]} {end} i32x4.lt_s", left)
        else:
            counter = self._frame.locals[node.name] = self._held(node.start)
            end = self._kept(self._vector(node.end)) if varies(node.end) else self._held(node.end)
            self._emit("block $break loop $turn")
            if varies(node.end):
                self._go_on(f"{_spread(counter, Type.INT)} {end} i32x4.lt_s", left)
            else:
                self._emit(f"local.get {counter} local.get {end} i32.ge_s br_if $break")
        self._emit(SPEND_FUEL)
        continued, narrowings = self._kept(ZERO), self._narrowings
        call.loops.append((left, continued))
        with self._region():
            self._lane_block(node.body)
        call.loops.pop()
        if self._narrowings > narrowings:
            self._narrow(f"{_ON} {continued} v128.or")
            self._emit(f"{self._any(_ON)} i32.eqz br_if $break")
        self._emit(f"local.get {counter} i32.const 1 i32.add local.set {counter} br $turn end end")

    def _go_on(self, condition: str, left: str) -> None:
        holds = self._kept(condition)
        self._set(left, f"{left} {_ON} {holds} v128.andnot v128.or")
        self._narrow(f"{_ON} {holds} v128.and")
        self._emit(f"{self._any(_ON)} i32.eqz br_if $break")

    def _vector(self, node: ir.Expression) -> str:
        """Emits the effects of evaluating `node`, and gives its value."""
        if isinstance(node, ir.Integer):
            return splat(node.value)
        if not self._here.divergence.varies(node):
            return _spread(self._held(node), node.type)
        wrap = arithmetic.wrap(self._width)
        match node:
            case ir.Variable():
                return self._here.vectors[node.name]
            case Choice():
                chosen = self._kept(ZERO)
                self._dispatch(node, lambda one: self._set(chosen, self._vector(one)))
                return chosen
            case ir.Unary():
                return self._vector(node.operand) + (
                    " v128.not" if node.operator == "!" else f" i32x4.neg {wrap}"
                )
            case ir.Binary(operator="&&" | "||") if self._can_fail(node.right):
                return self._short_circuit(node)
            case ir.Binary(operator="/" | "%"):
                return f"{self._lane_divide(node)} {wrap}"
            case ir.Binary(operator="<<" | ">>"):
                return f"{self._lane_shift(node)} {wrap}"
            case ir.Binary():
                value = f"{self._vector(node.left)} {self._vector(node.right)} {_INSTRUCTIONS[node.operator]}"
                return f"{value} {wrap}" if node.operator in ("+", "-", "*") else value
            case ir.Call() if node.name in ir.BUILTINS:
                return " ".join([*map(self._vector, node.arguments), _INSTRUCTIONS[node.name], wrap])
            case ir.Call():
                varies = self._here.divergence.varies
                arguments = [
                    self._kept(self._vector(a)) if varies(a) else self._held(a) for a in node.arguments
                ]
                return self._inline_lanes(self._functions[node.name], arguments)
        raise AssertionError(f"{node} does not fit lanes")

    def _short_circuit(self, node: ir.Binary) -> str:
        left, right = self._kept(self._vector(node.left)), self._kept(ZERO)
        needs, skips = ("v128.and", "v128.andnot") if node.operator == "&&" else ("v128.andnot", "v128.and")
        settled = self._kept(f"{_ON} {left} {skips}")
        with self._only(f"{_ON} {left} {needs}"):
            self._set(right, self._vector(node.right))
        self._narrow(f"{_ON} {settled} v128.or")
        return f"{left} {right} {_INSTRUCTIONS[node.operator]}"

    def _lane_divide(self, node: ir.Binary) -> str:
        a, b = self._kept(self._vector(node.left)), self._kept(self._vector(node.right))
        if divisor := _positive_constant(node.right):
            quotient = arithmetic.quotient_by_constant(a, divisor)
        else:
            self._fail(self._kept(f"{b} {ZERO} i32x4.eq {_ON} v128.and"), Status.DIV_BY_ZERO)
            quotient = arithmetic.quotient(a, b)
        return quotient if node.operator == "/" else f"{a} {quotient} {b} i32x4.mul i32x4.sub"

    def _lane_shift(self, node: ir.Binary) -> str:
        a, instruction = self._kept(self._vector(node.left)), _INSTRUCTIONS[node.operator]
        if not self._here.divergence.varies(node.right):
            return f"{a} local.get {self._held(node.right)} i32.const {self._width - 1} i32.and {instruction}"
        count = self._kept(self._vector(node.right))
        for bit in range((self._width - 1).bit_length()):
            self._set(a, arithmetic.shifted_by_bit(a, count, bit, instruction))
        return a

    def _can_fail(self, node: ir.Node) -> bool:
        """Whether it might trap or spend fuel. If not, it is harmless in lanes that should have skipped it."""
        match node:
            case ir.For() | ir.While():
                return True
            case ir.Binary(operator="/" | "%") if not _positive_constant(node.right):
                return True
            case ir.Call() if node.name not in ir.BUILTINS and self._can_fail(self._functions[node.name]):
                return True
        return any(map(self._can_fail, node.children))


def _positive_constant(node: ir.Expression) -> int | None:
    return node.value if isinstance(node, ir.Integer) and node.value > 0 else None


def _spread(local: str, kind: Type) -> str:
    return f"local.get {local} i32x4.splat" + (" i32x4.neg" if kind is Type.BOOL else "")
