"""Values and outcomes at run time, and their spelling as IMP and as JSON.

An array and a tuple are both Python tuples, and an optional is its value or None. So only a type tells what a value is.
"""

import json
from enum import Enum
from typing import TYPE_CHECKING, Any

from typing_extensions import TypeAliasType

from emitters import ir
from emitters.ir import Type

if TYPE_CHECKING:
    Value = int | bool | str | tuple["Value", ...] | None
else:  # pydantic needs a recursive alias to have a name
    Value = TypeAliasType("Value", "int | bool | str | tuple[Value, ...] | None")
Arguments = tuple[Value, ...]


class Trap(Enum):
    DIV_BY_ZERO = "div_by_zero"
    INDEX_OUT_OF_RANGE = "index_out_of_range"
    LOOP_BOUND = "loop_bound"
    NONE = "none"
    DEPTH_BOUND = "depth_bound"


class Budget(Enum):
    """Going over budget is not an outcome: that run decides nothing."""

    EXCEEDED = "over_budget"


Outcome = Value | Trap
Result = Outcome | Budget

LOOP_BUDGET = 100_000
LONGEST_ARRAY = ir.LONGEST_ARRAY


def longest_array(width: int) -> int:
    return min(LONGEST_ARRAY, (1 << (width - 1)) - 1)


def parts_of(value: Any, kind: Type) -> list[tuple[Value, Type]]:  # noqa: ANN401
    """What an array, a tuple or an optional holds, with the types. Text holds its characters' codes."""
    if kind is Type.STR:
        return [(ord(character), Type.INT) for character in value]
    if kind.kind == "optional":
        return [] if value is None else [(value, kind.present)]
    return list(zip(value, kind.parts * len(value) if kind.kind == "array" else kind.parts, strict=True))


def total_length(value: Any, kind: Type) -> int:  # noqa: ANN401
    """The elements of all levels together, which is what the budget limits."""
    if kind.kind != "optional" and all(part.is_scalar for part in kind.parts):
        return 0 if kind.is_scalar else len(value)
    return sum(1 + total_length(*part) for part in parts_of(value, kind))


def size_of(value: Any, kind: Type) -> int:  # noqa: ANN401
    """The measure by which the smallest witness is chosen."""
    if kind.is_core:
        return abs(value) if kind.is_scalar else len(value) + sum(map(abs, value))
    return total_length(value, kind) + sum(size_of(*part) for part in parts_of(value, kind))


def size_of_point(entry: ir.Function, point: Arguments) -> int:
    return sum(size_of(value, p.type) for value, p in zip(point, entry.parameters, strict=True))


def as_imp(result: Result, kind: Type) -> str:
    if isinstance(result, Trap):
        return f"trap {result.value}"
    if result is None or result is Budget.EXCEEDED:
        return "none" if result is None else "over budget"
    if not isinstance(result, tuple):
        return str(result) if type(result) is int else json.dumps(result)
    if kind is Type.ARRAY:
        return str(list(result))
    inside = ", ".join(as_imp(*part) for part in parts_of(result, kind.present))
    return f"({inside})" if kind.present.kind == "tuple" else f"[{inside}]"


def call_as_imp(entry: ir.Function, arguments: Arguments) -> str:
    return f"{entry.name}({', '.join(map(as_imp, arguments, entry.signature[0]))})"


def as_json(result: Result) -> str:
    """The line that `veritem run` prints. The drivers print the same bytes, so lines compare as text."""
    if type(result) is int:
        return str(result)
    if isinstance(result, Trap | Budget):
        return json.dumps({"trap": result.value} if isinstance(result, Trap) else {"over_budget": True})
    return json.dumps(result)


def read_arguments(text: str, program: ir.Program) -> Arguments:
    """Parses a call's arguments from JSON. Raises ValueError, with the cause in a user's words."""
    parameters = program.entry.parameters
    shape = "[" + ", ".join(f"{p.name}: {p.type.value}" for p in parameters) + "]"
    try:
        given = json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(f"is not JSON ({error.msg} at column {error.colno}); expected {shape}") from None
    except (ValueError, RecursionError):
        raise ValueError(f"holds a number or a nesting that is far too large; expected {shape}") from None
    if not isinstance(given, list):
        raise ValueError(f"is not a JSON array; expected {shape}")
    if len(given) != len(parameters):
        raise ValueError(
            f"has {len(given)} argument(s), and `{program.entry_name}` takes {len(parameters)}: {shape}"
        )
    return tuple(
        checked_value(value, p.name, p.type, program.width)
        for value, p in zip(given, parameters, strict=True)
    )


def checked_value(given: object, name: str, kind: Type, width: int) -> Value:
    """What JSON or Python gave for `name`, as a value of the type. Raises ValueError, with the cause."""
    value = _value(given, name, kind, width)
    if (length := total_length(value, kind)) > longest_array(width):
        raise ValueError(f"gives `{name}` {length:,} elements; the limit is {longest_array(width):,}")
    return value


def _value(value: object, name: str, kind: Type, width: int) -> Value:
    low, high = ir.int_range(width)
    match kind.kind, value:
        case "optional", _:
            return None if value is None else _value(value, name, kind.present, width)
        case "bool", bool():
            return value
        case "int", int() if not isinstance(value, bool):
            if not low <= value <= high:
                raise ValueError(f"gives `{name}` {value}, outside the {width}-bit range {low}..={high}")
            return value
        case "str", str():
            if not value.isascii():
                raise ValueError(f"gives `{name}` text that is not ASCII")
            return value
        case "array" | "tuple", list() | tuple() if kind.kind == "array" or len(value) == len(kind.parts):
            return tuple(
                _value(v, f"{name}[{n}]", t, width) for n, (v, t) in enumerate(parts_of(value, kind))
            )
    raise ValueError(
        f"gives `{name}` {json.dumps(value, default=repr):.60}, which is not of type `{kind.value}`"
    )
