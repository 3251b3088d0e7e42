"""Rewrites a program into the ints, bools and arrays of ints that the engine and the prover have.

Every other value takes its flat form, and each built-in becomes a function from `library/`. Mutants are made before
this, and the interpreter and the emitter never see its result, so their agreement with the engine tests it.
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Generic

from emitters import ir
from emitters.ir import Type
from generator.imp import library
from generator.imp.checker import TypeChecker
from generator.imp.diagnostics import Diagnostics, SourceFile
from generator.imp.flat import flat_type
from generator.imp.literals import Literals, parts
from generator.imp.parser import ParseTree, parse_trusted

_OPERATORS = {"//": "_floor_div", "%%": "_floor_mod", "in": "_in"}
_NOWHERE = ir.Position(0, 0)


def lower(program: ir.Program) -> ir.Program:
    if not program.is_rich:
        return program
    lowered = [_lowered(_Same(function), program.width) for function in program.functions]
    needed = {function.name: function for *built_ins, _ in lowered for function in built_ins}
    return ir.Program(program.width, (*needed.values(), *(own for *_, own in lowered)), program.entry_name)


class _Same(Generic[ir.N]):
    """A node as a key, by its identity: equality is slow, and ignores positions."""

    def __init__(self, node: ir.N) -> None:
        self.node = node

    def __hash__(self) -> int:
        return id(self.node)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.node is self.node


@lru_cache(maxsize=1024)  # a mutant shares all but one function, and is lowered by several stages
def _lowered(key: _Same[ir.Function], width: int) -> tuple[ir.Function, ...]:
    lowering = _Lowering(width)
    function = lowering.function(key.node)
    return *lowering.needed.values(), function


@cache
def _instance(width: int, name: str, types: tuple[Type, ...]) -> tuple[ir.Function, ...]:
    """A built-in for these types, lowered, after all that it calls."""
    found = library.exact_overload(name, types)
    tree, filling = (found and found[0].tree) or _written(name, types), found[1] if found else Type.INT
    diagnostics = Diagnostics(SourceFile(name, ""))
    checked = TypeChecker(Literals(width, diagnostics), {}, {"T": filling}).function(tree)
    assert name == "_pack" or not diagnostics.lines(), (name, types)  # it may have any number of parameters
    lowering = _Lowering(width)
    function = ir.changed(lowering.function(checked), name=f"({name} {list(types)})", is_builtin=True)
    return *lowering.needed.values(), function


def _written(name: str, types: Sequence[Type]) -> ParseTree:
    """The two built-ins that take any number of types. `_pack` has all its parts before it can go over budget."""
    if name == "_pack":
        parameters = ", ".join(f"p{n}: {kind}" for n, kind in enumerate(types))
        steps = (
            f"cells = {'append' if kind.is_scalar else '_with'}(cells, p{n});" for n, kind in enumerate(types)
        )
        text = f"fn _pack({parameters}) -> [int] {{ let cells = []; {''.join(steps)} return cells; }}"
    else:
        steps = (f"if order == 0 {{ order = _order(a[{n}], b[{n}]); }}" for n in range(len(types[0].parts)))
        text = f"fn _order(a: T, b: T) -> int {{ let order = 0; {''.join(steps)} return order; }}"
    tree: ParseTree = parts(parse_trusted(text))[0]
    return tree


def integer(value: int) -> ir.Integer:
    return ir.Integer(_NOWHERE, Type.INT, value, ir.Notation.DECIMAL)


def _array(*cells: ir.Expression) -> ir.Array:
    return ir.Array(_NOWHERE, Type.ARRAY, cells)


def _cell(scalar: ir.Expression) -> ir.Expression:
    if scalar.type is not Type.BOOL:
        return scalar
    return ir.Conditional(_NOWHERE, Type.INT, scalar, integer(1), integer(0))


def _read(cells: ir.Expression, index: ir.Expression, kind: Type) -> ir.Expression:
    cell = ir.Index(_NOWHERE, Type.INT, cells, index)
    return ir.Binary(_NOWHERE, kind, "!=", cell, integer(0)) if kind is Type.BOOL else cell


def _is_flat(sequence: Type) -> bool:
    """Whether each of its elements is one cell."""
    return sequence is Type.STR or sequence.element.is_scalar


class _Lowering:
    def __init__(self, width: int) -> None:
        self._width = width
        self.needed: dict[str, ir.Function] = {}
        self._done: dict[
            _Same[ir.Expression], ir.Expression
        ] = {}  # a schema's expressions share most of their parts

    def function(self, node: ir.Function) -> ir.Function:
        return ir.changed(ir.with_children(node, self._node), result=flat_type(node.result))

    def _node(self, node: ir.Node) -> ir.Node:
        match node:
            case ir.Block():
                simple = (part for statement in node.statements for part in _simplified(statement))
                return ir.changed(node, statements=tuple(map(self._statement, simple)))
            case ir.Expression():
                return self._expression(node)
            case ir.Parameter():
                return ir.changed(node, type=flat_type(node.type))
        return ir.with_children(node, self._node)

    def _statement(self, node: ir.Statement) -> ir.Statement:
        if not isinstance(node, ir.Store):
            return ir.with_children(node, self._node)
        index, value = self._expression(node.index), self._expression(node.value)
        if value.type.is_scalar:
            return ir.changed(node, index=index, value=_cell(value))
        cells = ir.Variable(node.at, Type.ARRAY, node.name)
        return ir.Assign(node.at, node.name, self._call("_replaced", cells, index, value))

    def _call(self, name: str, *arguments: ir.Expression, types: Sequence[Type] = ()) -> ir.Call:
        """Calls the library with lowered arguments. `types` are theirs before lowering, if that matters."""
        functions = _instance(self._width, name, tuple(types or (argument.type for argument in arguments)))
        self.needed |= {function.name: function for function in functions}
        return ir.Call(_NOWHERE, functions[-1].result, functions[-1].name, arguments)

    def _packed(self, *values: ir.Expression) -> ir.Expression:
        cells = list(map(_cell, values))
        return _array(*cells) if all(cell.type is Type.INT for cell in cells) else self._call("_pack", *cells)

    def _field(self, cells: ir.Expression, before: Sequence[Type], kind: Type) -> ir.Expression:
        for skipped in before:
            cells = (
                ir.Slice(_NOWHERE, Type.ARRAY, cells, integer(1), None)
                if skipped.is_scalar
                else self._call("_rest", cells)
            )
        return _read(cells, integer(0), kind) if kind.is_scalar else self._call("_part", cells, integer(0))

    def _expression(self, node: ir.Expression) -> ir.Expression:
        if (key := _Same(node)) not in self._done:
            self._done[key] = self._lowered(node)
        return self._done[key]

    def _lowered(self, node: ir.Expression) -> ir.Expression:
        low = ir.changed(ir.with_children(node, self._node), type=flat_type(node.type))
        operands = [child for child in low.children if isinstance(child, ir.Expression)]
        match node:
            case ir.Text():
                return _array(*map(integer, node.value.encode()))
            case ir.Absent() | ir.Wrap() | ir.Array() | ir.Tuple():
                return self._packed(*operands)
            case ir.Unwrap():
                return self._field(self._call("_present", *operands), (), node.type)
            case ir.Field():
                return self._field(operands[0], node.whole.type.parts[: node.number], node.type)
            case ir.Index() if node.array.type is Type.STR:
                return _array(ir.changed(low, type=Type.INT))
            case ir.Index():
                return (
                    _read(operands[0], operands[1], node.type)
                    if node.type.is_scalar
                    else self._call("_element", *operands)
                )
            case ir.Slice() if isinstance(low, ir.Slice) and not _is_flat(node.type):
                end = low.end or integer(ir.int_range(self._width)[1])
                return self._call("_slice", low.array, low.start or integer(0), end)
            case ir.Binary(left=left, right=right):
                if node.type.is_sequence or node.operator in _OPERATORS:
                    return self._builtin(
                        _OPERATORS.get(node.operator, "concat"), [left.type, right.type], operands
                    )
                if node.operator in ("<", "<=", ">", ">=") and left.type is not Type.INT:
                    order = self._call("_order", *operands, types=[left.type, right.type])
                    return ir.changed(node, left=order, right=integer(0))
            case ir.Builtin():
                return self._builtin(node.name, [argument.type for argument in node.arguments], operands)
        return low

    def _builtin(self, name: str, types: Sequence[Type], operands: Sequence[ir.Expression]) -> ir.Expression:
        match name, types:
            case "_codes" | "_text", _:
                return operands[0]
            case "_width", _:
                return integer(self._width)
            case "_none", _:
                return ir.Stop(_NOWHERE, Type.ARRAY, "none")
            case "len", [sequence] if not _is_flat(sequence):
                return self._call("_count", *operands)
            case "append", [_, element] if not element.is_scalar:
                return self._call("_with", *operands)
            case "repeat", [element, _] if not element.is_scalar:
                return self._call("_repeated", *operands)
            case ("len" | "abs", _) | ("min" | "max", [Type.INT, Type.INT]):
                return ir.Builtin(_NOWHERE, Type.INT, name, tuple(operands))
            case "append" | "concat" | "repeat", _:
                return ir.Builtin(_NOWHERE, Type.ARRAY, name, tuple(map(_cell, operands)))
        return self._call(name, *operands, types=types)


def _simplified(node: ir.Statement) -> Iterator[ir.Statement]:
    """Writes out `for x in xs` and the assignment of a tuple. No spec can use the names that they need."""

    def kept(role: object, value: ir.Expression) -> tuple[ir.Let, ir.Variable]:
        name = f"({role} {node.at})"
        return ir.Let(node.at, name, value), ir.Variable(node.at, value.type, name)

    match node:
        case ir.Each(at=at, targets=targets):
            let, items = kept("items", node.items)
            place = ir.Variable(at, Type.INT, f"(place {at})")
            element = ir.Index(at, items.type.element, items, place)
            first = (
                ir.Unpack(at, element, targets, True) if targets[1:] else ir.Let(at, targets[0].name, element)
            )
            body = ir.changed(node.body, statements=(first, *node.body.statements))
            yield from (
                let,
                ir.For(at, place.name, integer(0), ir.Builtin(at, Type.INT, "len", (items,)), body),
            )
        case ir.Unpack(value=value):
            fields: Sequence[ir.Expression]
            if isinstance(value, ir.Tuple) and all(
                kind.is_scalar for kind in value.type.parts
            ):  # it needs no array
                lets, fields = zip(
                    *(kept(n, element) for n, element in enumerate(value.elements)), strict=True
                )
                yield from lets
            else:
                let, whole = kept("tuple", value)
                fields = [ir.Field(node.at, kind, whole, n) for n, kind in enumerate(value.type.parts)]
                yield let
            for target, field in zip(node.targets, fields, strict=True):
                if target.index:
                    yield ir.Store(target.at, target.name, target.index, field)
                else:
                    yield (ir.Let if node.declares else ir.Assign)(target.at, target.name, field)
        case _:
            yield node
