"""The reference interpreter: the meaning of IMP, to be read beside docs/reference/language.md.

Each function is put into Python once, node for node, and CPython runs it. Arrays are tuples, so none can be aliased.
`operations.py` has the operators and built-ins. It shares no evaluation code with the engine or the emitter: their
agreement with it is the evidence.
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from types import CodeType
from typing import Any

from emitters import ir
from generator.imp.operations import Stop, element, operations_for, replaced, sliced
from generator.imp.values import LOOP_BUDGET, Arguments, Budget, Result, Trap, longest_array, total_length

_DEEPEST_RUN = 30_000  # Python frames at every nesting limit; with more, `json` overflows the C stack
_AS_IN_PYTHON = {"&&": "and", "||": "or", **{same: same for same in (*ir.COMPARISONS, "in", "&", "^", "|")}}
_ENTER_LOOP_BODY = ("entries += 1", "if entries > budget: raise Stop(Budget.EXCEEDED)")
Lines = Iterator[str]


class Interpreter:
    """Threads must take turns with it."""

    def __init__(self, program: ir.Program, budget: int = LOOP_BUDGET) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _DEEPEST_RUN))
        self._longest = longest_array(program.width)
        self._operations = operations_for(program.width)
        self._scope: dict[str, Any] = {
            "Stop": Stop,
            "Budget": Budget,
            "Trap": Trap,
            "entries": 0,
            "budget": budget,
        }
        for function in program.functions:
            exec(_compiled("\n".join(self._function(function))), self._scope)
        self._entry = self._scope[_name("f", program.entry_name)]

    @property
    def loop_entries(self) -> int:
        """Of the last run."""
        return int(self._scope["entries"])

    def run(self, arguments: Arguments) -> Result:
        self._scope["entries"] = 0
        try:
            result: Result = self._entry(*arguments)
        except Stop as stop:
            result = stop.args[0]
        return result

    def _function(self, function: ir.Function) -> Lines:
        self._self = function.name
        parameters = [*(_name("v", p.name) for p in function.parameters), "depth=0"]
        yield f"def {_name('f', function.name)}({', '.join(parameters)}):"
        yield " global entries"
        if function.bound is not None:
            yield f" if depth == {function.bound}: raise Stop(Trap.DEPTH_BOUND)"
            yield from _indented(["if depth:", *_indented(_ENTER_LOOP_BODY)])
        yield from self._block(function.body)

    def _block(self, block: ir.Block) -> Lines:
        yield " pass"
        for statement in block.statements:
            yield from _indented(self._statement(statement))

    def _statement(self, node: ir.Statement) -> Lines:
        value = self._expression
        match node:
            case ir.Let() | ir.Assign():
                yield f"{_name('v', node.name)} = {value(node.value)}"
            case ir.Store():
                yield self._assignment(
                    ir.Target(node.at, node.name, node.value.type, node.index), value(node.value)
                )
            case ir.Unpack():
                yield f"whole = {value(node.value)}"
                yield from self._unpacking(node.targets)
            case ir.If():
                for number, branch in enumerate(node.branches):
                    yield f"{'elif' if number else 'if'} {value(branch.condition)}:"
                    yield from self._block(branch.body)
                if node.otherwise:
                    yield from ("else:", *self._block(node.otherwise))
            case ir.For():
                yield f"for {_name('v', node.name)} in range({value(node.start)}, {value(node.end)}):"
                yield from (*_indented(_ENTER_LOOP_BODY), *self._block(node.body))
            case ir.Each():
                yield f"for whole in {value(node.items)}:"
                yield from _indented([*self._unpacking(node.targets), *_ENTER_LOOP_BODY])
                yield from self._block(node.body)
            case ir.While():
                turns = (
                    f"turns{sum(isinstance(inner, ir.While) for inner in ir.walk(node))}"  # no inner loop's
                )
                yield from (f"{turns} = 0", f"while {value(node.condition)}:", f" {turns} += 1")
                yield f" if {turns} > {node.bound}: raise Stop(Trap.LOOP_BOUND)"
                yield from (*_indented(_ENTER_LOOP_BODY), *self._block(node.body))
            case ir.Return():
                yield f"return {value(node.value)}"
            case _:
                yield "break" if isinstance(node, ir.Break) else "continue"

    def _unpacking(self, targets: tuple[ir.Target, ...]) -> Lines:
        for number, target in enumerate(targets):
            yield self._assignment(target, f"whole[{number}]" if targets[1:] else "whole")

    def _assignment(self, target: ir.Target, value: str) -> str:
        variable = _name("v", target.name)
        if target.index:
            value = self._call(replaced, variable, self._expression(target.index), value)
            value = value if target.type.is_scalar else self._limited(value, ir.Type("array", target.type))
        return f"{variable} = {value}"

    def _expression(self, node: ir.Expression) -> str:
        """It takes at most two brackets a level; see `limits.MAX_EXPRESSION_DEPTH`."""
        # A `Wrap` counts as no level, and its limit covers its value's.
        inner = node.value if isinstance(node, ir.Wrap) else node
        operands = [self._expression(child) for child in inner.children if isinstance(child, ir.Expression)]
        code = self._unlimited(inner, operands)
        if node.type.present.is_scalar or not isinstance(
            node, ir.Array | ir.Tuple | ir.Wrap | ir.Binary | ir.Builtin
        ):
            return code
        return self._limited(code, node.type)

    def _unlimited(self, node: ir.Expression, operands: list[str]) -> str:
        operations = self._operations
        match node:
            case ir.Integer() | ir.Boolean() | ir.Text():
                return repr(node.value)
            case ir.Absent():
                return "None"
            case ir.Variable():
                return _name("v", node.name)
            case ir.Array() | ir.Tuple():
                return f"({''.join(f'{operand}, ' for operand in operands)})"
            case ir.Unwrap():
                return self._call(operations["unwrap"], *operands)
            case ir.Unary():
                return self._call(operations[f"prefix {node.operator}"], *operands)
            case ir.Binary() if node.operator in _AS_IN_PYTHON:
                return f"({f' {_AS_IN_PYTHON[node.operator]} '.join(operands)})"
            case ir.Binary(operator="+" | "-" | "*"):
                exact = f" {node.operator} ".join(operands)
                return f"({exact})" if node.type.is_sequence else self._call(operations["wrap"], exact)
            case ir.Binary():
                return self._call(operations[node.operator], *operands)
            case ir.Conditional():
                return "({1} if {0} else {2})".format(*operands)
            case ir.Builtin():
                return self._call(operations[node.name], *operands)
            case ir.Call():
                return f"{_name('f', node.name)}({', '.join(operands + ['depth + 1'] * (node.name == self._self))})"
            case ir.Field():
                return f"{operands[0]}[{node.number}]"
            case ir.Index():
                return self._call(element, *operands)
            case ir.Slice():
                start, end = (
                    operands[1] if node.start else "0",
                    operands[-1] if node.end else str(self._longest),
                )
                return self._call(sliced, operands[0], start, end)
        raise AssertionError(node)

    def _limited(self, code: str, kind: ir.Type) -> str:
        return self._call(_limit(kind, self._longest), code)

    def _call(self, function: Callable[..., Any], *arguments: str) -> str:
        self._scope[name := f"o{id(function)}"] = function
        return f"{name}({', '.join(arguments)})"


def _name(prefix: str, name: str) -> str:
    """No text of a spec reaches CPython as it was written."""
    return prefix + name.encode().hex()


def _indented(lines: Iterable[str]) -> Lines:
    return (f" {line}" for line in lines)


@lru_cache(maxsize=1024)  # a mutant shares all but one function
def _compiled(text: str) -> CodeType:
    return compile(text, "<IMP>", "exec")


@lru_cache(maxsize=1024)
def _limit(kind: ir.Type, longest: int) -> Callable[[Any], Any]:
    is_flat = kind.is_sequence and all(part.is_scalar for part in kind.parts)
    length = len if is_flat else partial(total_length, kind=kind)

    def limited(value: Any) -> object:  # noqa: ANN401
        if length(value) > longest:
            raise Stop(Budget.EXCEEDED)
        return value

    return limited
