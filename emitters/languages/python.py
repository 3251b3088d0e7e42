from emitters.ir import COMPARISONS, Type
from emitters.syntax import COMMON_NAMES, COMMON_OPERATIONS, Form, Syntax, When, runtime

# Spelled out, since `keyword.kwlist` could change the emitted text from one Python to the next.
_RESERVED = f"""{COMMON_NAMES} False None True and as assert async await class def del elif except finally from
    global import is lambda nonlocal not or pass raise try with yield list range Exception IndexError
    LoopBoundError"""


def syntax(width: int) -> Syntax:
    # fmt: off
    return Syntax(
        name="python", label="Python", extension="py", reserved=frozenset(_RESERVED.split()),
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
        booleans=("False", "True"), copy="{0}.copy()", own_parameter="{0} = {0}.copy()",
        function="def {name}({parameters}) -> {type}:", between_functions=2,
        let="{name} = {value}", let_literal="{name} = {value}", statement="{0}", last_return="return {0}",
        if_="if {0}:", else_if="elif {0}:", else_="else:", end=None, empty_block="pass",
        for_="for {name} in range({start}, {end}):", for_from_zero="for {name} in range({end}):",
        while_="while {0}:", loop_guard="{name} = LoopBound({bound})",
    )
    # fmt: on
