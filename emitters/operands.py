"""Fits an operand to its place in a template: lent, copied, or converted to the type of a length."""

from emitters import ir
from emitters.ir import Type
from emitters.literals import Literals, looks_like_another
from emitters.sharing import changed_in_place, holds, owns_memory, sole_holders, sources
from emitters.syntax import Hold, Syntax
from emitters.templates import Code, Templates


class Operands:
    def __init__(self, syntax: Syntax, templates: Templates, literals: Literals, program: ir.Program) -> None:
        self._syntax, self._templates, self._literals, self._program = syntax, templates, literals, program
        self.lent_names: set[str] = set()  # the parameters that the current function does not own
        self.changed: set[str] = set()  # its variables whose arrays must be their own
        self._holders: set[str] = set()
        self.last_used: set[str] = set()  # those that the current statement may give away

    def enter(self, function: ir.Function) -> list[ir.Parameter]:
        """Starts on a function. Returns the parameters that it must first copy."""
        syntax, assigned = self._syntax, ir.assigned_names(function)
        self.changed = changed_in_place(function) if syntax.is_rich and not syntax.moves else assigned
        self._holders = sole_holders(function) if syntax.is_rich else set()
        sequences = [p for p in function.parameters if p.type.is_sequence]
        self.lent_names = {p.name for p in sequences} - self.changed
        return [p for p in sequences if p.name in self.changed]

    def copied(self, kind: Type, code: Code) -> Code:
        template = self._syntax.copy if kind.kind == "array" else self._syntax.other_copies[kind.kind]
        return self._templates.fill(template, code)

    def owned(self, node: ir.Expression, code: Code, into: str = "") -> Code:
        """As a value that is kept: in the variable `into`, or in another value."""
        name = node.name if isinstance(node, ir.Variable) else ""
        if not self._syntax.is_rich:
            is_shared = bool(name) and node.type is Type.ARRAY
        elif self._syntax.moves:
            is_moved = name in self.last_used and code.hold is Hold.PLACE
            is_shared = owns_memory(node.type) and code.hold is not Hold.OWNED and not is_moved
        elif node.type.kind != "array" or name in self.last_used & self._holders:
            is_shared = False
        else:
            others = sources(node, self._program) - {into}
            is_shared = bool(others if into in self.changed else others & self.changed)
            if is_shared and self._syntax.cast and looks_like_another(node):
                code = self._literals.cast(node, code)  # the copy would hide the type of its place from it
        return self.copied(node.type, code) if is_shared else code

    def returned(self, node: ir.Expression, code: Code) -> Code:
        if self._syntax.is_rich:
            return self.owned(node, code) if self._syntax.moves else code
        return self.owned(node, code) if code.hold is Hold.LENT else code

    def argument(self, call: ir.Call, node: ir.Expression, code: Code) -> Code:
        if self._syntax.moves:
            return self.lent(node, code) if node.type.is_sequence else self.owned(node, code)
        return self.owned(node, code) if holds(call.type, node.type) else self.lent(node, code)

    def iterated(self, loop: ir.Each, code: Code, read: set[str]) -> Code:
        """A loop goes over the items as they were when it began. `read` are the variables that they come from."""
        if self._syntax.moves:
            is_shared = code.hold is not Hold.OWNED and bool(read & ir.assigned_names(loop.body))
        else:
            is_shared = bool(sources(loop.items, self._program) & changed_in_place(loop.body))
        return self.copied(loop.items.type, code) if is_shared else code

    def lent(self, node: ir.Expression, code: Code) -> Code:
        if not node.type.is_sequence or code.hold is Hold.LENT or self._syntax.lent == "{0}":
            return code
        if (elements := self.elements(node, code)) is not None:
            return self._templates.atom(self._syntax.lent_array.format(elements))
        return self._templates.fill(self._syntax.lent, code)

    def elements(self, node: ir.Expression, code: Code) -> str | None:
        """What is inside the brackets, if this is written as an array literal."""
        opening, closing = self._syntax.array.split("{0}")
        is_literal = isinstance(node, ir.Array) and code.text.startswith(opening)
        return code.text.removeprefix(opening).removesuffix(closing) if is_literal else None

    def in_mode(self, mode: str, node: ir.Expression, code: Code) -> Code:
        match mode:
            case "own":
                return self.owned(node, code)
            case "whole":
                return self.copied(node.type, code) if code.hold in (Hold.VIEW, Hold.LENT) else code
            case "size" if code.size and self._syntax.size != "{0}":
                return code._replace(text=code.size, level=self._templates.tightest)
            case "size":
                return self._templates.fill(self._syntax.size, code)
        return self._templates.fill(self._syntax.modes[mode].get(code.hold, "{0}"), code)
