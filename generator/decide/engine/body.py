"""Compiles one run of a program to WebAssembly instructions, with every call inlined.

Every array variable that may change and every expression that builds an array owns one fixed buffer, and nothing is
allocated at run time. A trap or an exhausted budget is a branch to the label that is named after its status.

A function that calls itself cannot be inlined. It becomes a *routine*, a WebAssembly function that has a set of buffers
for each depth, and hands back its status and the fuel with its value. So does a longer built-in, which a module's
programs then share.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from emitters import ir
from emitters.ir import Type
from generator.decide.engine import layout
from generator.decide.engine.schemata import Choice
from generator.imp.values import LOOP_BUDGET, longest_array

Marks = dict[tuple[ir.Position, str], int]  # a branch, by its place and kind, to its byte
_INSTRUCTIONS = {
    "+": "add",
    "-": "sub",
    "*": "mul",
    "&": "and",
    "^": "xor",
    "|": "or",
    "<<": "shl",
    ">>": "shr_s",
    "<": "lt_s",
    "<=": "le_s",
    ">": "gt_s",
    ">=": "ge_s",
    "==": "eq",
    "!=": "ne",
}
SPEND_FUEL = "local.get $fuel i32.eqz br_if $OVER_BUDGET local.get $fuel i32.const 1 i32.sub local.set $fuel"
METER_FUEL = f"""
(i64.store (i32.const {layout.METER}) (i64.add (i64.load (i32.const {layout.METER}))
  (i64.extend_i32_u (i32.sub (i32.const {LOOP_BUDGET}) (local.get $fuel)))))"""
LOAD_VARIANT = f"(local.set $variant (i32.load (i32.const {layout.VARIANT})))"
_FAILURE_LABELS = " ".join(f"${status.name}" for status in layout.FAILURES)
_LENGTH = "i64.const 32 i64.shr_u i32.wrap_i64"  # of the view on the stack


@dataclass
class Frame:
    """One inlined call."""

    function: ir.Function
    locals: dict[str, str]
    buffers: dict[str, int]

    @cached_property
    def assigned(self) -> set[str]:
        return ir.assigned_names(self.function)


@dataclass
class Routines:
    """Those of one module."""

    inlines: bool = False  # a built-in is then no routine
    texts: dict[str, str] = field(default_factory=dict)
    memory_end: int = 0  # of their buffers, which a later program that calls them must leave alone
    program: int = 0  # the number of the one that is being compiled


class Body:
    """`code` takes the point whose columns are at `$offset`, and leaves the entry's result on the stack."""

    free_turn = ""  # what a built-in's loop does in place of spending fuel

    def __init__(
        self,
        program: ir.Program,
        marks: Marks | None = None,
        buffers_from: int = 0,
        routines: Routines | None = None,
        routine: ir.Function | None = None,
    ) -> None:
        """With `routine`, it compiles that function alone."""
        self._program, self._routines, self._routine = program, routines or Routines(), routine
        self._shifted = " local.get $shift i32.add" if routine and routine.bound else ""
        self._functions = {function.name: function for function in program.functions}
        self._width, self._marks = program.width, marks
        self._word = layout.Word.for_width(program.width)
        self._int = self._word.type
        self._buffer_size = longest_array(program.width) * self._word.size + layout.PADDING
        self._wrap = f"i32.extend{program.width}_s" if program.width < 32 else ""
        self._in_use = {"i32": 0, "i64": 0}
        self._variant: int | None = None  # within one of a choice's others
        self._out: list[str] = []
        self._emit = self._out.append
        self.locals: Counter[str] = Counter()
        self.memory_end = max(
            buffers_from, self._routines.memory_end, layout.column(len(program.entry.parameters))
        )
        self._frame = Frame(program.entry, {}, {})
        if self._routine:
            self._start_routine(self._routine)
        else:
            self._start(program.entry)
        self.code = "\n".join(self._out)

    def _start(self, entry: ir.Function) -> None:
        for number, parameter in enumerate(entry.parameters):
            self._emit(
                f"local.get $offset {self.carrier(parameter.type)}.load offset={layout.column(number)}"
            )
        self._invoke(entry)

    @property
    def declared(self) -> str:
        return " ".join(
            f"(local ${kind}_{n} {kind})" for kind, count in self.locals.items() for n in range(count)
        )

    def _invoke(self, function: ir.Function) -> None:
        """Calls a function whose arguments are on the stack."""
        if function.bound is None and (
            self._routines.inlines or not (function.is_builtin and _is_long(function))
        ):
            self._inline(function)
            return
        routines = self._routines
        name = '$"' + ("" if function.is_builtin else f"{routines.program} ") + f'{function.name}"'
        if name not in routines.texts:
            routines.texts[name] = ""  # so that its calls of itself find it
            body = type(self)(self._program, self._marks, self.memory_end, routines, function)
            types = [self.carrier(parameter.type) for parameter in function.parameters]
            self.memory_end = body.memory_end
            routines.memory_end = body.memory_end if function.is_builtin else routines.memory_end
            routines.texts[name] = f"""
(func {name} (param {" ".join(types)}) (param $depth i32) (param $fuel i32)
(result {self.carrier(function.result)} i32 i32)
(local $shift i32) (local $status i32) (local $built i64) {body.declared}
{body.code})"""
        self._emit("local.get $depth i32.const 1 i32.add" if function is self._routine else "i32.const 0")
        self._emit(f"local.get $fuel call {name} local.set $status local.set $fuel")
        self._emit(f"block $returned local.get $status br_table $returned $returned {_FAILURE_LABELS} end")
        if function.result is Type.ARRAY:  # the next call would overwrite it
            self._emit(f"{self._address(self._buffer())} call $copy")

    def _start_routine(self, function: ir.Function) -> None:
        self._emit(" ".join(f"block ${status.name}" for status in reversed(layout.FAILURES)))
        if function.bound:
            self._emit(f"local.get $depth i32.const {function.bound} i32.eq br_if $DEPTH_BOUND")
            self._emit(f"local.get $depth if {SPEND_FUEL} end")
            self._emit(f"local.get $depth i32.const {self._buffer_size} i32.mul local.set $shift")
        self._emit(" ".join(f"local.get {number}" for number in range(len(function.parameters))))
        self._inline(function)
        self._emit(f"local.get $fuel i32.const {layout.Status.VALUE:d} return")
        for status in layout.FAILURES:
            self._emit(
                f"end {self.carrier(function.result)}.const 0 local.get $fuel i32.const {status:d} return"
            )

    def carrier(self, kind: Type) -> str:
        return self._int if kind is Type.INT else "i32" if kind is Type.BOOL else "i64"

    def _local(self, carrier: str) -> str:
        number = self._in_use[carrier]
        self._in_use[carrier] += 1
        self.locals[carrier] = max(self.locals[carrier], number + 1)
        return f"${carrier}_{number}"

    def _buffer(self) -> int:
        address = self.memory_end
        self.memory_end += self._buffer_size * ((self._routine and self._routine.bound) or 1)
        return address

    def _address(self, buffer: int) -> str:
        return f"i32.const {buffer}{self._shifted}"

    def _held(self, node: ir.Expression) -> str:
        """Evaluates `node` into a new local, and returns the local's name."""
        self._expression(node)
        local = self._local(self.carrier(node.type))
        self._emit(f"local.set {local}")
        return local

    def _inline(self, function: ir.Function) -> None:
        """Inlines a call whose arguments are on the stack. Labels shadow, so `$return` is the innermost call's."""
        caller, in_use = self._frame, dict(self._in_use)
        self._frame = Frame(function, {}, {})
        for parameter in reversed(function.parameters):
            owns = parameter.type is Type.ARRAY and parameter.name in self._frame.assigned
            self._declare(parameter.name, parameter.type, owns)
        self._emit(f"block $return (result {self.carrier(function.result)})")
        self._block(function.body)
        self._emit("unreachable end")
        self._frame, self._in_use = caller, in_use

    def _declare(self, name: str, kind: Type, owns_buffer: bool) -> None:
        """Declares a variable, and pops its initial value from the stack."""
        self._frame.locals[name] = self._local(self.carrier(kind))
        if owns_buffer:
            self._frame.buffers[name] = self._buffer()
            self._emit(f"{self._address(self._frame.buffers[name])} call $copy")
        self._emit(f"local.set {self._frame.locals[name]}")

    def _mark(self, at: ir.Position, kind: str) -> None:
        if self._marks is not None and not self._frame.function.is_builtin:
            byte = self._marks.setdefault((at, kind), len(self._marks))
            self._emit(f"i32.const {layout.MARKS + byte} i32.const 1 i32.store8")

    def _block(self, block: ir.Block) -> None:
        in_use = dict(self._in_use)
        for statement in block.statements:
            self._statement(statement)
        self._in_use = in_use

    def _statement(self, node: ir.Statement) -> None:
        match node:
            case ir.Return():
                self._expression(node.value)
                self._emit("br $return")
            case ir.If():
                self._emit("block $chosen")
                for branch in node.branches:
                    self._emit("block $otherwise")
                    self._jump(branch.condition, False, "$otherwise")
                    self._mark(branch.at, "true")
                    self._block(branch.body)
                    self._emit("br $chosen end")
                self._mark(node.branches[-1].at, "false")
                if node.otherwise:
                    self._block(node.otherwise)
                self._emit("end")
            case ir.Let():
                self._expression(node.value)
                # A view will do if neither the variable nor any that it may be a part of is ever assigned.
                may_change = not self._frame.assigned.isdisjoint([node.name, *node.value.read])
                self._declare(node.name, node.value.type, node.value.type is Type.ARRAY and may_change)
            case ir.Assign():
                self._assign(node)
            case ir.Store():
                index, value = self._held(node.index), self._held(node.value)
                self._element_address(self._frame.locals[node.name], index)
                self._emit(f"local.get {value} {self._int}.store")
            case ir.For() | ir.While():
                self._loop(node)
            case _:
                self._emit("br $break" if isinstance(node, ir.Break) else "br $continue")

    def _jump(self, condition: ir.Expression, when: bool, label: str) -> None:
        """Branches to `label` if the condition equals `when`. As values, `&&` and `||` would be tested twice."""
        match condition:
            case Choice():
                self._dispatch(condition, lambda chosen: self._jump(chosen, when, label))
            case ir.Unary():
                self._jump(condition.operand, not when, label)
            case ir.Binary(operator="&&" | "||"):
                deciding = condition.operator == "||"  # the value of the left side that settles the whole
                settled = f"$settled{len(self._out)}"
                self._emit(f"block {settled}")
                self._jump(condition.left, deciding, label if deciding == when else settled)
                self._jump(condition.right, when, label)
                self._emit("end")
            case _:
                self._expression(condition)
                self._emit(f"br_if {label}" if when else f"i32.eqz br_if {label}")

    def _dispatch(self, node: Choice, compile: Callable[[ir.Expression], None], result: str = "") -> None:
        """Compiles each of a choice's expressions, and the branch that takes the one of the present variant."""
        if self._variant is not None:
            compile(node.of(self._variant))
            return
        first, last, label = node.numbers[0], node.numbers[-1], f"$choice{len(self._out)}"
        offset, depths = f"local.get $variant i32.const {first} i32.sub", range(len(node.numbers))
        targets = dict(zip(node.numbers, depths, strict=True))
        self._emit(f"block {label} {result} block {'block ' * len(depths)}")
        self._emit(f"{offset} i32.const {last - first} i32.gt_u br_if {len(depths)} {offset} br_table")
        self._emit(" ".join(str(targets.get(number, len(depths))) for number in range(first, last + 1)))
        for self._variant, other in zip(node.numbers, node.others, strict=True):
            self._emit("end")
            compile(other)
            self._emit(f"br {label}")
        self._variant = None
        self._emit("end")
        compile(node.usual)
        self._emit("end")

    def _assign(self, node: ir.Assign) -> None:
        local, word = self._frame.locals[node.name], self._word
        match node.value:  # an array that is added to grows in place
            case Choice() as choice:
                self._dispatch(choice, lambda chosen: self._assign(ir.changed(node, value=chosen)))
                return
            case (
                ir.Call(name="append", arguments=(ir.Variable(name=node.name), element))
                | ir.Call(
                    name="concat", arguments=(ir.Variable(name=node.name), ir.Array(elements=(element,)))
                )
            ):
                held = self._held(element)
                self._emit(f"local.get {local} {_LENGTH} i32.const {longest_array(self._width)} i32.ge_u")
                self._emit(f"br_if $OVER_BUDGET local.get {local} i32.wrap_i64 local.get {local} {_LENGTH}")
                self._emit(f"i32.const {word.size} i32.mul i32.add local.get {held} {word.type}.store")
                self._emit(f"local.get {local} i64.const {1 << 32} i64.add")
            case ir.Call(name="concat", arguments=(ir.Variable(name=node.name), _)) as call:
                self._build(call, self._frame.buffers[node.name])
            case value:
                self._expression(value)
                if value.type is Type.ARRAY:
                    self._emit(f"{self._address(self._frame.buffers[node.name])} call $copy")
        self._emit(f"local.set {local}")

    def _loop(self, node: ir.For | ir.While) -> None:
        word = self._int
        if isinstance(node, ir.For):
            counter, end = self._held(node.start), self._held(node.end)
            self._frame.locals[node.name] = counter
            self._emit(
                f"block $break loop $turn local.get {counter} local.get {end} {word}.ge_s br_if $break"
            )
        else:
            counter = self._local(word)
            self._emit(f"{word}.const 0 local.set {counter} block $break loop $turn")
            self._jump(node.condition, False, "$break")
            self._emit(f"local.get {counter} {word}.const {node.bound} {word}.eq br_if $LOOP_BOUND")
        self._emit(self.free_turn if self._frame.function.is_builtin else SPEND_FUEL)
        self._mark(node.at, "loop")
        self._emit("block $continue")
        self._block(node.body)
        self._emit(f"end local.get {counter} {word}.const 1 {word}.add local.set {counter} br $turn end end")

    def _expression(self, node: ir.Expression) -> None:
        word = self._int
        match node:
            case ir.Variable():
                self._emit(f"local.get {self._frame.locals[node.name]}")
            case ir.Integer():
                self._emit(f"{word}.const {node.value}")
            case ir.Binary():
                self._binary(node)
            case ir.Call():
                self._call(node)
            case ir.Boolean():
                self._emit(f"i32.const {node.value:d}")
            case ir.Unary():
                self._expression(node.operand)
                self._emit("i32.eqz" if node.operator == "!" else f"{word}.const -1 {word}.mul {self._wrap}")
            case ir.Index():
                self._element_address(self._held(node.array), self._held(node.index))
                self._emit(f"{word}.load")
            case ir.Slice():
                self._expression(node.array)
                for bound, default in ((node.start, 0), (node.end, longest_array(self._width))):
                    if bound:
                        self._expression(bound)
                    else:
                        self._emit(f"{word}.const {default}")
                self._emit("call $slice")
            case ir.Array():
                buffer = self._buffer()
                for number, element in enumerate(node.elements):
                    self._emit(self._address(buffer + number * self._word.size))
                    self._expression(element)
                    self._emit(f"{word}.store")
                self._emit(f"i64.const {len(node.elements) << 32 | buffer}")
                if self._shifted:
                    self._emit("local.get $shift i64.extend_i32_u i64.add")
            case ir.Conditional():
                self._expression(node.condition)
                self._emit(f"if (result {self.carrier(node.type)})")
                self._expression(node.then)
                self._emit("else")
                self._expression(node.otherwise)
                self._emit("end")
            case Choice():
                self._dispatch(node, self._expression, f"(result {self.carrier(node.type)})")
            case ir.Stop():
                self._emit(f"br ${node.ending.upper()}")

    def _element_address(self, view: str, index: str) -> None:
        word = self._word
        # Compared as unsigned, a negative index is too large.
        self._emit(f"local.get {index} local.get {view} {_LENGTH} {word.from_i32} {word.type}.ge_u")
        self._emit(f"br_if $INDEX_OUT_OF_RANGE local.get {view} i32.wrap_i64")
        self._emit(f"local.get {index} {word.to_i32} i32.const {word.size} i32.mul i32.add")

    def _binary(self, node: ir.Binary) -> None:
        operator, word = node.operator, self._int
        if operator in ("/", "%"):
            self._divide(node)
            return
        match node.left, node.right:  # lowered characters
            case ir.Array(elements=(left,)), ir.Array(elements=(right,)):
                node = ir.changed(node, left=left, right=right)
        self._expression(node.left)
        if operator in ("&&", "||"):
            self._emit("if (result i32)" if operator == "&&" else "if (result i32) i32.const 1 else")
            self._expression(node.right)
            self._emit("else i32.const 0 end" if operator == "&&" else "end")
            return
        self._expression(node.right)
        if node.left.type is Type.ARRAY:
            self._emit("call $equal" if operator == "==" else "call $equal i32.eqz")
            return
        if operator in ("<<", ">>"):
            self._emit(f"{word}.const {self._width - 1} {word}.and")
        self._emit(f"{self.carrier(node.left.type)}.{_INSTRUCTIONS[operator]}")
        if self._wrap and operator in ("+", "-", "*", "<<"):
            self._emit(self._wrap)

    def _divide(self, node: ir.Binary) -> None:
        word = self._int
        instruction = f"{word}.div_s" if node.operator == "/" else f"{word}.rem_s"
        if isinstance(node.right, ir.Integer) and node.right.value > 0:
            self._expression(node.left)
            self._emit(f"{word}.const {node.right.value} {instruction}")
            return
        a, b = self._held(node.left), self._held(node.right)
        self._emit(f"local.get {b} {word}.eqz br_if $DIV_BY_ZERO")
        divided = f"local.get {a} local.get {b} {instruction}"
        if node.operator == "%":
            self._emit(divided)
        else:  # WebAssembly traps on MIN / -1
            self._emit(f"local.get {b} {word}.const -1 {word}.eq if (result {word})")
            self._emit(f"{word}.const 0 local.get {a} {word}.sub {self._wrap} else {divided} end")

    def _call(self, node: ir.Call) -> None:
        word = self._int
        if node.name in ("min", "max"):
            a, b = map(self._held, node.arguments)
            both = f"local.get {a} local.get {b}"
            self._emit(f"{both} {both} {word}.{'lt_s' if node.name == 'min' else 'gt_s'} select")
        elif node.name == "abs":
            a = self._held(node.arguments[0])
            self._emit(f"{word}.const 0 local.get {a} {word}.sub {self._wrap} local.get {a}")
            self._emit(f"local.get {a} {word}.const 0 {word}.lt_s select")
        elif node.name == "len":
            self._expression(node.arguments[0])
            self._emit(f"{_LENGTH} {self._word.from_i32}")
        elif node.name in ir.BUILTINS:
            self._build(node, self._buffer())
        else:
            for argument in node.arguments:
                self._expression(argument)
            self._invoke(self._functions[node.name])

    def _build(self, node: ir.Call, buffer: int) -> None:
        for argument in node.arguments:
            self._expression(argument)
        self._emit(f"{self._address(buffer)} call ${node.name} local.tee $built")
        self._emit("local.get $built i64.const -1 i64.eq br_if $OVER_BUDGET")


def _is_long(function: ir.Function) -> bool:
    return any(isinstance(statement, ir.For | ir.If) for statement in function.body.statements)
