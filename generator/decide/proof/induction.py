"""Proves by induction over the turns of every loop, for arrays of every length, that two programs have the same
outcome wherever both stay within budget. It never refutes.

A real run is a series of summaries (see `summaries`). In the first, every loop is in its first turn. When one ends
in a loop's "again", that loop's unknowns take the values of the next turn, the loops after it are back in their
first, and the next summary begins. So what holds of every summary holds of every step of a run. An invariant is
assumed only of later turns, which keeps a false one from excusing its own proof.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from typing import TypeVar

from emitters import ir
from generator.decide.proof import unbounded
from generator.decide.proof.arrays import Array, Symbolic
from generator.decide.proof.counterexamples import ProgramPair
from generator.decide.proof.execution import Variables
from generator.decide.proof.scope import ProofLimits
from generator.decide.proof.solver import OutOfResources, Solver
from generator.decide.proof.summaries import Loop, Slot, Summary, Visit, type_of, unknown
from generator.decide.proof.terms import Term, Terms, TooLarge
from generator.imp.changes import around_the_change
from generator.imp.lowering import lower

Key = TypeVar("Key", bound=Hashable)
Invariants = frozenset[tuple[int, int]]  # a loop's number, and a place among its `_candidates`
Runner = Callable[[Summary], Symbolic]


def by_induction(pair: ProgramPair, limits: ProofLimits) -> bool:
    """May raise `SolverFailed`."""
    original, variant = pair.lowered
    with suppress(TooLarge):
        invariants = _invariants(original, pair.where, pair.ordered, limits)
        for attempt in (_Induction.changes_nothing, _Induction.stays_in_step):
            with suppress(OutOfResources):
                induction = _Induction(original, pair.where, pair.ordered, limits, limits.resources // 4)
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
            for place, holds in enumerate(_candidates(t, loop, loop.following)):
                broken[number, place] = t.and_(loop.again, t.not_(holds))
        while found := self._possible(broken, self.assuming(frozenset(broken))):
            broken = {key: term for key, term in broken.items() if key not in found}
        return frozenset(broken)

    def assuming(self, invariants: Invariants) -> Term:
        t, facts = self._t, [self._admitted]
        for number, loop in enumerate(self._run.loops):
            held = (
                c for place, c in enumerate(_candidates(t, loop, loop.head)) if (number, place) in invariants
            )
            facts.append(t.or_(loop.is_first, t.all_(*held)))
        return t.all_(*facts)

    def changes_nothing(self, variant: ir.Program, given: Term) -> bool:
        """Whether the changed expression gives what the original's does, whenever that is evaluated."""
        if not (around := around_the_change(self._original, variant)):
            return False
        change = around[0]

        def agrees(visit: Visit) -> bool:
            old, new = (partial(Summary.value, node=e, v=visit.variables, reach=True) for e in change)
            run = Summary(self._t, self._original, "inner")
            return self._in_step(
                run, old(run), variant, "inner", new, self._t.all_(given, visit.reach, visit.running)
            )

        return all(map(agrees, self._run.visits.get(id(change[0]), ())))

    def stays_in_step(self, variant: ir.Program, given: Term) -> bool:
        """Whether every loop takes as many turns in both programs, and they end alike."""
        runner = partial(Summary.call, function=variant.entry, arguments=self._inputs, reach=True)
        return self._in_step(self._run, self._result, variant, "loop", runner, given)

    def _in_step(
        self, a: Summary, result: Symbolic, variant: ir.Program, prefix: str, runner: Runner, given: Term
    ) -> bool:
        """Assumes that the two share every variable, and tells apart each that a turn can leave unlike."""
        t, apart = self._t, set[Slot]()
        while True:
            b = Summary(t, variant, prefix, apart)
            same = t.or_(t.not_(a.running), unbounded.alike(t, result, runner(b)))
            endings = (t.equal(a.endings[e], b.endings[e]) for e in sorted({*a.endings, *b.endings}))
            faults: dict[Slot | None, Term] = {None: t.not_(t.all_(same, *endings))}
            for number, loops in enumerate(zip(a.loops, b.loops, strict=False)):
                shared = (n for n in loops[0].changing if n in loops[1].changing and (number, n) not in apart)
                faults |= {(number, name): _unlike(t, *loops, name) for name in shared}
            found = self._possible(faults, given, in_bits=True)
            if not found or None in found:
                return not found
            apart.update(filter(None, found))

    def _possible(self, conditions: Mapping[Key, Term], given: Term, in_bits: bool = False) -> set[Key]:
        """Some of the conditions that may hold: none only if none can."""
        t = self._t
        flags = {key: t.node(f"holds_{n}", is_bool=True) for n, key in enumerate(conditions)}
        named = (t.equal(flags[key], condition) for key, condition in conditions.items())
        if (any_holds := t.any_(*conditions.values())) is False:
            return set()
        formula = t.all_(given, any_holds, *named)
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


def _candidates(t: Terms, loop: Loop, state: Variables) -> Iterator[Term]:
    """Guesses: each changing int or length is at least, or at most, 0, -1, its first value, or another."""

    def numbers(variables: Variables) -> dict[str, Term]:
        kept = ((name, value) for name, value in variables.items() if type_of(value) is not ir.Type.BOOL)
        return {name: value.length if isinstance(value, Array) else value for name, value in kept}

    now, first = numbers(state), numbers(loop.entry)
    for name in filter(now.__contains__, loop.changing):
        for other in (0, -1, first[name], *(now[key] for key in first if key != name)):
            yield from (t.not_(t.less(now[name], other)), t.not_(t.less(other, now[name])))
