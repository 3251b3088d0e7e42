"""Reads a call's arguments from JSON."""

import json

from emitters import ir
from emitters.ir import Type
from generator.imp.values import Arguments, Value, longest_array


def read_arguments(text: str, program: ir.Program) -> Arguments:
    """Raises ValueError, with the cause in a user's words."""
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
        _value(value, p.name, p.type, program.width) for value, p in zip(given, parameters, strict=True)
    )


def _value(value: object, name: str, kind: Type, width: int) -> Value:
    low, high = ir.int_range(width)
    if kind is Type.BOOL and isinstance(value, bool):
        return value
    if kind is Type.INT and type(value) is int:
        if not low <= value <= high:
            raise ValueError(f"gives `{name}` {value}, outside the {width}-bit range {low}..={high}")
        return value
    if kind is Type.ARRAY and isinstance(value, list):
        if len(value) > longest_array(width):
            raise ValueError(f"gives `{name}` {len(value):,} elements; the limit is {longest_array(width):,}")
        return tuple(_value(e, f"{name}[{n}]", Type.INT, width) for n, e in enumerate(value))  # type: ignore[misc]
    raise ValueError(f"gives `{name}` {json.dumps(value):.60}, which is not of type `{kind.value}`")
