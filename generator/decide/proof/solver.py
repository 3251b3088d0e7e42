"""Asks Z3 whether a formula can hold. No other module imports it."""

import platform
from contextlib import suppress
from functools import cache

from generator.decide.proof import scripts
from generator.decide.proof.terms import Node, Term

Model = dict[str, int]  # by an input's name; one that is missing may be 0


class OutOfResources(Exception):
    """Z3 has used up its count."""


@cache
def solver_name() -> str:
    """The same count takes another version, or a build for another machine, a different distance."""
    from importlib.metadata import version

    return f"Z3 {version('z3-solver')} on {platform.system()} {platform.machine()}"


class Solver:
    """One allowance, and a context of its own, so that no earlier search can sway an answer."""

    def __init__(self, width: int, resources: int) -> None:
        self._width, self._resources, self._spent = width, resources, 0
        self._context: object = None

    def satisfy(self, formula: Term) -> Model | None:
        """None if the formula never holds."""
        if not isinstance(formula, Node):
            return {} if formula else None
        script, exact = scripts.in_integers(formula, self._width)
        with suppress(OutOfResources):
            if (model := self._check(script, (self._resources - self._spent) // 2)) is None or exact:
                return model
        return self._check(scripts.in_bits(formula, self._width), self._resources - self._spent)

    def _check(self, script: str, allowed: int) -> Model | None:
        import z3  # it is slow to import

        if allowed <= 0:  # to Z3, 0 is no limit
            raise OutOfResources
        self._context = self._context or z3.Context()
        solver = z3.SimpleSolver(ctx=self._context)
        solver.set(rlimit=allowed)
        solver.from_string(script)
        answer = solver.check()
        before, self._spent = self._spent, solver.statistics().get_key_value("rlimit count")
        if answer == z3.unsat:
            return None
        if answer != z3.sat:
            # Z3 catches Ctrl-C itself, and says what it says at its limit. That must not be kept as an answer.
            stopped = solver.reason_unknown().startswith(("canceled", "interrupted"))
            if stopped and self._spent - before < allowed:
                raise KeyboardInterrupt
            raise OutOfResources
        model = solver.model()
        values = {name.name(): model[name] for name in model if name.arity() == 0}
        return {name: int(z3.is_true(v)) if z3.is_bool(v) else v.as_long() for name, v in values.items()}
