"""Decides the equivalent mutants again on a larger domain, in case the declared one is merely too small."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from emitters.ir import Type
from generator.decide import workload
from generator.decide.bands import Band
from generator.decide.decision import Decision, MutantVerdict, compile_for, sweep_domain
from generator.decide.engine.sweep import Sweep, Tally
from generator.decide.mutation import Mutant
from generator.decide.widening import edits_to_include, larger_domains
from generator.imp import limits
from generator.imp.domains import Domain
from generator.imp.interpreter import Interpreter
from generator.imp.points import points_of
from generator.imp.sets import COUNTLESS
from generator.imp.spec import Spec
from generator.imp.values import Arguments, as_imp, call_as_imp

_DERIVED_WORK = limits.MAX_WORK // 100  # nobody asked for a derived domain, so it should not take long


@dataclass(frozen=True)
class StabilityLog:
    origin: Literal["stated", "derived", "complete"]
    domain: Domain | None
    points: int
    left_out: int
    unstable: dict[str, str]  # a message for each unstable mutant's id


def check_stability(decision: Decision, most_work: int = limits.MAX_WORK) -> StabilityLog:
    spec = decision.spec
    equivalents = [verdict for verdict in decision.verdicts if verdict.band is Band.EQUIVALENT]
    mutants = [verdict.mutant for verdict in equivalents]
    larger = (
        _stated(decision, spec.stability, mutants, most_work)
        if spec.stability
        else _derived(decision, mutants, most_work)
    )
    tallies = larger[1].tallies if larger else {}
    messages = {v.mutant.id: _instability(spec, v, tallies.get(v.mutant.id)) for v in equivalents}
    unstable = {name: message for name, message in messages.items() if message}
    if larger is None:
        return StabilityLog("complete", None, decision.points, 0, unstable)
    domain, swept = larger
    return StabilityLog(
        "stated" if spec.stability else "derived", domain, swept.points, swept.left_out, unstable
    )


def _sweep(spec: Spec, domain: Domain, mutants: list[Mutant], lenient: bool, most_work: int) -> Sweep:
    return sweep_domain(
        spec, compile_for(spec, domain, mutants), [m.id for m in mutants], domain, lenient, most_work
    )


def _holds_every_input(decision: Decision) -> bool:
    domain = decision.spec.domain
    return decision.points == math.prod(_values_of(p.type, domain.width) for p in domain.parameters)


def _values_of(kind: Type, width: int) -> int:
    if kind.is_scalar or kind.is_sequence:
        return {Type.BOOL: 2, Type.INT: 1 << width}.get(kind, COUNTLESS)
    return math.prod(_values_of(part, width) for part in kind.parts) + (kind.kind == "optional")


def _stated(
    decision: Decision, domain: Domain, mutants: list[Mutant], most_work: int
) -> tuple[Domain, Sweep]:
    spec = decision.spec
    workload.check_domain_size(spec, domain)
    workload.check_work(spec, domain, len(mutants) + 1)
    where = Interpreter(domain.where) if domain.where and domain.condition != spec.domain.condition else None
    sets = zip(spec.domain.sets, domain.sets, strict=True)
    is_within = not where and all(all(map(larger.__contains__, own)) for own, larger in sets)
    for point in () if is_within else points_of(spec.domain):
        if not domain.spans(point) or (where and where.run(point) is False):
            problem = f"`stability` lacks the declared point {call_as_imp(spec.program.entry, point)}"
            raise spec.source.error(domain.at, problem, _widening_advice(domain, point))
    swept = _sweep(spec, domain, mutants, lenient=False, most_work=most_work)
    if swept.points == decision.points and not _holds_every_input(decision):
        fix = "widen a set, or remove the block to have a larger domain derived"
        raise spec.source.error(domain.at, "`stability` holds no more points than the domain", fix)
    return domain, swept


def _derived(decision: Decision, mutants: list[Mutant], most_work: int) -> tuple[Domain, Sweep] | None:
    if _holds_every_input(decision):
        return None
    spec = decision.spec
    for allowed in (_DERIVED_WORK, limits.MAX_WORK):
        for domain in _candidates(spec.domain):
            if domain.most_points > limits.MAX_POINTS:
                continue
            if workload.work_fits(spec.program, domain, len(mutants) + 1, allowed):
                swept = _sweep(spec, domain, mutants, lenient=True, most_work=most_work)
                if swept.points > decision.points or swept.left_out:
                    return domain, swept
    fix = "add a `stability` block that holds every declared point and more"
    raise spec.source.error(spec.domain.at, "no larger domain can be derived within the limits", fix)


def _candidates(declared: Domain) -> Iterator[Domain]:
    yield from larger_domains(declared)
    if declared.where:  # it rejected every added point
        unfiltered = replace(declared, heading="stability", where=None)
        yield from (*larger_domains(unfiltered), unfiltered)


def _instability(spec: Spec, verdict: MutantVerdict, tally: Tally | None) -> str | None:
    mutant = verdict.mutant
    if tally and tally.over_budget_at is not None:
        point = tally.over_budget_at
    elif tally and tally.witness is not None:
        point = tally.witness
    elif verdict.failed_tests:
        point = verdict.failed_tests[0].arguments
    else:
        return None
    original, changed = (
        as_imp(Interpreter(program).run(point), program.result) for program in (spec.program, mutant.program)
    )
    before, after = mutant.change
    problem = f"mutant {mutant.id} (`{before}` to `{after}`) is equivalent on the domain, but not stable: "
    call = call_as_imp(spec.program.entry, point)
    if original == changed:
        return spec.source.message(
            mutant.at, f"{problem}like the original, it fails the test of {call}", "mend that"
        )
    problem += f"at {call} the original gives {original}, and the mutant {changed}"
    return spec.source.message(mutant.at, problem, _widening_advice(spec.domain, point))


def _widening_advice(domain: Domain, point: Arguments) -> str:
    edits = [f"`{edit}`" for edit in edits_to_include(domain, point)]
    block = domain.heading.split()[0]
    return (
        f"widen the `{block}` to " + " and ".join(edits) if edits else f"loosen the `where` of the `{block}`"
    )
