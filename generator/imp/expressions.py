"""The type checker's half for expressions and the names in view.

It goes on after an error. An expression that is wrong becomes `_Unknown`, which fits everywhere, so one
mistake gives one message.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from lark import Token

from emitters import ir
from emitters.ir import Type
from generator.imp import library
from generator.imp.diagnostics import suggestion
from generator.imp.fitting import Signature, alike, all_fitted, check_type, fitted, optional, present
from generator.imp.literals import Literals, parts
from generator.imp.parser import ParseTree, position

_CONVERSIONS = {
    (Type.INT, Type.BOOL): "nothing converts by itself: compare it, as in `x != 0`",
    (Type.BOOL, Type.INT): "nothing converts by itself: write `b ? 1 : 0`; `&&` and `||` join bools",
    (Type.ARRAY, Type.INT): "take an element with `xs[i]` or the length with `len(xs)`",
    (Type.ARRAY, Type.BOOL): "compare its length, as in `len(xs) > 0`",
    (Type.INT, Type.ARRAY): "put it in brackets to make an array: `[x]`",
    (Type.INT, Type.STR): "write text in double quotes, or convert with `str(n)` or `chr(code)`",
    (Type.STR, Type.INT): "convert it with `parse(s)` or `ord(s)`",
}
_NEED_ORDER = ("min", "max", "sort")


@dataclass(frozen=True)
class _Unknown(ir.Expression):
    pass


@dataclass(frozen=True)
class Binding:
    type: Type | None  # None after an error in its `let`
    line: int
    assignable: bool = True


def type_of(expression: ir.Expression) -> Type | None:
    return None if isinstance(expression, _Unknown) else expression.type


@dataclass
class ExpressionChecker:
    literals: Literals
    signatures: Mapping[str, Signature]
    type_variables: Mapping[str, Type] = field(default_factory=dict)  # only the library has any
    _in_view: dict[str, Binding] = field(default_factory=dict)

    def _error(self, part: ParseTree | Token, problem: str, fix: str) -> _Unknown:
        self.literals.diagnostics.add(position(part), problem, fix)
        return _Unknown(position(part), Type.INT)

    def _look_up(self, name: Token) -> Binding:
        if name in self._in_view:
            return self._in_view[name]
        if name in self.signatures or name in ir.BUILTINS:
            self._error(name, f"`{name}` is a function, not a variable", f"call it: `{name}(...)`")
        else:
            known = ["true", "false", "none", "MIN", "MAX", *reversed(self._in_view)]
            fix = suggestion(
                name, known, f"declare it first, in this block or one around it: `let {name} = ...;`"
            )
            self._error(name, f"unknown variable `{name}`", fix)
        return Binding(None, 0)

    def _expect(self, tree: ParseTree, wanted: Type | None, user: str) -> ir.Expression:
        return self._fit(self._expression(tree, wanted), wanted, user)

    def _fit(self, node: ir.Expression, wanted: Type | None, user: str) -> ir.Expression:
        if wanted is None or type_of(node) is None:
            return node
        if done := fitted(node, wanted):
            return done
        fix = _CONVERSIONS.get((node.type, wanted), f"give it a value of type `{wanted.value}`")
        problem = f"{user} needs `{wanted.value}`, and this is `{node.type.value}`"
        self.literals.diagnostics.add(node.at, problem, fix)
        return _Unknown(node.at, Type.INT)

    def _alike(self, nodes: Sequence[ir.Expression], user: str) -> Sequence[ir.Expression]:
        wanted = next(filter(None, map(type_of, nodes)), None)
        return (all(map(type_of, nodes)) and alike(nodes)) or [
            self._fit(node, wanted, user) for node in nodes
        ]

    def _sequence(self, node: ir.Expression, user: str) -> ir.Expression:
        return present(node) if node.type.present.is_sequence else self._fit(node, Type.ARRAY, user)

    def _expression(self, tree: ParseTree, hint: Type | None = None) -> ir.Expression:
        """`hint` is the type that its place needs. It matters only to literals whose parts could not settle it."""
        node = self._unchecked(tree, hint)
        if node.type.parts:
            check_type(node.type, node.at, self.literals.diagnostics)
        return node

    def _unchecked(self, tree: ParseTree, hint: Type | None) -> ir.Expression:
        match tree.data, parts(tree):
            case "integer", [token]:
                return self.literals.integer(token)
            case "boolean", [token]:
                return ir.Boolean(position(token), Type.BOOL, token == "true")
            case "text", [token]:
                return ir.Text(position(token), Type.STR, self.literals.text(token))
            case "variable", ["none" as name] if name not in self._in_view and name not in self.signatures:
                return ir.Absent(position(name), optional(Type.INT))
            case "variable", [name]:
                kind, at = self._look_up(name).type, position(name)
                return ir.Variable(at, kind, str(name)) if kind else _Unknown(at, Type.INT)
            case "array", [bracket, *trees]:
                self.literals.check_length(len(trees), tree)
                wanted = hint.present.element if hint and hint.present.kind == "array" else None
                elements = self._alike([self._expect(t, wanted, "an element") for t in trees], "an element")
                kind = Type("array", elements[0].type if elements else wanted or Type.INT)
                return _if_known(ir.Array(position(bracket), kind, tuple(elements)), elements)
            case "tuple", [bracket, *trees]:
                hints = dict(enumerate(hint.present.parts)) if hint else {}
                elements = tuple(self._expression(t, hints.get(n)) for n, t in enumerate(trees))
                kind = Type("tuple", *(element.type for element in elements))
                return _if_known(ir.Tuple(position(bracket), kind, elements), elements)
            case "conditional", [condition_tree, mark, *trees]:
                condition = self._expect(condition_tree, Type.BOOL, "`?`")
                sides = self._alike([self._expect(t, hint, "this side") for t in trees], "this side")
                return _if_known(ir.Conditional(position(mark), sides[0].type, condition, *sides), sides)
            case "unary", [operator, operand_tree]:
                kind = Type.INT if operator == "-" else Type.BOOL
                operand = self._expect(operand_tree, kind, f"`{operator}`")
                return ir.Unary(position(operator), kind, str(operator), operand)
            case "binary", [left, operator, right]:
                return self._binary(self._expression(left), operator, self._expression(right))
            case "call", [name, *arguments]:
                return self._call(name, arguments)
            case "index", [whole, bracket, index]:
                return self._index(self._expression(whole), bracket, index)
            case "slice", [array_tree, bracket, *bounds]:
                array = self._sequence(self._expression(array_tree), "slicing")
                start, end = (t and self._expect(t, Type.INT, "a slice's bound") for t in bounds)
                return _if_known(ir.Slice(position(bracket), array.type, array, start, end), [array])
        raise AssertionError(tree)

    def _index(self, whole: ir.Expression, bracket: Token, index_tree: ParseTree) -> ir.Expression:
        index, at, fields = (
            self._expect(index_tree, Type.INT, "an index"),
            position(bracket),
            whole.type.present.parts,
        )
        if whole.type.present.kind != "tuple":
            whole = self._sequence(whole, "indexing")
            return ir.Index(at, whole.type.element, whole, index) if type_of(whole) else whole
        if isinstance(index, ir.Integer) and 0 <= index.value < len(fields):
            return ir.Field(at, fields[index.value], present(whole), index.value)
        return self._error(
            index_tree, "no such field of this tuple", f"write a number from 0 to {len(fields) - 1}"
        )

    def _binary(self, left: ir.Expression, operator: Token, right: ir.Expression) -> ir.Expression:
        kind, user = left.type.present, f"`{operator}`"
        if operator == "in":
            right = self._sequence(right, user)
            left = self._fit(left, type_of(right) and right.type.element, user)
        elif operator in ("==", "!="):
            left, right = self._alike([left, right], f"this {user}")
        elif (operator == "+" and kind.is_sequence) or (
            operator in ir.COMPARISONS and kind.kind in ("str", "tuple") and kind.is_ordered
        ):
            left, right = self._alike([present(left), present(right)], f"this {user}")
        else:
            wanted = Type.BOOL if operator in ("&&", "||") else Type.INT
            left, right = (self._fit(side, wanted, user) for side in (left, right))
        result = Type.BOOL if operator in ("in", *ir.COMPARISONS) else left.type
        # Perhaps the operator is the mistake, so after an error its result says nothing.
        return _if_known(ir.Binary(position(operator), result, str(operator), left, right), [left, right])

    def _call(self, name: Token, trees: Sequence[ParseTree]) -> ir.Expression:
        if (found := self.signatures.get(name)) and len(found[0]) == len(trees):
            arguments = (self._expect(t, kind, f"`{name}`") for t, kind in zip(trees, found[0], strict=True))
            return ir.Call(position(name), found[1], str(name), tuple(arguments))
        given = [self._expression(tree) for tree in trees]
        if not found and name in library.CORE and (call := _matched(name, library.CORE[name], given)):
            return call
        is_open = self.type_variables or not name.startswith("_")
        if choices := [library.Overload(*found)] if found else library.overloads(name) if is_open else None:
            calls = (_matched(name, choice, given) for choice in choices)
            return next(filter(None, calls), None) or self._mismatch(name, choices, given)
        if name in self._in_view:
            return self._error(name, f"`{name}` is a variable, not a function", "index an array with `xs[i]`")
        names = library.public_names()
        fix = suggestion(name, [*self.signatures, *names], "the built-ins are " + ", ".join(names))
        return self._error(name, f"unknown function `{name}`", fix)

    def _mismatch(
        self, name: Token, choices: Sequence[library.Overload], given: Sequence[ir.Expression]
    ) -> _Unknown:
        if not all(map(type_of, given)):
            return _Unknown(position(name), Type.INT)
        fix = "call it as " + " or ".join(f"`{name}({str(list(c.parameters))[1:-1]})`" for c in choices)
        if all(len(choice.parameters) != len(given) for choice in choices):
            return self._error(
                name,
                f"`{name}` takes {len(choices[0].parameters)} argument(s), and is given {len(given)}",
                fix,
            )
        fix += "; an optional has no order" if name in _NEED_ORDER else ""
        return self._error(name, f"`{name}` cannot take `{str([node.type for node in given])[1:-1]}`", fix)


def _matched(name: Token, overload: library.Overload, given: Sequence[ir.Expression]) -> ir.Builtin | None:
    for filling in library.fillings(overload.parameters, [node.type for node in given]) or [Type.INT]:
        arguments = all_fitted(given, [library.filled(pattern, filling) for pattern in overload.parameters])
        if (
            arguments is not None
            and all(map(type_of, given))
            and (filling.is_ordered or name not in _NEED_ORDER)
        ):
            return ir.Builtin(position(name), library.filled(overload.result, filling), str(name), arguments)
    return None


def _if_known(node: ir.Expression, operands: Sequence[ir.Expression]) -> ir.Expression:
    return node if all(map(type_of, operands)) else _Unknown(node.at, Type.INT)
