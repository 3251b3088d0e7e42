"""Gives every IMP name a legal name in a target: its own, unless the target has taken that."""

from emitters import ir
from emitters.syntax import Syntax


class Names:
    def __init__(self, program: ir.Program, syntax: Syntax) -> None:
        declarations = (ir.Function, ir.Parameter, ir.Let, ir.For)
        nodes = (node for function in program.functions for node in ir.walk(function))
        declared = dict.fromkeys(node.name for node in nodes if isinstance(node, declarations))
        self._taken = {*declared, *syntax.reserved}
        self._renamed = {
            # Languages keep `__this_shape__` for themselves.
            name: self.fresh(f"{name}_" if name in syntax.reserved else f"{name}v")
            for name in declared
            if name in syntax.reserved or (name.startswith("__") and name.endswith("__"))
        }

    def __getitem__(self, name: str) -> str:
        return self._renamed.get(name, name)

    def fresh(self, wanted: str) -> str:
        """A name that nothing else in the program has."""
        name, number = wanted, 1
        while name in self._taken:
            number += 1
            name = f"{wanted}{number}"
        self._taken.add(name)
        return name
