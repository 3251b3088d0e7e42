"""Finds what in a function can differ between the points of a group. All else is *uniform*.

A variable varies if it is given a varying value, or if it is assigned at a place that only some of the
lanes that declared it may reach. Lanes that return or trap never look at it again, so they do not count.
"""

from collections.abc import Iterable

from emitters import ir


class Divergence:
    def __init__(self, function: ir.Function, varying_parameters: Iterable[str]) -> None:
        self.varying = set(varying_parameters)  # by name, so two variables with one name vary together
        self._partial: set[int] = set()  # the ids of assignments, and of loops that lanes may leave apart
        self._depths = {parameter.name: 0 for parameter in function.parameters}
        known = -1
        while known < (known := len(self.varying) + len(self._partial)):
            self._block(function.body, 0, None)

    def varies(self, node: ir.Expression) -> bool:
        return not self.varying.isdisjoint(node.read)

    def is_partial(self, node: ir.Assign) -> bool:
        """Whether the assignment must keep the variable's old value in the lanes that are off."""
        return id(node) in self._partial

    def _block(self, block: ir.Block, depth: int, loop: tuple[ir.Statement, int] | None) -> None:
        """`depth` counts the enclosing places where lanes may diverge. `loop` is the innermost, with its depth."""
        for node in block.statements:
            match node:
                case ir.Let():
                    self._declare(node.name, node.value, depth)
                case ir.Assign():
                    if depth > self._depths[node.name]:
                        self._partial.add(id(node))
                    if self.is_partial(node) or self.varies(node.value):
                        self.varying.add(node.name)
                case ir.If():
                    inner = depth
                    for branch in node.branches:
                        inner += self.varies(branch.condition)
                        self._block(branch.body, inner, loop)
                    if node.otherwise:
                        self._block(node.otherwise, inner, loop)
                case ir.For():
                    self._declare(node.name, node.start, depth)
                    self._loop(node, node.name in self.varying or self.varies(node.end), depth)
                case ir.While():
                    self._loop(node, self.varies(node.condition), depth)
                case ir.Break() | ir.Continue() if loop and depth > loop[1]:
                    self._partial.add(id(loop[0]))

    def _declare(self, name: str, value: ir.Expression, depth: int) -> None:
        self._depths[name] = depth
        if self.varies(value):
            self.varying.add(name)

    def _loop(self, node: ir.For | ir.While, ends_apart: bool, depth: int) -> None:
        self._block(node.body, depth + (ends_apart or id(node) in self._partial), (node, depth))
