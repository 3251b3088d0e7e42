from emitters.ir import COMPARISONS, Type
from emitters.syntax import COMMON_NAMES, COMMON_OPERATIONS, Form, Syntax, When, runtime

# Spelled out, since `keyword.kwlist` could change the emitted text from one Python to the next.
_RESERVED = f"""{COMMON_NAMES} False None True and as assert async await class def del elif except finally from
    global import is lambda nonlocal not or pass raise try with yield list range Exception IndexError
    LoopBoundError"""
# A spec may be written in ways that ruff would simplify; the emitter keeps the spec's shape.
_HEADER = """\
# ruff: noqa: B002, E712, E741, E743, F841, PLE0643, PLR0124, PLR0133, PLR1716, PLR1730, PLW0127
# ruff: noqa: RUF100, SIM102, SIM103, SIM114, SIM201, SIM202, SIM208, SIM220, SIM221, SIM222, SIM223
"""


def syntax(width: int) -> Syntax:
    # fmt: off
    return Syntax(
        name="python", label="Python", extension="py", header=_HEADER, reserved=frozenset(_RESERVED.split()),
        helpers=runtime("python.txt", width=width),
        types={Type.INT: "int", Type.BOOL: "bool", Type.ARRAY: "list[int]"}, lent_type="list[int]",
        precedence=(("or",), ("and",), ("not {0}",), COMPARISONS, ("|",), ("^",), ("&",), ("<<", ">>"),
                    ("+", "-"), ("*", "//", "%"), ("-{0}",)),
        operations={
            **COMMON_OPERATIONS,
            "&&": "{0} and {1}", "||": "{0} or {1}", "prefix !": "not {0}",
            "/": (Form("{0} // {1}", When.NO_NEGATIVES), "div({0}, {1})"),
            "%": (Form("{0} % {1}", When.NO_NEGATIVES), "rem({0}, {1})"),
            "index": (Form("{0}[{1}]", When.NO_NEGATIVE_POSITION), "at({0}, {1})"),
            "slice": (Form("{0}[{1}:{2}]", When.NO_NEGATIVE_POSITION), "slice_of({0}, {1}, {2})"),
            "slice from": (Form("{0}[{1}:]", When.NO_NEGATIVE_POSITION), "slice_from({0}, {1})"),
            "store": (Form("{0}[{1}] = {2}", When.LITERAL_INDEX), "put({0}, {1}, {2})"),
            "append": "[*{0}, {1}]", "concat": "{0} + {1}", "repeat": "[{0}] * {1}",
        },
        booleans=("False", "True"), spread="*", copy="{0}.copy()", own_parameter="{0} = {0}.copy()",
        function="def {name}({parameters}) -> {type}:", between_functions=2,
        let="{name} = {value}", let_literal="{name} = {value}", statement="{0}", last_return="return {0}",
        if_="if {0}:", else_if="elif {0}:", else_="else:", end=None, empty_block="pass",
        for_="for {name} in range({start}, {end}):", for_from_zero="for {name} in range({end}):",
        while_="while {0}:", loop_guard="{name} = LoopBound({bound})",
    )
    # fmt: on
