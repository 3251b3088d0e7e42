"""Checks the proofs that an audit publishes.

The interpreter settles a counterexample in any version. How far a solver gets depends on its build, so only
the same one must say the same; another may fail to confirm a claim, which shows nothing against it. Nor does a
solver that meets a backstop, here or where the site was built.
"""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from emitters import ir
from generator import __version__
from generator.appeal.report import AppealReport
from generator.bank.recording import proof_of, proof_scope
from generator.bank.records import ItemRecord, ProofScope
from generator.decide.proof.backstop import SolverFailed
from generator.decide.proof.counterexamples import ProgramPair, lesson_at
from generator.decide.proof.guessing import fixed_inputs, guess
from generator.decide.proof.induction import by_induction
from generator.decide.proof.paths import by_paths
from generator.decide.proof.proving import prove
from generator.decide.proof.results import SOLVER_FAILURES, Lesson, Proof, ProofStatus, UnknownReason
from generator.decide.proof.scope import (
    MOST_ARRAY_LENGTH,
    ProofLimits,
    limits_for,
    scope_text,
    sorted_parameters,
)
from generator.decide.proof.search import Among, search
from generator.decide.proof.solver import solver_name
from generator.imp.spec import Spec
from generator.imp.values import call_as_imp, read_arguments
from generator.support.extras import is_installed

_MORE_EFFORT = 10  # for another solver's claims; a site's own limits could be made to last for ever


def checked_proofs(
    item: ItemRecord, spec: Spec, equivalents: Mapping[str, ir.Program], report: AppealReport
) -> dict[str, Proof]:
    """Checks the published proofs of these mutants, and returns those that are well formed."""
    scope, claims = item.proof_scope, {m.id: proof_of(m) for m in item.mutants if m.id in equivalents}
    if scope is None or not 0 <= scope.array_length <= MOST_ARRAY_LENGTH:
        if scope or any(claims.values()):
            report.faults.append(f"{item.name}: its proofs state no scope that a build could have")
        return {}
    ordered = sorted_parameters(spec) if scope.keeps_order else ()
    text = scope_text(spec, scope.array_length, ordered)
    report.text(f"{item.name}, the proofs' scope", scope.text, text, item.tool_version)
    has_solver = is_installed("proofs")
    repeatable = has_solver and item.tool_version == __version__ and scope.solver == solver_name()
    limits = limits_for(spec)
    if repeatable:
        report.verdict(f"{item.name}, the proofs' limits", scope, proof_scope(spec, limits))
    kept = {}
    for name, claim in claims.items():
        what, pair = (
            f"{item.name}, mutant {name}",
            ProgramPair(spec.program, equivalents[name], spec.domain.where, ordered),
        )
        if claim is None or not _is_well_formed(claim):
            report.faults.append(f"{what}: its proof is missing, or its fields do not fit together")
        elif claim.counterexample is not None and not _differs(pair, claim):
            report.faults.append(f"{what}: the reference interpreter does not confirm its counterexample")
        else:
            kept[name] = claim
            if claim.reason in SOLVER_FAILURES:
                continue
            if (
                repeatable
                and (found := _proved_again(spec, pair.variant, limits)).reason not in SOLVER_FAILURES
            ):
                for field in ("status", "counterexample", "lesson", "reason", "by_induction"):
                    report.verdict(f"{what}, proof's {field}", getattr(claim, field), getattr(found, field))
                continue
            _confirm(what, pair, claim, scope, report)
            if claim.counterexample is not None and claim.lesson is not Lesson.ONLY_OVERFLOW:
                lesson = lesson_at(pair, spec.domain, claim.counterexample)
                report.text(f"{what}, lesson", claim.lesson, lesson, item.tool_version)
    return kept


@cache
def _proved_again(spec: Spec, variant: ir.Program, limits: ProofLimits) -> Proof:
    """`prove`, cached: the key and the item's audit publish the same proofs."""
    return prove(spec, variant, limits)


def _is_well_formed(claim: Proof) -> bool:
    refuted, unknown = claim.status is ProofStatus.REFUTED, claim.status is ProofStatus.UNKNOWN
    given = [field is not None for field in (claim.counterexample, claim.lesson, claim.reason)]
    return given == [refuted, refuted, unknown] and not (claim.by_induction and (refuted or unknown))


def _differs(pair: ProgramPair, claim: Proof) -> bool:
    try:
        return pair.differs(read_arguments(json.dumps(claim.counterexample), pair.original))
    except ValueError:
        return False


def _confirm(what: str, pair: ProgramPair, claim: Proof, scope: ProofScope, report: AppealReport) -> None:
    """Tries to confirm the two claims that need a solver: "proved", and "differs only on overflow"."""
    if claim.status is ProofStatus.PROVED:
        among, words = Among.ALL, "proved"
    elif claim.lesson is Lesson.ONLY_OVERFLOW:
        among, words = Among.NO_OVERFLOW, "differing only on overflow"
    else:
        return
    if not is_installed("proofs"):
        report.uncompared.append('the proofs: they need the `proofs` extra: pip install "veritem[proofs]"')
        return
    usual = ProofLimits(scope.array_length, gates=None)
    limits = replace(usual, resources=usual.resources * _MORE_EFFORT, nodes=usual.nodes * _MORE_EFFORT)
    probed = guess(pair, fixed_inputs(pair.original, scope.array_length)) if among is Among.ALL else None
    try:
        if probed is None and claim.by_induction and by_induction(pair, limits):
            return
        is_shown = probed is not None or (among is Among.ALL and by_paths(pair, limits))
        found = probed if is_shown else search(pair, limits, among)
    except SolverFailed as failure:
        found = failure.reason
    if isinstance(found, UnknownReason):
        report.uncompared.append(
            f"{what}: is published as {words} by {scope.solver:.60}; {solver_name()} settles nothing here ({found})"
        )
    elif found is None and claim.by_induction:
        report.uncompared.append(
            f"{what}: is published as proved by induction; "
            f"{solver_name()} confirms it up to length {scope.array_length}"
        )
    elif found is not None:
        call = call_as_imp(pair.original.entry, found)
        report.faults.append(f"{what}: is published as {words}, but it differs at {call}")
