"""Proves by induction over the turns of every loop, for arrays of every length, that two programs have the same
outcome wherever both stay within budget. It never refutes.

A real run is a series of summaries (see `summaries`). In the first, every loop is in its first turn. When one ends
in a loop's "again", that loop's unknowns take the values of the next turn, the loops after it are back in their
first, and the next summary begins. So what holds of every summary holds of every step of a run. An invariant is
assumed only of later turns, which keeps a false one from excusing its own proof.
"""

from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, TypeVar

from emitters import ir
from generator.decide.proof import unbounded
from generator.decide.proof.arrays import Symbolic
from generator.decide.proof.counterexamples import ProgramPair
from generator.decide.proof.invariants import Fact, as_a_goal, assumed_in, guesses, relations, unless
from generator.decide.proof.scope import ProofLimits
from generator.decide.proof.solver import OutOfResources, Solver
from generator.decide.proof.summaries import Loop, Slot, Summary, Visit, type_of, unknown
from generator.decide.proof.terms import Term, Terms, TooLarge
from generator.imp.changes import around_the_change
from generator.imp.lowering import lower

Key = TypeVar("Key", bound=Hashable)
Invariants = frozenset[tuple[int, int]]  # a loop's number, and a place among its `guesses`
Runner = Callable[[Summary], Symbolic]


def by_induction(pair: ProgramPair, limits: ProofLimits) -> bool:
    """May raise `SolverFailed`."""
    original, variant = pair.lowered
    with suppress(TooLarge):
        invariants = _invariants(original, pair.where, pair.ordered, limits)
        for attempt, share in ((_Induction.changes_nothing, 4), (_Induction.stays_in_step, 2)):
            with suppress(OutOfResources):
                induction = _Induction(original, pair.where, pair.ordered, limits, limits.resources // share)
                if attempt(induction, variant, induction.assuming(invariants)):
                    return True
    return False


@lru_cache(maxsize=4)  # an item's mutants share them
def _invariants(
    original: ir.Program, where: ir.Program | None, ordered: tuple[int, ...], limits: ProofLimits
) -> Invariants:
    try:
        return _Induction(original, where, ordered, limits, limits.resources).invariants()
    except OutOfResources:
        return frozenset()


class _Induction:
    """One attempt, on a summary of the original. The programs are lowered."""

    def __init__(
        self,
        original: ir.Program,
        where: ir.Program | None,
        ordered: tuple[int, ...],
        limits: ProofLimits,
        resources: int,
    ) -> None:
        t = self._t = Terms(original.width, limits.nodes)
        self._original, self._solver = original, Solver(original.width, resources)
        self._ordered = [f"p{place}" for place in ordered]
        self._inputs = [unknown(t, f"p{n}", kind) for n, kind in enumerate(original.entry.signature[0])]
        self._admitted: Term = True
        if where:
            run = Summary(t, where := lower(where), "where")
            holds = run.call(where.entry, self._inputs, True)
            self._admitted = t.and_(run.running, unbounded.alike(t, holds, True))
        self._run = Summary(t, original, "loop")
        self._result = self._run.call(original.entry, self._inputs, True)

    def invariants(self) -> Invariants:
        """Finds them as Houdini does: guess many, and drop each that a turn can break, until none can be."""
        t, broken = self._t, {}
        for number, loop in enumerate(self._run.loops):
            for place, guess in enumerate(guesses(t, loop, loop.following)):
                broken[number, place] = t.and_(loop.again, t.not_(as_a_goal(t, guess)))
        while found := self._possible(broken, self.assuming(frozenset(broken))):
            broken = {key: term for key, term in broken.items() if key not in found}
        return frozenset(broken)

    def assuming(self, invariants: Invariants) -> list[Fact]:
        t, facts = self._t, list[Fact]([self._admitted])
        for number, loop in enumerate(self._run.loops):
            held = (g for place, g in enumerate(guesses(t, loop, loop.head)) if (number, place) in invariants)
            facts += (unless(t, loop.is_first, guess) for guess in held)
        return facts

    def changes_nothing(self, variant: ir.Program, given: list[Fact]) -> bool:
        """Whether the changed expression gives what the original's does, whenever that is evaluated."""
        if not (around := around_the_change(self._original, variant)):
            return False
        change = around[0]

        def agrees(visit: Visit) -> bool:
            old, new = (partial(Summary.value, node=e, v=visit.variables, reach=True) for e in change)
            run = Summary(self._t, self._original, "inner")
            return self._in_step(run, old(run), variant, "inner", new, [*given, visit.reach, visit.running])

        return all(map(agrees, self._run.visits.get(id(change[0]), ())))

    def stays_in_step(self, variant: ir.Program, given: list[Fact]) -> bool:
        """Whether every loop takes as many turns in both programs, and they end alike."""
        runner = partial(Summary.call, function=variant.entry, arguments=self._inputs, reach=True)
        return self._in_step(self._run, self._result, variant, "loop", runner, given)

    def _in_step(
        self,
        a: Summary,
        result: Symbolic,
        variant: ir.Program,
        prefix: str,
        runner: Runner,
        given: list[Fact],
    ) -> bool:
        """Assumes that the two share every variable. One that a turn can leave unlike is told apart, and guessed to be
        related; a guess that a turn can break is dropped."""
        t, apart, dropped = self._t, set[Slot](), set[Hashable]()
        while True:
            b = Summary(t, variant, prefix, apart)
            same = t.or_(t.not_(a.running), unbounded.alike(t, result, runner(b)))
            endings = (t.equal(a.endings[e], b.endings[e]) for e in sorted({*a.endings, *b.endings}))
            faults: dict[Any, Term] = {None: t.not_(t.all_(same, *endings))}
            assumed = list(given)
            for number, (one, other) in enumerate(zip(a.loops, b.loops, strict=False)):
                for name in filter(other.changing.__contains__, one.changing):
                    if (number, name) not in apart:
                        faults[number, name] = _unlike(t, one, other, name)
                        continue
                    now = relations(t, one.head[name], other.head[name])
                    then = relations(t, one.following[name], other.following[name])
                    for place, (fact, goal) in enumerate(zip(now, then, strict=True)):
                        if (key := (number, name, place)) not in dropped:
                            assumed.append(unless(t, one.is_first, fact))
                            faults[key] = t.and_(one.again, t.not_(as_a_goal(t, goal)))
            found = self._possible(faults, assumed, in_bits=True)
            if not found or None in found:
                return not found
            apart.update(key for key in found if len(key) == 2)
            dropped |= found

    def _possible(self, conditions: Mapping[Key, Term], given: list[Fact], in_bits: bool = False) -> set[Key]:
        """Some of the conditions that may hold: none only if none can."""
        t = self._t
        flags = {key: t.node(f"holds_{n}", is_bool=True) for n, key in enumerate(conditions)}
        named = (t.equal(flags[key], condition) for key, condition in conditions.items())
        if (any_holds := t.any_(*conditions.values())) is False:
            return set()
        formula = assumed_in(t, t.all_(any_holds, *named), given)
        model = self._solver.suppose(t.and_(formula, unbounded.facts(t, formula, self._ordered)), in_bits)
        if model is None:
            return set()
        return {key for key, flag in flags.items() if model.get(flag.operator)} or set(conditions)


def _unlike(t: Terms, a: Loop, b: Loop, name: str) -> Term:
    """That the two loops go on, with values of a variable that no shared unknown stands for."""
    kept = (unbounded.alike(t, loop.following[name], loop.entry[name]) for loop in (a, b))
    if type_of(a.entry[name]) is not type_of(b.entry[name]):
        return True
    return t.all_(
        a.again, t.not_(unbounded.alike(t, a.following[name], b.following[name])), t.not_(t.all_(*kept))
    )
