"""Writes literals, and knows which of them do not show their type."""

from emitters import ir
from emitters.guards import is_primitive
from emitters.intervals import Interval
from emitters.ir import Type
from emitters.syntax import Hold, Syntax
from emitters.templates import Code, Templates

_GROUP_DIGITS_FROM = 100_000
_ESCAPES = {code: f"\\x{code:02x}" for code in (*range(32), 127)} | str.maketrans(
    {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
)


def holds_only_literals(*nodes: ir.Expression) -> bool:
    return not any(isinstance(n, ir.Variable | ir.Call) for node in nodes for n in ir.walk(node))


class Literals:
    def __init__(self, syntax: Syntax, templates: Templates, width: int) -> None:
        self._syntax, self._templates, self._width = syntax, templates, width
        self._low = ir.int_range(width)[0]
        self._typed: dict[int, ir.Node] = {}  # by id, the literals that are to be written with their type

    def integer(self, node: ir.Integer, value: int) -> Code:
        syntax, notation, level = self._syntax, node.notation, self._templates.tightest
        is_limit = value == self._low and notation is not ir.Notation.HEX and not syntax.is_rich
        if notation is ir.Notation.LIMIT or is_limit:
            return Code(syntax.limits[value > 0], level, Interval(value, value))
        if notation is ir.Notation.CHARACTER and 32 <= value < 127:
            template, character = syntax.character, chr(value)
            escape = "\\" if character == "\\" or f"{character}{{0}}{character}" in template else ""
            text = template.format(escape + character)
            return Code(text, self._templates.level_of(template), Interval(value, value))
        if notation is ir.Notation.HEX and (value >= 0 or not syntax.is_rich):
            value %= 1 << self._width  # a pattern with its top bit set is then wrapped like any large value
            digits = f"0x{value:X}"
        else:
            digits = f"{value:_}" if abs(value) >= _GROUP_DIGITS_FROM else str(value)
        text = syntax.integer.format(digits)
        if self.is_typed(node):
            text = syntax.typed_literal.format(text)
        level = self._templates.levels["-{0}"] if text.startswith("-") else level
        return Code(text, level, Interval(value, value), size=digits if value >= 0 else None)

    def text(self, node: ir.Text) -> Code:
        return self._templates.atom(f'"{node.value.translate(_ESCAPES)}"', Hold.LENT)

    def is_typed(self, node: ir.Node) -> bool:
        return id(node) in self._typed

    def type_one(self, operator: str, *operands: ir.Expression) -> None:
        if operator in self._syntax.typed_operands and holds_only_literals(*operands):
            literals = (n for node in operands for n in ir.walk(node) if isinstance(n, ir.Integer))
            self._typed = {id(literal): literal for literal in [*literals][:1]}

    def untyped(self, node: ir.Expression) -> list[ir.Expression]:
        """The literals that would have to state their type, for the expression to have one wherever it stands."""
        sides: tuple[ir.Expression, ...] = ()
        match node:
            case ir.Integer() | ir.Absent() | ir.Array(elements=()):
                return [] if self.is_typed(node) else [node]
            case ir.Tuple():
                return [literal for element in node.elements for literal in self.untyped(element)]
            case ir.Unary(operand=side) | ir.Wrap(value=side) | ir.Binary(operator="<<" | ">>", left=side):
                sides = (side,)
            case ir.Binary(type=Type.INT):
                sides = (node.right, node.left)
            case ir.Conditional():
                sides = (node.otherwise, node.then)
            case ir.Array():
                sides = node.elements[::-1]
        found: list[ir.Expression] = []
        return found if all(found := self.untyped(side) for side in sides) else []

    def show_type(self, node: ir.Expression) -> bool:
        """Has the expression's literals state their type. Returns whether that changes how it is written."""
        found = self.untyped(node) if self._syntax.typed_empties else []
        self._typed.update((id(literal), literal) for literal in found)
        return bool(found)

    def cast(self, node: ir.Expression, code: Code) -> Code:
        text = self._syntax.cast.format(
            code.at_least(self._templates.levels["-{0}"]), self._syntax.type(node.type)
        )
        return code._replace(text=text, level=self._templates.tightest)

    def needs_annotation(self, node: ir.Expression) -> bool:
        if not self._syntax.is_rich:
            return holds_only_literals(node)
        return looks_like_another(node) if self._syntax.cast else bool(self.untyped(node))


def looks_like_another(node: ir.Expression) -> bool:
    """Whether its type is lost where a tuple is written as an array is, and an optional as its value."""
    match node:
        case ir.Array():
            return not node.elements or any(map(looks_like_another, node.elements))
        case ir.Conditional():
            return looks_like_another(node.then) or looks_like_another(node.otherwise)
    return isinstance(node, ir.Tuple | ir.Absent | ir.Wrap)


def may_be_known(node: ir.Expression) -> bool:
    """Whether a type checker could work out this value. It never does for a call or a comparison."""
    if node.type is Type.BOOL:
        is_comparison = isinstance(node, ir.Binary) and node.operator in ir.COMPARISONS
        return not (isinstance(node, ir.Call) or is_comparison)
    return is_primitive(node.type) and (
        node.type.kind == "optional" or isinstance(node, ir.Integer | ir.Unary | ir.Text | ir.Conditional)
    )
