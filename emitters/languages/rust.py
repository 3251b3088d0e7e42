from emitters.ir import COMPARISONS, Type
from emitters.syntax import COMMON_NAMES, COMMON_OPERATIONS, Form, Syntax, When, runtime

_RESERVED = f"""{COMMON_NAMES} _ abstract as async await become box const crate do dyn enum extern final gen impl
    loop macro match mod move mut override priv pub ref self Self static struct super trait try type typeof
    unsafe unsized use virtual where yield Err None Ok Some"""
# A spec may hold unused or unreachable code, and divide by zero; the emitter keeps the spec's shape.
_HEADER = """\
#![crate_type = "lib"]
#![allow(dead_code, non_snake_case, unconditional_panic, unreachable_code)]
#![allow(unused_assignments, unused_mut, unused_variables, while_true)]
"""


def syntax(width: int) -> Syntax:
    bits = 128 if width == 64 else 64  # a product fits, so debug and release builds mean the same
    # fmt: off
    return Syntax(
        name="rust", label="Rust", extension="rs", header=_HEADER, reserved=frozenset(_RESERVED.split()),
        helpers=runtime("rust.txt", width=width, carrier=f"i{bits}"),
        types={Type.INT: "Int", Type.BOOL: "bool", Type.ARRAY: "Vec<Int>"}, lent_type="&[Int]",
        precedence=(("||",), ("&&",), COMPARISONS, ("|",), ("^",), ("&",), ("<<", ">>"), ("+", "-"),
                    ("*", "/", "%"), ("-{0}", "!{0}", "&{0}")),
        operations={
            **COMMON_OPERATIONS,
            "/": (Form("{0} / {1}", exact=True),), "%": "{0} % {1}",
            "index": (Form("{0}[{1}]", When.LITERAL_INDEX), "at({0}, {1})"),
            "store": (Form("{0}[{1}] = {2}", When.LITERAL_INDEX), "{0}.put({1}, {2})"),
        },
        exact_bits=bits - 1, character="ord('{0}')", array="vec![{0}]", lone_empty_array="Vec::<Int>::new()",
        typed_operands=(*COMPARISONS, "array ==", "array !=", ".."), typed_literal=f"{{0}}_i{bits}",
        copy="{0}.to_vec()", lent="&{0}", lent_array="&[{0}]", own_parameter="let mut {0} = {0}.to_vec();",
        function="pub fn {name}({parameters}) -> {type} {{", mutable_parameter="mut ", mutability=("", "mut "),
        let="let {mutable}{name} = {value};", let_literal="let {mutable}{name}: {type} = {value};",
        last_return="{0}", not_the_result=";", if_="if {0} {{", else_if="}} else if {0} {{",
        for_="for {name} in {start}..{end} {{", for_from_zero="for {name} in {start}..{end} {{",
        while_="while {0} {{", loop_guard="let mut {name} = LoopBound::new({bound});",
    )
    # fmt: on
