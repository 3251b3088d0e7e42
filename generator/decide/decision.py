"""Decides every mutant of a spec on its declared domain."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from emitters import ir
from generator.decide import workload
from generator.decide.bands import Band, band_of, difficulty
from generator.decide.engine.lanes.shape import shape_for
from generator.decide.engine.machine import ORIGINAL, Compiled
from generator.decide.engine.probe import skipping_pays
from generator.decide.engine.sweep import Sweep, Tally, results_at, results_by_chunk, sweep
from generator.decide.mutation import Mutant, mutants_of
from generator.imp import limits
from generator.imp.declarations import PublicTest
from generator.imp.domains import WHERE, Domain
from generator.imp.spec import Spec
from generator.imp.values import (
    LOOP_BUDGET,
    Arguments,
    Budget,
    Result,
    as_imp,
    call_as_imp,
    longest_array,
    size_of_point,
)
from generator.support.progress import progress
from generator.support.released import FIRST_OPERATORS

_NEARLY_ALL = Fraction(9, 10)
_UNREACHED = {
    "true": "no point reaches this branch",
    "false": "no point reaches the branch where this condition is false",
    "loop": "no point reaches the body of this loop",
}


@dataclass(frozen=True)
class MutantVerdict:
    """The verdict on one mutant. The fields after `band` are None if it is undecided."""

    mutant: Mutant
    band: Band
    differing: int | None = None
    witness: Arguments | None = None
    failed_tests: tuple[PublicTest, ...] | None = None
    difficulty: float | None = None
    group: str | None = None  # the id of the first mutant that differs in just the same way

    @property
    def killed_by(self) -> int | None:
        return None if self.failed_tests is None else len(self.failed_tests)


@dataclass(frozen=True)
class Decision:
    """The verdicts on all of a spec's mutants."""

    spec: Spec
    operators: tuple[str, ...]
    points: int
    verdicts: tuple[MutantVerdict, ...]
    failed_tests: tuple[tuple[PublicTest, Result], ...]  # by the original, with what it gave
    warnings: tuple[str, ...]

    @property
    def distinct(self) -> int:
        return len({verdict.group for verdict in self.verdicts} - {None})

    def test_failures(self, severity: str) -> list[str]:
        messages = []
        for test, result in self.failed_tests:
            call = call_as_imp(self.spec.program.entry, test.arguments)
            got, expected = (as_imp(outcome, self.spec.program.result) for outcome in (result, test.expected))
            problem = f"a public test fails: {call} gives {got}, not {expected}"
            messages.append(
                self.spec.source.message(test.at, problem, "mend the function or the test", severity)
            )
        return messages


def decide(
    spec: Spec, most_work: int = limits.MAX_WORK, operators: Collection[str] = FIRST_OPERATORS
) -> Decision:
    workload.check_domain_size(spec, spec.domain)
    workload.check_program_size(spec, operators)
    mutants = mutants_of(spec.program, operators)
    workload.check_work(spec, spec.domain, len(mutants) + 1)
    compiled = compile_for(spec, spec.domain, mutants)

    failed_by_original, failed = _run_tests(spec, compiled, mutants)
    swept = sweep_domain(spec, compiled, list(failed), spec.domain, most_work=most_work)

    groups: dict[Hashable, str] = {}
    verdicts = tuple(
        _verdict(mutant, swept.tallies.get(mutant.id), swept.points, failed.get(mutant.id, ()), groups)
        for mutant in mutants
    )
    return Decision(
        spec, tuple(operators), swept.points, verdicts, failed_by_original, _domain_warnings(spec, swept)
    )


def _run_tests(
    spec: Spec, compiled: Compiled, mutants: Sequence[Mutant]
) -> tuple[tuple[tuple[PublicTest, Result], ...], dict[str, list[PublicTest]]]:
    """Returns the tests that the original fails, with its results, and those failed by each mutant within budget."""
    points = [test.arguments for test in spec.tests]
    given = list(zip(spec.tests, results_at(compiled, [ORIGINAL], points)[ORIGINAL], strict=True))
    for test, result in given:
        if result is Budget.EXCEEDED:
            raise spec.source.error(test.at, "the original goes over budget on this test", _budget(spec))
    failed: dict[str, list[PublicTest]] = {mutant.id: [] for mutant in mutants}
    for name, start, results in results_by_chunk(compiled, list(failed), points):
        if Budget.EXCEEDED in results:
            failed.pop(name, None)
        elif name in failed:
            pairs = zip(spec.tests[start:], results, strict=False)
            failed[name] += [test for test, got in pairs if got != test.expected]
    return tuple((test, got) for test, got in given if got != test.expected), failed


def compile_for(spec: Spec, domain: Domain, mutants: Sequence[Mutant]) -> Compiled:
    where = {WHERE: domain.where} if domain.where else {}
    programs = {mutant.id: mutant.program for mutant in mutants}
    skipping = skipping_pays(spec.program, domain, len(mutants))
    return Compiled(
        spec.program, where | programs, shape_for(spec.program, domain), skipping, domain.most_points
    )


def compare_programs(
    spec: Spec, programs: Mapping[str, ir.Program], most_work: int = limits.MAX_WORK
) -> Sweep:
    """Runs any programs beside the original on the whole domain. The tallies have the programs' names."""
    compiled, labels = compile_programs(spec, programs)
    swept = sweep_domain(spec, compiled, list(labels.values()), spec.domain, most_work=most_work)
    return replace(swept, tallies={name: swept.tallies[label] for name, label in labels.items()})


def compile_programs(spec: Spec, programs: Mapping[str, ir.Program]) -> tuple[Compiled, dict[str, str]]:
    """Compiles programs of any names, and gives the label under which each is exported."""
    for program in programs.values():
        workload.check_work(spec, spec.domain, len(programs), program=program)
    labels = {name: f"program {number}" for number, name in enumerate(programs, 1)}
    where = {WHERE: spec.domain.where} if spec.domain.where else {}
    return Compiled(spec.program, where | {labels[name]: programs[name] for name in programs}), labels


def sweep_domain(
    spec: Spec,
    compiled: Compiled,
    variants: Sequence[str],
    domain: Domain,
    lenient: bool = False,
    most_work: int = limits.MAX_WORK,
    checks_loops: bool = True,
) -> Sweep:
    """Runs the variants on the whole domain, and reports a fault in the domain as an error in the spec."""
    if checks_loops:
        workload.check_loops(spec, domain, compiled, {name: f"`{name}`" for name in variants}, most_work)
    with progress(f"Running {len(variants):,} mutants", domain.most_points) as advance:
        swept = sweep(compiled, variants, domain, lenient, advance)
    where_at = domain.where.entry.at if domain.where else domain.at
    if failure := swept.failure:
        call = call_as_imp(spec.program.entry, failure.point)
        if failure.program == ORIGINAL:
            raise spec.source.error(domain.at, f"the original goes over budget at {call}", _budget(spec))
        if failure.result is Budget.EXCEEDED:
            raise spec.source.error(where_at, f"`where` goes over budget at {call}", _budget(spec))
        problem = f"`where` ends in {as_imp(failure.result, ir.Type.BOOL)} at {call}"
        raise spec.source.error(where_at, problem, "rule that case out first: `where a != 0 && ...`")
    if not swept.points:
        raise spec.source.error(where_at, "the domain is empty: `where` is false at every point", "loosen it")
    return swept


def _budget(spec: Spec) -> str:
    return (
        f"use smaller inputs: a run may enter loop bodies {LOOP_BUDGET:,} times, "
        f"and build arrays of up to {longest_array(spec.program.width):,} elements"
    )


def _verdict(
    mutant: Mutant,
    tally: Tally | None,
    points: int,
    failed: Sequence[PublicTest],
    groups: dict[Hashable, str],
) -> MutantVerdict:
    if tally is None or tally.over_budget_at is not None:
        return MutantVerdict(mutant, Band.UNDECIDED)
    size = None if tally.witness is None else size_of_point(mutant.original.entry, tally.witness)
    return MutantVerdict(
        mutant,
        band=band_of(tally.differing, points),
        differing=tally.differing,
        witness=tally.witness,
        failed_tests=tuple(failed),
        difficulty=difficulty(tally.differing, points, size, len(failed)),
        group=groups.setdefault(tally.behaviour, mutant.id) if tally.differing else None,
    )


def _domain_warnings(spec: Spec, swept: Sweep) -> tuple[str, ...]:
    """Warns of a domain that makes mutants look equivalent when they are not."""
    fix = "add points that do: a change that is never reached looks equivalent"
    found = [spec.source.message(at, _UNREACHED[kind], fix, "warning") for at, kind in swept.unreached]
    if swept.commonest and swept.commonest[1] >= _NEARLY_ALL * swept.points:
        outcome, count = swept.commonest
        text, share = as_imp(outcome, spec.program.result), 100 * count // swept.points
        problem = f"one outcome, {text:.60}, covers at least {share}% of the points"
        fix = (
            "add points with other outcomes, or trim these with `where`: mutants hide behind a common outcome"
        )
        found.append(spec.source.message(spec.domain.at, problem, fix, "warning"))
    return tuple(found)
