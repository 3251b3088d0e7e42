"""Writes expressions from a syntax table, with only the parentheses, wraps and copies that are needed."""

import re
from collections.abc import Sequence

from emitters import ir
from emitters.guards import Guards, is_primitive, short_of_length
from emitters.hazards import Hazard, Sites
from emitters.intervals import Interval, exact_result
from emitters.ir import Type
from emitters.literals import Literals, looks_like_another, may_be_known
from emitters.names import Names
from emitters.operands import Operands
from emitters.syntax import Form, Hold, Syntax
from emitters.templates import LOOSEST, Code, Slot, slots_of, templates_for, without_angles

_WRAP_LATE = ("+", "-", "*", "prefix -")  # wrapping their operands or only their result gives the same
_GIVE_A_TYPE = ("store", "push", "extend", "==", "!=")  # to the operands after the first
_BY_ARITY = {("min", 1): "min of", ("max", 1): "max of", ("range", 3): "range by"}
_INFIX = re.compile(r"\{0(?::own)?\} (\S+) \{1\}")
Nodes = Sequence[ir.Expression]


class Expressions:
    def __init__(self, syntax: Syntax, names: Names, program: ir.Program, guarded: Sites | None) -> None:
        self._syntax, self._names, self._width = syntax, names, program.width
        self._whole = Interval(*ir.int_range(program.width))
        self.templates = templates_for(syntax.precedence, self._whole)
        self.guards = Guards(syntax, program.width, guarded)
        self.literals = Literals(syntax, self.templates, program.width)
        self.operands = Operands(syntax, self.templates, self.literals, program)
        self.deeper: dict[str, str] = {}  # the further argument of the current function's calls of itself

    def value(self, node: ir.Expression) -> Code:
        return self._wrapped(self._unwrapped(node))

    def owned(self, node: ir.Expression, into: str = "") -> Code:
        return self.operands.owned(node, self.value(node), into)

    def typed(self, node: ir.Expression, code: Code | None = None) -> Code:
        """The expression, written so that it has its type with no help from its place."""
        if self.literals.show_type(node) or code is None:
            code = self.value(node)
        return self.literals.cast(node, code) if self._syntax.cast and looks_like_another(node) else code

    def range_ends(self, start: ir.Expression, end: ir.Expression) -> tuple[Code, Code]:
        first = self.value(start)
        self.literals.type_one("..", end, start)
        if self.literals.untyped(start):
            self.literals.show_type(end)
        return first, self.value(end)

    def _wrapped(self, code: Code) -> Code:
        return code if code.values.within(self._whole) else self.templates.atom(f"wrap({code.text})")

    def _unwrapped(self, node: ir.Expression) -> Code:
        syntax, atom = self._syntax, self.templates.atom
        match node:
            case ir.Integer():
                return self.literals.integer(node, node.value)
            case ir.Unary(operator="-", operand=ir.Integer(notation=ir.Notation.DECIMAL) as literal) if (
                literal.value != self._whole.low or syntax.is_rich
            ):
                value = literal.value if literal.value == self._whole.low else -literal.value
                return self.literals.integer(literal, value)  # so a changed `-1` never reads `-0`
            case ir.Boolean():
                return atom(syntax.booleans[node.value])
            case ir.Text():
                return self.literals.text(node)
            case ir.Absent() | ir.Array() if self.literals.is_typed(node):
                return atom(syntax.typed_empties[node.type.kind].format(syntax.type(node.type.parts[0])))
            case ir.Absent():
                return atom(syntax.absent)
            case ir.Variable():
                is_lent = node.name in self.operands.lent_names
                return atom(self._names[node.name], Hold.LENT if is_lent else Hold.PLACE)
            case ir.Array() | ir.Tuple():
                texts = [self.owned(element).text for element in node.elements]
                template = syntax.array if isinstance(node, ir.Array) else syntax.tuple_
                return atom(template.format(self._listed(texts) if syntax.is_rich else ", ".join(texts)))
            case ir.Wrap():
                return self.templates.fill(syntax.present, self.owned(node.value))
            case ir.Field():
                whole = self.templates.fill(
                    syntax.field_.replace("#", str(node.number)), self.typed(node.whole)
                )
                return whole._replace(hold=Hold.PLACE)
            case ir.Conditional():
                return self._conditional(node)
            case ir.Unwrap():
                return self.operation(node, "unwrap", [node.value])
            case ir.Unary(operator="!", operand=ir.Binary(operator="in") as test) if (
                "not in" in syntax.operations
            ):
                return self.operation(test, "not in", [test.left, test.right])
            case ir.Unary():
                return self.operation(node, f"prefix {node.operator}", [node.operand])
            case ir.Binary(operator="&&") if syntax.chains_comparisons and (middle := _chained(node)):
                left, right = self.value(node.left), self.value(node.right)
                return left._replace(text=left.text + right.text.removeprefix(self._names[middle]))
            case ir.Binary() if node.operator in ir.COMPARISONS:
                return self._comparison(node)
            case ir.Binary():
                return self.operation(
                    node, "concat" if node.type.is_sequence else node.operator, [node.left, node.right]
                )
            case ir.Index():
                return self.operation(node, "index", [node.array, node.index])
            case ir.Slice(start=None, end=ir.Expression() as end) if "slice to" in syntax.operations:
                return self.operation(node, "slice to", [node.array, end])
            case ir.Slice():
                start = node.start or ir.Integer(node.at, Type.INT, 0, ir.Notation.DECIMAL)
                if node.end is None:
                    return self.operation(node, "slice from", [node.array, start])
                return self.operation(node, "slice", [node.array, start, node.end])
            case ir.Builtin(name="range", arguments=(ir.Integer(value=0), end)) if (
                "range from zero" in self._syntax.operations
            ):
                return self.operation(node, "range from zero", [end])
            case ir.Builtin():
                return self.operation(
                    node, _BY_ARITY.get((node.name, len(node.arguments)), node.name), node.arguments
                )
            case ir.Call():
                texts = [self.operands.argument(node, a, self.value(a)).text for a in node.arguments]
                texts += filter(None, [self.deeper.get(node.name)])
                return atom(f"{self._names[node.name]}({self._listed(texts)})")
        raise AssertionError(node)

    def _listed(self, texts: Sequence[str]) -> str:
        return ", ".join(without_angles(texts) if self._syntax.angle_brackets_are_ambiguous else texts)

    def _conditional(self, node: ir.Conditional) -> Code:
        template, write = self._syntax.conditional, self.owned if self._syntax.moves else self.value
        level = 0 if template.startswith("{") else LOOSEST  # a keyword and braces enclose their operands
        texts = self.value(node.condition).at_least(level), write(node.then).at_least(level)
        return Code(template.format(*texts, write(node.otherwise).text), LOOSEST, self._whole)

    def _comparison(self, node: ir.Binary) -> Code:
        syntax, sides, kind = self._syntax, [node.left, node.right], node.left.type
        is_tracked = kind.present in syntax.tracked_types and node.operator in ("==", "!=")
        special = f"{node.operator} {'none' if kind.kind == 'optional' else 'empty'}"
        if _is_nothing(node.right) and special in syntax.operations:
            return self.operation(node, special, [node.left])
        if kind is not Type.BOOL:
            self.literals.type_one(f"array {node.operator}" if kind is Type.ARRAY else node.operator, *sides)
        if kind.parts or self.literals.untyped(node.right):
            self.literals.show_type(node.left)
        if kind.kind == "array":
            self.literals.show_type(node.right)
        codes = [self.value(side) for side in sides]
        if (
            syntax.size != "{0}"
            and all(c.size for c in codes)
            and any(isinstance(s, ir.Builtin) for s in sides)
        ):
            codes = [self.operands.in_mode("size", *pair) for pair in zip(sides, codes, strict=True)]
        elif not syntax.is_rich and _is_nothing(node.left):
            codes[0] = self.templates.atom(syntax.lone_empty_array)
        elif is_tracked and all(map(may_be_known, sides)):
            codes[0] = self.literals.cast(node.left, codes[0])
        form = self.guards.form(node, node.operator, sides, [code.values for code in codes])
        return self._filled(node, node.operator, form, sides, codes)

    def operation(self, site: ir.Node, operation: str, nodes: Nodes) -> Code:
        """`site` is the node whose hazards count."""
        may_overflow = self.guards.has(site, Hazard.OVERFLOW)
        wraps_late = operation in _WRAP_LATE and may_overflow
        codes = [self._unwrapped(node) if wraps_late else self.value(node) for node in nodes]
        if may_overflow and not self._is_exact(
            exact_result(operation, [c.values for c in codes], self._width)
        ):
            if operation == "*" and self._syntax.wrapping_multiply:
                return self.templates.fill(self._syntax.wrapping_multiply, *codes)
            codes = [self._wrapped(code) for code in codes]
        values = exact_result(operation, [code.values for code in codes], self._width)
        values = values if may_overflow else values.clamped(self._whole)
        form = self.guards.form(site, operation, nodes, [code.values for code in codes])
        code = self._filled(site, operation, form, nodes, codes)
        if operation == "len" and self._syntax.length:
            code = code._replace(
                size=self.templates.fill(self._syntax.length, self.typed(nodes[0], codes[0])).text
            )
        return code._replace(values=values) if form.exact or values.within(self._whole) else code

    def _is_exact(self, values: Interval) -> bool:
        return self._syntax.exact_bits is None or values.magnitude < 1 << self._syntax.exact_bits

    def _filled(self, site: ir.Node, operation: str, form: Form, nodes: Nodes, codes: list[Code]) -> Code:
        template, spread, first = form.template, self._syntax.spread, codes[0].text
        if isinstance(site, ir.Expression) and "{type}" in template:
            template = template.replace("{type}", self._syntax.type(site.type))
        for slot in slots_of(template):
            node, code = nodes[slot.number], codes[slot.number]
            is_spread = bool(spread) and slot.before.endswith(spread)
            if self._syntax.is_rich and _needs_its_type(operation, slot, node, code, is_spread):
                code = self.typed(node, code)
            if slot.mode == "size":
                code = self._size(site, nodes[0], node, code)
            elif slot.mode:
                code = self.operands.in_mode(slot.mode, node, code)
            elif not slot.is_receiver and operation not in ir.COMPARISONS:
                code = self.operands.lent(node, code)
            if is_spread and (inside := self.operands.elements(node, code)):
                template = template.replace(f"{spread}{{{slot.number}}}", f"{{{slot.number}}}")
                code = self.templates.atom(inside)
            codes[slot.number] = code
        if self._syntax.angle_brackets_are_ambiguous and nodes[0].type is Type.BOOL and "}, {" in template:
            codes[0] = self.templates.atom(without_angles([code.text for code in codes])[0])
        infix = _INFIX.fullmatch(template)
        sides = (first, infix[1], codes[1].text) if infix else None
        return self.templates.fill(template, *codes)._replace(hold=form.gives, size=None, sides=sides)

    def _size(self, site: ir.Node, whole: ir.Expression, node: ir.Expression, code: Code) -> Code:
        if back := self.guards.from_end(whole, node):
            return self.templates.atom(f"-{back}")
        short = short_of_length(node) if self._syntax.length else None
        # It must not underflow, even on a run where a slice's end traps before any hazard is met.
        later = site.end if isinstance(site, ir.Slice) and node is site.start else None
        is_reached = later is None or self.guards.cannot_trap(later)
        if (
            short
            and is_reached
            and not isinstance(site, ir.Builtin)
            and not self.guards.has(site, Hazard.NEGATIVE)
        ):
            return self.templates.fill(f"{self._syntax.length} - {short[1]}", self.value(short[0]))
        return self.operands.in_mode("size", node, code)


def _needs_its_type(operation: str, slot: Slot, node: ir.Expression, code: Code, is_spread: bool) -> bool:
    if slot.is_receiver or slot.after.startswith(" as "):
        return True
    if slot.mode == "size" or (operation in ("<<", ">>") and slot.number):
        return code.size is None or code.values.high > 127
    if operation in ir.COMPARISONS or (operation in _GIVE_A_TYPE and slot.number):
        # A spread passes no type on to the tuples in it, but a literal is not spread.
        has_tuples = is_spread and any(isinstance(part, ir.Tuple) for part in ir.walk(node))
        return has_tuples and not isinstance(node, ir.Array)
    return (
        not is_primitive(node.type)
        or node.type.kind == "optional"
        or (operation == "repeat" and not slot.number)
    )


def _chained(both: ir.Binary) -> str | None:
    """The `b` of `a < b && b <= c`."""
    left = both.left.right if isinstance(both.left, ir.Binary) and both.left.operator == "&&" else both.left
    match left, both.right:
        case ir.Binary(operator=one, right=ir.Variable(name=name)), ir.Binary(
            operator=other, left=ir.Variable(name=same)
        ):
            rises, falls = ({one, other} <= way for way in ({"<", "<="}, {">", ">="}))
            return name if name == same and (rises or falls) else None
    return None


def _is_nothing(node: ir.Expression) -> bool:
    return isinstance(node, ir.Absent) or (isinstance(node, ir.Array) and not node.elements)
