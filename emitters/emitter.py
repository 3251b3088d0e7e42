"""The one emitter: a program and a syntax table in, source text and its line map out."""

from collections.abc import Iterable
from dataclasses import dataclass

from emitters import ir
from emitters.expressions import Expressions, holds_only_literals
from emitters.ir import Type
from emitters.names import Names
from emitters.syntax import Syntax


@dataclass(frozen=True)
class Emitted:
    code: str  # the lint header and the program's functions
    helpers: str
    spec_lines: tuple[tuple[int, ...], ...]  # for each line of `code`, the lines of the spec that it covers
    entry: str  # the entry function's name in this language

    @property
    def text(self) -> str:
        return self.code + self.helpers


def emit(program: ir.Program, syntax: Syntax) -> Emitted:
    writer = _Writer(program, syntax)
    code = "".join(f"{line}\n" for line in writer.lines)
    return Emitted(code, syntax.helpers, tuple(writer.spec_lines), writer.names[program.entry_name])


class _Writer:
    def __init__(self, program: ir.Program, syntax: Syntax) -> None:
        self._syntax = syntax
        self.names = Names(program, syntax)
        self._expressions = Expressions(syntax, self.names, program.width)
        self._depth = 0
        self.lines: list[str] = []
        self.spec_lines: list[tuple[int, ...]] = []
        for line in syntax.header.splitlines():
            self._line(line, ())
        for function in program.functions:
            for _ in range(syntax.between_functions if self.lines else 0):
                self._line("", ())
            self._function(function)

    def _line(self, text: str, covered: Iterable[int]) -> None:
        self.lines.append(self._syntax.indent * self._depth + text)
        self.spec_lines.append(tuple(covered))

    def _function(self, function: ir.Function) -> None:
        syntax, assigned = self._syntax, ir.assigned_names(function)
        arrays = [p for p in function.parameters if p.type is Type.ARRAY]
        self._expressions.lent_parameters = {p.name for p in arrays} - assigned
        parameters = ", ".join(
            syntax.parameter.format(
                mutable=syntax.mutable_parameter if p.name in assigned and p.type is not Type.ARRAY else "",
                name=self.names[p.name],
                type=syntax.lent_type if p.type is Type.ARRAY else syntax.types[p.type],
            )
            for p in function.parameters
        )
        result = syntax.types[function.result]
        heading = syntax.function.format(name=self.names[function.name], parameters=parameters, type=result)
        self._line(heading, _heading_lines(function, function.body))
        copies = [
            (syntax.own_parameter.format(self.names[p.name]), p.at.line) for p in arrays if p.name in assigned
        ]
        self._block(function.body, copies, ends_function=True)
        last = function.body.statements[-1]
        if isinstance(last, ir.If | ir.For | ir.While) and not _ends_in_return(function.body):
            self.lines[-1] += syntax.not_the_result
        self._end(function.body)

    def _block(
        self, block: ir.Block, opening: Iterable[tuple[str, int]] = (), ends_function: bool = False
    ) -> None:
        self._depth += 1
        first_line = len(self.lines)
        last_assigned = {name: n for n, s in enumerate(block.statements) for name in ir.assigned_names(s)}
        for text, spec_line in opening:
            self._line(text, [spec_line])
        for index, statement in enumerate(block.statements):
            if isinstance(statement, ir.Let):
                # An earlier, inner block may have had a variable of the same name.
                self._let(statement, changes=last_assigned.get(statement.name, index) > index)
            elif isinstance(statement, ir.Return) and ends_function and statement is block.statements[-1]:
                self._line(
                    self._syntax.last_return.format(self._expressions.returned(statement.value)),
                    _lines(statement),
                )
            else:
                self._statement(statement)
        if self._syntax.empty_block and len(self.lines) == first_line:
            self._line(self._syntax.empty_block, [block.end_line])
        self._depth -= 1

    def _end(self, block: ir.Block) -> None:
        if self._syntax.end:
            self._line(self._syntax.end, [block.end_line])

    def _let(self, node: ir.Let, changes: bool) -> None:
        syntax = self._syntax
        template = syntax.let_literal if holds_only_literals(node.value) else syntax.let
        text = template.format(
            mutable=syntax.mutability[changes],
            name=self.names[node.name],
            type=syntax.types[node.value.type],
            value=self._expressions.owned(node.value),
        )
        self._line(text, _lines(node))

    def _statement(self, node: ir.Statement) -> None:
        match node:
            case ir.If():
                return self._if(node)
            case ir.For():
                return self._for(node)
            case ir.While():
                return self._while(node)
            case ir.Assign():
                text = f"{self.names[node.name]} = {self._expressions.owned(node.value)}"
            case ir.Store():
                text = self._expressions.store(node)
            case ir.Return():
                text = f"return {self._expressions.returned(node.value)}"
            case _:
                text = "break" if isinstance(node, ir.Break) else "continue"
        return self._line(self._syntax.statement.format(text), _lines(node))

    def _if(self, node: ir.If) -> None:
        for number, branch in enumerate(node.branches):
            template = self._syntax.else_if if number else self._syntax.if_
            self._line(
                template.format(self._expressions.text(branch.condition)), _heading_lines(branch, branch.body)
            )
            self._block(branch.body)
        if node.otherwise:
            self._line(self._syntax.else_, [node.otherwise.at.line])
            self._block(node.otherwise)
        self._end(node.otherwise or node.branches[-1].body)

    def _for(self, node: ir.For) -> None:
        start, end = self._expressions.range_ends(node.start, node.end)
        template = self._syntax.for_from_zero if start == "0" else self._syntax.for_
        self._line(
            template.format(name=self.names[node.name], start=start, end=end), _heading_lines(node, node.body)
        )
        self._block(node.body)
        self._end(node.body)

    def _while(self, node: ir.While) -> None:
        syntax, guard, brace_line = self._syntax, self.names.fresh("guard"), node.body.at.line
        self._line(
            syntax.loop_guard.format(name=guard, bound=syntax.integer.format(node.bound)), [brace_line]
        )
        self._line(
            syntax.while_.format(self._expressions.text(node.condition)), _heading_lines(node, node.body)
        )
        self._block(node.body, [(syntax.statement.format(f"{guard}.tick()"), brace_line)])
        self._end(node.body)


def _ends_in_return(block: ir.Block | None) -> bool:
    last = block.statements[-1] if block and block.statements else None
    if isinstance(last, ir.If):
        return all(map(_ends_in_return, (last.otherwise, *(branch.body for branch in last.branches))))
    return isinstance(last, ir.Return)


def _lines(statement: ir.Statement) -> range:
    return range(statement.at.line, max(node.at.line for node in ir.walk(statement)) + 1)


def _heading_lines(node: ir.Node, body: ir.Block) -> range:
    return range(node.at.line, body.at.line + 1)
