"""Asks Z3 whether a formula can hold."""

import platform
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from generator.decide.proof import scripts
from generator.decide.proof.backstop import PROCESS
from generator.decide.proof.scope import ProofLimits
from generator.decide.proof.terms import Node, Term
from generator.support.extras import require_extra

MAX_SOLVER_SECONDS = 30  # of CPU for one formula, at the default resources

Model = dict[str, int]  # by an input's name; one that is missing may be 0
_CIRCUITS = {"bvmul": 1, "bvsdiv": 2, "bvsrem": 2}  # as so many multipliers; every other circuit is small
_BITWISE = {"bvand", "bvor", "bvxor", "bvshl", "bvashr"}


class OutOfResources(Exception):
    """Z3 has used up its count."""


@cache
def solver_name() -> str:
    """Z3's version and platform. How far a resource count goes depends on both."""
    from importlib.metadata import version

    require_extra("proofs", "Proving", "To build without proofs, set `proofs: false` in mkdocs.yml.")
    return f"Z3 {version('z3-solver')} on {platform.system()} {platform.machine()}"


class TooManyGates(Exception):
    """The formula would fill the solver's memory."""


class Solver:
    """Checks the formulas of one search, within one resource budget. Any call may raise `SolverFailed`."""

    def __init__(self, width: int, resources: int, gates: int | None = None) -> None:
        self._width, self._resources, self._gates = width, resources, gates
        self._spent, self._has_begun = 0, False

    def satisfy(self, formula: Term) -> Model | None:
        """Returns a model of the formula, or None if it is unsatisfiable."""
        if not isinstance(formula, Node):
            return {} if formula else None
        script, exact = scripts.in_integers(formula, self._width)
        with suppress(OutOfResources):
            if (model := self._check(script, (self._resources - self._spent) // 2)) is None or exact:
                return model
        if self._gates is not None and gates(scripts.nodes_under(formula), self._width) > self._gates:
            raise TooManyGates
        return self._check(scripts.in_bits(formula, self._width), self._resources - self._spent)

    def suppose(self, formula: Term, in_bits: bool) -> Model | None:
        """Like `satisfy`, but it builds no circuit for a product or a quotient: None is still sure, and a model may be
        none of the formula's."""
        if not isinstance(formula, Node):
            return {} if formula else None
        model = self._check(scripts.in_integers(formula, self._width)[0], self._resources - self._spent)
        operators = {node.operator for node in scripts.nodes_under(formula)} if model is not None else set()
        if in_bits and operators & _BITWISE and operators.isdisjoint(_CIRCUITS):
            return self._check(scripts.in_bits(formula, self._width), self._resources - self._spent)
        return model

    def _check(self, script: str, allowed: int) -> Model | None:
        if allowed <= 0:  # to Z3, 0 is no limit
            raise OutOfResources
        seconds = MAX_SOLVER_SECONDS * max(1, self._resources / ProofLimits.resources)
        verdict, model, self._spent = PROCESS.ask(script, allowed, not self._has_begun, seconds)
        self._has_begun = True
        if verdict == "unknown":
            raise OutOfResources
        return dict(model) if verdict == "sat" else None


def gates(nodes: Sequence[Node], width: int) -> int:
    """Estimates the size of the formula's circuit, alike on every machine. Z3's resource count misses it.

    `nodes` has operands first. Each gate costs Z3 about a kilobyte.
    Z3 writes a product of products out in full, so each squaring doubles it: 32 make four billion factors.
    """
    factors: dict[object, int] = {}
    for node in nodes:
        if node.operator == "bvmul":
            factors[node] = sum(factors.get(operand, 1) for operand in node.operands)
    multipliers = sum(_CIRCUITS.get(node.operator, 0) for node in nodes) + max(factors.values(), default=0)
    return multipliers * width**2
