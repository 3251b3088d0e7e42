"""What a syntax table says about a language. The emitter knows nothing else of any language.

Every target carries an IMP int in something wider, does `+ - *` exactly, and calls `wrap` once on a result
that may have left the width. That is why the three programs read alike.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from string import Template

from emitters.ir import Type


class When(Enum):
    """When a language's own operator means what IMP's does. Judged from the expression alone, so that a
    change to one line never shows in another."""

    ALWAYS = auto()
    NONZERO_DIVISOR = auto()
    NO_NEGATIVES = auto()  # and a divisor that is not zero
    NO_NEGATIVE_POSITION = auto()  # an index, or the bounds of a slice
    SMALL_SHIFT = auto()  # a decimal literal count below the width
    LITERAL_INDEX = auto()  # a variable, indexed by a decimal literal that is not negative


@dataclass(frozen=True)
class Form:
    """One way to write an operation. `{0}`, `{1}`... are its operands."""

    template: str
    when: When = When.ALWAYS
    exact: bool = False  # it gives the mathematical result, which may need `wrap`


Operations = Mapping[str, str | tuple[Form | str, ...]]


@dataclass(frozen=True, kw_only=True)
class Syntax:
    name: str
    label: str
    extension: str
    header: str = ""  # the same for every program, so it hints at nothing
    helpers: str  # likewise
    reserved: frozenset[str]  # keywords, and every global name that the helpers define or use
    types: Mapping[Type, str]
    # Loosest first: infix symbols, and prefix operators as their templates. All else binds tightest.
    precedence: tuple[tuple[str, ...], ...]
    # By IMP's operator or built-in; the first form that applies is used. See `COMMON_OPERATIONS`.
    operations: Operations
    exact_bits: int | None = None  # magnitudes below 2**this are exact; None if all are
    wrapping_multiply: str = ""  # for a product past `exact_bits`; it must wrap to this very width

    booleans: tuple[str, str] = ("false", "true")
    integer: str = "{0}"
    character: str = 'ord("{0}")'
    array: str = "[{0}]"
    spread: str = ""  # splices an array into a literal; a literal's own elements are written in its place
    lone_empty_array: str = "[]"  # on the left of a comparison, where nothing gives its type
    copy: str  # an array variable, as a value that can be changed on its own
    lent: str = "{0}"  # an array that is passed to a function
    lent_array: str = "[{0}]"
    # Where all operands of these operators (`..` is a `for`) are literals, one is given the type of an int.
    typed_operands: tuple[str, ...] = ()
    typed_literal: str = "{0}"
    typed_boolean: str = "{0}"  # for a checker that refuses to compare booleans whose values it knows
    angle_brackets_are_ambiguous: bool = False  # `f(a < b, c > (d))` reads as a generic call

    indent: str = "    "
    between_functions: int = 1  # blank lines
    function: str
    parameter: str = "{mutable}{name}: {type}"
    lent_type: str  # of an array parameter
    mutable_parameter: str = ""
    own_parameter: str  # makes an array parameter assignable
    mutability: tuple[str, str] = ("", "")  # `{mutable}` in a `let` that is never, or is, assigned
    let: str
    let_literal: str  # the value holds only literals, so it may not show its type
    statement: str = "{0};"
    last_return: str = "return {0};"
    if_: str
    else_if: str
    else_: str = "} else {"
    for_: str
    for_from_zero: str
    while_: str
    loop_guard: str
    end: str | None = "}"
    not_the_result: str = ""  # follows an unreachable last block, if that would count as the function's value
    empty_block: str | None = None


COMMON_OPERATIONS: Operations = {
    **{symbol: (Form(f"{{0}} {symbol} {{1}}", exact=True),) for symbol in ("+", "-", "*")},
    **{
        symbol: f"{{0}} {symbol} {{1}}"
        for symbol in ("&", "^", "|", "<", "<=", ">", ">=", "==", "!=", "&&", "||")
    },
    "/": "div({0}, {1})",
    "%": "rem({0}, {1})",
    "<<": (Form("{0} << {1}", When.SMALL_SHIFT, exact=True), "shl({0}, {1})"),
    ">>": (Form("{0} >> {1}", When.SMALL_SHIFT), "shr({0}, {1})"),
    "prefix -": (Form("-{0}", exact=True),),
    "prefix !": "!{0}",
    "array ==": "{0} == {1}",
    "array !=": "{0} != {1}",
    "index": "at({0}, {1})",
    "store": "put({0}, {1}, {2})",
    "slice": "slice_of({0}, {1}, {2})",
    "slice from": "slice_from({0}, {1})",
    "abs": (Form("abs({0})", exact=True),),
    "len": "len({0})",
    **{name: f"{name}({{0}}, {{1}})" for name in ("min", "max", "append", "concat", "repeat")},
}
COMMON_NAMES = "wrap div rem shl shr ord at put slice_of slice_from LoopBound"


def runtime(*files: str, **values: object) -> str:
    folder = Path(__file__).with_name("runtime")
    return "".join(Template((folder / file).read_text(encoding="utf-8")).substitute(values) for file in files)
