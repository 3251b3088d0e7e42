"""Proves or refutes, past the domain, each mutant that is equivalent on it."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import lru_cache
from itertools import chain, tee

from emitters import ir
from generator.decide.bands import Band
from generator.decide.decision import Decision
from generator.decide.proof.backstop import PROCESS, SolverFailed
from generator.decide.proof.counterexamples import (
    ProgramPair,
    ints_in,
    lesson_at,
    overflows_at,
    shrink,
)
from generator.decide.proof.guessing import fixed_inputs, guess, near_the_domain
from generator.decide.proof.induction import by_induction
from generator.decide.proof.paths import by_paths
from generator.decide.proof.results import SOLVER_FAILURES, Lesson, Proof, ProofStatus, UnknownReason
from generator.decide.proof.scope import ProofLimits, sorted_parameters
from generator.decide.proof.search import SMALL, Among, search
from generator.imp.spec import Spec
from generator.imp.values import Arguments, call_as_imp
from generator.support.errors import CheckFailed
from generator.support.progress import progress

MAX_SOLVER_FAILURES = 3  # in one item; each may have cost the whole backstop


def prove_equivalents(decision: Decision, limits: ProofLimits) -> dict[str, Proof]:
    """Tries to prove each equivalent mutant, and returns the results by mutant id."""
    spec, proofs, failures = decision.spec, {}, 0
    mutants = [verdict.mutant for verdict in decision.verdicts if verdict.band is Band.EQUIVALENT]
    with progress(f"Proving {len(mutants):,} mutants", len(mutants)) as advance:
        for mutant in mutants:
            proof = proofs[mutant.id] = (
                prove(spec, mutant.program, limits)
                if failures < MAX_SOLVER_FAILURES
                else Proof(ProofStatus.UNKNOWN, reason=UnknownReason.NOT_TRIED)
            )
            failures += proof.reason in SOLVER_FAILURES
            if proof.counterexample is not None and spec.domain.spans(proof.counterexample):
                raise CheckFailed(
                    f"The engine finds mutant {mutant.id} equivalent, and it differs at "
                    f"{call_as_imp(spec.program.entry, proof.counterexample)}. "
                    "This is a fault in Veritem; please report it with the spec."
                )
            advance(1)
    return proofs


def prove(spec: Spec, variant: ir.Program, limits: ProofLimits) -> Proof:
    """Tries to prove one variant. Any solver failure gives `unknown`, so that all other results are repeatable."""
    try:
        return _prove(spec, variant, limits)
    except SolverFailed as failure:
        return Proof(ProofStatus.UNKNOWN, reason=failure.reason)
    finally:
        PROCESS.stop_if_spent()


def _prove(spec: Spec, variant: ir.Program, limits: ProofLimits) -> Proof:
    pair = ProgramPair(spec.program, variant, spec.domain.where, sorted_parameters(spec))
    fixed, near = _inputs(spec, limits.array_length)
    probed = guess(pair, copy(fixed))
    if probed is None and by_induction(pair, limits):
        return Proof(ProofStatus.PROVED, by_induction=True)
    # A path may have no input, so only a real one shows that the scope is not empty.
    if probed is None and by_paths(pair, limits) and any(map(pair.results, chain(copy(fixed), copy(near)))):
        return Proof(ProofStatus.PROVED)
    probed = guess(pair, copy(near)) if probed is None else probed
    found = search(pair, limits) if probed is None else probed
    if found is None:
        return Proof(ProofStatus.PROVED)
    lesser = replace(limits, resources=limits.resources // 4)
    if isinstance(found, tuple):
        found = shrink(pair, found)
    if found is UnknownReason.RESOURCES or (isinstance(found, tuple) and not _is_small(found)):
        small = search(pair, lesser, Among.SMALL)
        found = shrink(pair, small) if isinstance(small, tuple) else found
    if isinstance(found, UnknownReason):
        return Proof(ProofStatus.UNKNOWN, reason=found)
    if overflows_at(pair, found):
        without = search(pair, lesser, Among.NO_OVERFLOW)
        if without is None:
            return Proof(ProofStatus.REFUTED, found, Lesson.ONLY_OVERFLOW)
        if isinstance(without, tuple):
            found = shrink(pair, without, lambda point: not overflows_at(pair, point))
    return Proof(ProofStatus.REFUTED, found, lesson_at(pair, spec.domain, found))


@lru_cache(maxsize=1)
def _inputs(spec: Spec, longest: int) -> list[Iterator[Arguments]]:
    """An item's mutants share them. Each is made when a copy of its iterator first comes to it."""
    lists = fixed_inputs(spec.program, longest), near_the_domain(spec.program, spec.domain, longest)
    return [tee(points, 1)[0] for points in lists]


def _is_small(point: Arguments) -> bool:
    return all(abs(n) < SMALL for n in ints_in(point))
