"""The typed IR: a checked IMP program as frozen trees, with a source position on every node."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import NamedTuple, TypeVar

from emitters.types import Type as Type


class Position(NamedTuple):
    line: int
    column: int


COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
BUILTINS = (
    "min",
    "max",
    "abs",
    "len",
    "append",
    "concat",
    "repeat",
)  # reserved; the others give way to a spec's names
LONGEST_ARRAY = 1024


def int_range(width: int) -> tuple[int, int]:
    """The least and the greatest int of this width."""
    return -(1 << (width - 1)), (1 << (width - 1)) - 1


@dataclass(frozen=True)
class Node:
    at: Position = field(compare=False)  # an operator's own place, not its left operand's

    @cached_property  # mutants share most of their nodes, and are walked often
    def children(self) -> tuple[Node, ...]:
        found: list[Node] = []
        for name in field_names(self):
            value = getattr(self, name)
            found += value if isinstance(value, tuple) else [value] if isinstance(value, Node) else ()
        return tuple(found)

    @cached_property
    def below(self) -> list[Node]:
        found, pending = [], [*self.children[::-1]]
        while pending:
            found.append(node := pending.pop())
            pending += node.children[::-1]
        return found

    @cached_property
    def assigned(self) -> frozenset[str]:
        """The variables that are assigned, whole or by element, here or below."""
        if isinstance(self, Expression):
            return frozenset()
        own = [self.name] if isinstance(self, Assign | Store) else []
        if isinstance(self, Unpack) and not self.declares:
            own = [target.name for target in self.targets]
        return frozenset(own).union(*(child.assigned for child in self.children))

    @cached_property
    def read(self) -> frozenset[str]:
        """The variables that are read, here or below."""
        own = [self.name] if isinstance(self, Variable) else []
        return frozenset(own).union(*(child.read for child in self.children))


@dataclass(frozen=True)
class Expression(Node):
    type: Type


class Notation(Enum):
    DECIMAL = "decimal"
    HEX = "hex"
    CHARACTER = "character"
    LIMIT = "limit"  # MIN or MAX


@dataclass(frozen=True)
class Integer(Expression):
    value: int  # signed, within the width
    notation: Notation


@dataclass(frozen=True)
class Boolean(Expression):
    value: bool


@dataclass(frozen=True)
class Text(Expression):
    value: str


@dataclass(frozen=True)
class Absent(Expression):
    """`none`."""


@dataclass(frozen=True)
class Wrap(Expression):
    """A value as an optional. Like `Unwrap`, it is not written: the checker puts it in."""

    value: Expression


@dataclass(frozen=True)
class Unwrap(Expression):
    """An optional's value. It traps if there is none."""

    value: Expression


@dataclass(frozen=True)
class Tuple(Expression):
    elements: tuple[Expression, ...]


@dataclass(frozen=True)
class Field(Expression):
    whole: Expression  # a tuple
    number: int


@dataclass(frozen=True)
class Conditional(Expression):
    condition: Expression
    then: Expression
    otherwise: Expression


@dataclass(frozen=True)
class Stop(Expression):
    """Ends the run. Only lowered programs have it."""

    ending: str  # a trap, or `over_budget`


@dataclass(frozen=True)
class Variable(Expression):
    name: str


@dataclass(frozen=True)
class Array(Expression):
    elements: tuple[Expression, ...]


@dataclass(frozen=True)
class Unary(Expression):
    operator: str
    operand: Expression


@dataclass(frozen=True)
class Binary(Expression):
    operator: str
    left: Expression
    right: Expression


@dataclass(frozen=True)
class Call(Expression):
    name: str
    arguments: tuple[Expression, ...]


@dataclass(frozen=True)
class Builtin(Call):
    """A call of a built-in, and not of a function of the program."""


@dataclass(frozen=True)
class Index(Expression):
    array: Expression
    index: Expression


@dataclass(frozen=True)
class Slice(Expression):
    array: Expression
    start: Expression | None
    end: Expression | None


@dataclass(frozen=True)
class Statement(Node):
    pass


@dataclass(frozen=True)
class Block(Node):
    statements: tuple[Statement, ...]
    end_line: int = field(compare=False)


@dataclass(frozen=True)
class Let(Statement):
    name: str
    value: Expression


@dataclass(frozen=True)
class Assign(Statement):
    name: str
    value: Expression


@dataclass(frozen=True)
class Store(Statement):
    name: str
    index: Expression
    value: Expression


@dataclass(frozen=True)
class Target(Node):
    """Where a value goes: a variable, or with `index` an element of one."""

    name: str
    type: Type  # of the value
    index: Expression | None = None


@dataclass(frozen=True)
class Unpack(Statement):
    """Evaluates a tuple, and then gives each target its field, from left to right."""

    value: Expression
    targets: tuple[Target, ...]
    declares: bool


@dataclass(frozen=True)
class Branch(Node):
    condition: Expression
    body: Block


@dataclass(frozen=True)
class If(Statement):
    branches: tuple[Branch, ...]  # the `if`, then each `else if`
    otherwise: Block | None


@dataclass(frozen=True)
class For(Statement):
    name: str
    start: Expression
    end: Expression
    body: Block


@dataclass(frozen=True)
class Each(Statement):
    """`for x in xs`, over an array or text. With several targets, each element is a tuple to unpack."""

    items: Expression
    targets: tuple[Target, ...]
    body: Block


@dataclass(frozen=True)
class While(Statement):
    condition: Expression
    bound: int
    body: Block


@dataclass(frozen=True)
class Break(Statement):
    pass


@dataclass(frozen=True)
class Continue(Statement):
    pass


@dataclass(frozen=True)
class Return(Statement):
    value: Expression


@dataclass(frozen=True)
class Parameter(Node):
    name: str
    type: Type


@dataclass(frozen=True)
class Function(Node):
    name: str
    parameters: tuple[Parameter, ...]
    result: Type
    body: Block
    bound: int | None = None  # the most calls of it that may be under way, if it calls itself
    is_builtin: bool = False  # only in a lowered program; its loops count against no budget

    @property
    def signature(self) -> tuple[tuple[Type, ...], Type]:
        return tuple(parameter.type for parameter in self.parameters), self.result


@dataclass(frozen=True)
class Program:
    """An entry function and those it calls, in the order written."""

    width: int
    functions: tuple[Function, ...]
    entry_name: str
    is_rich: bool = False  # it must be lowered. A mutant keeps its original's answer.

    @cached_property
    def entry(self) -> Function:
        return self.function(self.entry_name)

    @property
    def result(self) -> Type:
        return self.entry.result

    def nodes(self) -> Iterator[Node]:
        return (node for function in self.functions for node in walk(function))

    def function(self, name: str) -> Function:
        return next(function for function in self.functions if function.name == name)


def field_names(node: Node) -> tuple[str, ...]:
    return node.__match_args__[1:]  # all but `at`


def walk(node: Node) -> Iterator[Node]:
    """The node and all below it, each parent before its children, left to right."""
    return iter((node, *node.below))


N = TypeVar("N", bound=Node)


def with_children(node: N, change: Callable[[Node], Node]) -> N:
    """A copy of the node, with `change` applied to each of its children."""
    changes: dict[str, object] = {}
    for name in field_names(node):
        value = getattr(node, name)
        if isinstance(value, Node):
            changes[name] = change(value)
        elif isinstance(value, tuple):
            changes[name] = tuple(map(change, value))
    return changed(node, **changes) if changes else node


def changed(node: N, **fields: object) -> N:
    """As `dataclasses.replace`, which checks its arguments, and so took a tenth of a build."""
    copy = object.__new__(type(node))
    copy.__dict__.update({name: node.__dict__[name] for name in node.__match_args__}, **fields)
    return copy


def assigned_names(*nodes: Node) -> set[str]:
    return set().union(*(node.assigned for node in nodes))


def called_names(node: Node) -> list[str]:
    """The program's own functions that `node` calls, once for each call."""
    return [n.name for n in walk(node) if type(n) is Call]


def always_returns(block: Block | None) -> bool:
    return block is not None and any(
        isinstance(s, Return)
        or (isinstance(s, If) and all(map(always_returns, (s.otherwise, *(b.body for b in s.branches)))))
        for s in block.statements
    )


def program_of(width: int, functions: tuple[Function, ...], entry_name: str) -> Program:
    return Program(width, functions, entry_name, any(_is_rich(n) for f in functions for n in walk(f)))


def _is_rich(node: Node) -> bool:
    match node:
        case Function():
            return node.bound is not None
        case Expression() | Parameter() if not node.type.is_core:
            return True
        case Builtin():
            return node.name not in BUILTINS or (node.name in ("min", "max") and len(node.arguments) == 1)
        case Binary():
            return node.operator in ("//", "%%", "in") or not node.type.is_scalar
    return isinstance(node, Conditional | Each)
