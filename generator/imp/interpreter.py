"""The reference interpreter: the meaning of IMP, to be read beside docs/reference/language.md.

Each node becomes a small function of the variables in view, once; a run then only calls them. Arrays are
tuples, so none can be aliased. It shares no evaluation code with the engine or the emitter: their
agreement with it is the evidence.
"""

import operator
import sys
from collections.abc import Callable
from enum import Enum, auto
from typing import Any

from emitters import ir
from generator.imp.values import LOOP_BUDGET, Arguments, Budget, Result, Trap, longest_array

Variables = dict[str, Any]
Code = Callable[[Variables], Any]  # a statement's code gives None to go on, a `_Jump`, or the value returned

_DEEPEST_RUN = 30_000  # Python frames that a program at every nesting limit needs
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


class _Jump(Enum):
    BREAK = auto()
    CONTINUE = auto()


class _Stop(Exception):
    """Ends the run, with a trap or over budget."""


class Interpreter:
    def __init__(self, program: ir.Program) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _DEEPEST_RUN))
        self.loop_entries = 0  # of the last run
        self._longest = longest_array(program.width)
        self._operations = self._define_operations(program.width)
        for function in program.functions:
            self._operations[function.name] = self._function(function)
        self._entry = self._operations[program.entry_name]

    def run(self, arguments: Arguments) -> Result:
        self.loop_entries = 0
        try:
            result: Result = self._entry(*arguments)
        except _Stop as stop:
            result = stop.args[0]
        return result

    def _define_operations(self, width: int) -> dict[str, Callable[..., Any]]:
        half, whole = 1 << (width - 1), 1 << width

        def wrap(value: int) -> int:
            return (value + half) % whole - half

        def truncated_quotient(a: int, b: int) -> int:
            if b == 0:
                raise _Stop(Trap.DIV_BY_ZERO)
            magnitude = abs(a) // abs(b)
            return magnitude if (a < 0) == (b < 0) else -magnitude

        def allowed(length: int) -> int:
            if length > self._longest:
                raise _Stop(Budget.EXCEEDED)
            return length

        def concat(xs: tuple[int, ...], ys: tuple[int, ...]) -> tuple[int, ...]:
            allowed(len(xs) + len(ys))
            return xs + ys

        return {
            "+": lambda a, b: wrap(a + b),
            "-": lambda a, b: wrap(a - b),
            "*": lambda a, b: wrap(a * b),
            "/": lambda a, b: wrap(truncated_quotient(a, b)),
            "%": lambda a, b: a - b * truncated_quotient(a, b),
            "<<": lambda a, b: wrap(a << (b % width)),
            ">>": lambda a, b: a >> (b % width),
            "&": operator.and_,
            "^": operator.xor,
            "|": operator.or_,
            **_COMPARISONS,
            "prefix -": lambda a: wrap(-a),
            "prefix !": operator.not_,
            "min": min,
            "max": max,
            "abs": lambda a: wrap(abs(a)),
            "len": len,
            "append": lambda xs, a: concat(xs, (a,)),
            "concat": concat,
            "repeat": lambda a, n: (a,) * allowed(max(n, 0)),
        }

    def _function(self, function: ir.Function) -> Callable[..., Any]:
        names, body = [parameter.name for parameter in function.parameters], self._block(function.body)
        return lambda *arguments: body(dict(zip(names, arguments, strict=False)))

    def _expression(self, node: ir.Expression) -> Code:
        match node:
            case ir.Integer(value=value) | ir.Boolean(value=value):
                return lambda _: value
            case ir.Variable(name=name):
                return operator.itemgetter(name)
            case ir.Array():
                elements = [self._expression(element) for element in node.elements]
                return lambda v: tuple([element(v) for element in elements])
            case ir.Unary():
                apply, operand = self._operations[f"prefix {node.operator}"], self._expression(node.operand)
                return lambda v: apply(operand(v))
            case ir.Binary():
                left, right = self._expression(node.left), self._expression(node.right)
                if node.operator == "&&":
                    return lambda v: left(v) and right(v)
                if node.operator == "||":
                    return lambda v: left(v) or right(v)
                apply = self._operations[node.operator]
                return lambda v: apply(left(v), right(v))
            case ir.Call(name=name):
                operations, arguments = self._operations, [self._expression(a) for a in node.arguments]
                return lambda v: operations[name](*[argument(v) for argument in arguments])
            case ir.Index():
                array, index = self._expression(node.array), self._expression(node.index)
                return lambda v: _element(array(v), index(v))
            case ir.Slice():
                array = self._expression(node.array)
                start = self._expression(node.start) if node.start else lambda _: 0
                end = self._expression(node.end) if node.end else lambda _: self._longest
                # Python clamps a bound from above, and would count a negative one from the end.
                return lambda v: array(v)[max(start(v), 0) : max(end(v), 0)]
        raise AssertionError(node)

    def _block(self, block: ir.Block) -> Code:
        statements = [self._statement(statement) for statement in block.statements]

        def run(v: Variables) -> object:
            for statement in statements:
                if (ending := statement(v)) is not None:
                    return ending
            return None

        return run

    def _statement(self, node: ir.Statement) -> Code:
        match node:
            case ir.Let(name=name) | ir.Assign(name=name):
                value = self._expression(node.value)
                return lambda v: operator.setitem(v, name, value(v))
            case ir.Store(name=name):
                index, value = self._expression(node.index), self._expression(node.value)
                return lambda v: operator.setitem(v, name, _replaced(v[name], index(v), value(v)))
            case ir.If():
                return self._if(node)
            case ir.For():
                return self._for(node)
            case ir.While():
                return self._while(node)
            case ir.Break():
                return lambda _: _Jump.BREAK
            case ir.Continue():
                return lambda _: _Jump.CONTINUE
            case ir.Return():
                return self._expression(node.value)
        raise AssertionError(node)

    def _if(self, node: ir.If) -> Code:
        branches = [(self._expression(b.condition), self._block(b.body)) for b in node.branches]
        otherwise = self._block(node.otherwise) if node.otherwise else None

        def run(v: Variables) -> object:
            for condition, body in branches:
                if condition(v):
                    return body(v)
            return otherwise(v) if otherwise else None

        return run

    def _for(self, node: ir.For) -> Code:
        start, end, body = self._expression(node.start), self._expression(node.end), self._block(node.body)

        def run(v: Variables) -> object:
            for v[node.name] in range(start(v), end(v)):  # noqa: B020
                self._enter_loop_body()
                ending = body(v)
                if ending is not None and ending is not _Jump.CONTINUE:
                    return None if ending is _Jump.BREAK else ending
            return None

        return run

    def _while(self, node: ir.While) -> Code:
        condition, body = self._expression(node.condition), self._block(node.body)

        def run(v: Variables) -> object:
            turns = 0
            while condition(v):
                turns += 1
                if turns > node.bound:
                    raise _Stop(Trap.LOOP_BOUND)
                self._enter_loop_body()
                ending = body(v)
                if ending is not None and ending is not _Jump.CONTINUE:
                    return None if ending is _Jump.BREAK else ending
            return None

        return run

    def _enter_loop_body(self) -> None:
        self.loop_entries += 1
        if self.loop_entries > LOOP_BUDGET:
            raise _Stop(Budget.EXCEEDED)


def _element(xs: tuple[int, ...], index: int) -> int:
    if not 0 <= index < len(xs):
        raise _Stop(Trap.INDEX_OUT_OF_RANGE)
    return xs[index]


def _replaced(xs: tuple[int, ...], index: int, value: int) -> tuple[int, ...]:
    _element(xs, index)
    return (*xs[:index], value, *xs[index + 1 :])
