"""Inlines calls in the text of WebAssembly. Cranelift does not, and a call costs more than copying a short array."""

import re
from functools import cache

_FUNCTION = re.compile(r"^\(func \$(\w+) (.*?)(\(result \w+\))(.*?)\)\n$", re.MULTILINE | re.DOTALL)
_VARIABLE = re.compile(r"\((?:param|local) \$(\w+) (\w+)\)")


def inlined(function: str, library: str) -> str:
    """The function, without its calls of those in the library that make none themselves."""
    for name, (declared, code) in _leaves(library).items():
        if (call := f"call ${name}") in function:
            function = function.replace(call, code).replace("(local ", f"{declared} (local ", 1)
    return function


@cache
def _leaves(library: str) -> dict[str, tuple[str, str]]:
    """Each one's variables, and code that takes its arguments from the stack."""
    leaves = {}
    for name, parameters, result, body in _FUNCTION.findall(library + "\n"):
        if "call $" not in body:
            declared = "".join(
                f"(local ${name}.{n} {kind})" for n, kind in _VARIABLE.findall(parameters + body)
            )
            taken = "".join(f"local.set ${n} " for n, _ in reversed(_VARIABLE.findall(parameters)))
            code = f"{taken} block $inlined {result} {_VARIABLE.sub('', body)} end".replace(
                "(return", "(br $inlined"
            )
            leaves[name] = declared, re.sub(r"(local\.\w+ \$)", rf"\1{name}.", code)
    return leaves
