"""Refuses, before any of it is done, work that is past the stated limits."""

from collections.abc import Iterator

from emitters import ir
from generator.decide.mutation import count_mutants
from generator.imp import limits
from generator.imp.calls import program_size
from generator.imp.domains import Domain
from generator.imp.interpreter import Interpreter
from generator.imp.sets import COUNTLESS
from generator.imp.spec import Spec
from generator.imp.values import LOOP_BUDGET, Budget

_PROBES = (0.5, 0.95, 0.05, 0.75, 0.25)  # how far through every set each probed point lies
_NODES_A_LOOP_ENTRY = 10


def check_program_size(spec: Spec) -> None:
    mutants, size = count_mutants(spec.program), program_size(spec.program)
    if mutants > limits.MAX_MUTANTS:
        problem = f"{mutants:,} mutants are past the limit of {limits.MAX_MUTANTS:,}"
    elif mutants * size > limits.MAX_COMPILED_NODES:
        problem = (
            f"{mutants:,} mutants of {size:,} nodes each are past the limit of {limits.MAX_COMPILED_NODES:,}"
        )
    else:
        return
    raise spec.source.error(spec.program.entry.at, problem, "split the spec into smaller items")


def check_domain_size(spec: Spec, domain: Domain, most: int = limits.MAX_POINTS, purpose: str = "") -> None:
    points = domain.most_points
    if points == 0:
        empty = next(
            p.name for p, members in zip(domain.parameters, domain.sets, strict=True) if not members.count
        )
        fix = "write a range from low to high; `a..b` excludes `b`"
        raise spec.source.error(domain.at, f"the domain is empty: `{empty}` has no members", fix)
    if points > most:
        count = f"{points:,}" if points < COUNTLESS else "more than 10^30"
        largest = max(zip(domain.parameters, domain.sets, strict=True), key=lambda pair: pair[1].count)[0]
        problem = f"the domain has {count} points before `where`, and the limit{purpose} is {most:,}"
        raise spec.source.error(
            domain.at, problem, f"narrow its sets; the largest is that of `{largest.name}`"
        )


def check_work(
    spec: Spec, domain: Domain, programs: int, most: int = limits.MAX_WORK, program: ir.Program | None = None
) -> None:
    """The cost of a run is taken from `program`, or else from the original."""
    if not work_fits(program or spec.program, domain, programs, most):
        problem = (
            f"running {programs:,} programs at {domain.most_points:,} points is past the limit on total work, "
            f"{most:,} steps"
        )
        raise spec.source.error(domain.at, problem, "narrow the domain, or shorten the loops")


def work_fits(program: ir.Program, domain: Domain, programs: int, most: int) -> bool:
    """An estimate from a few fixed points. It can refuse work; it decides nothing."""
    where_steps = program_size(domain.where) if domain.where else 0
    steps_a_run = (most // domain.most_points - where_steps) // programs - program_size(program)
    entries_left = steps_a_run // _NODES_A_LOOP_ENTRY * len(_PROBES)
    if entries_left >= (programs + 1) * LOOP_BUDGET * len(_PROBES) // programs:
        return True
    for entries in _probed_loop_entries(program, domain, programs):
        entries_left -= entries
        if entries_left < 0:
            break
    return entries_left >= 0


def _probed_loop_entries(program: ir.Program, domain: Domain, programs: int) -> Iterator[int]:
    original, where = Interpreter(program), Interpreter(domain.where) if domain.where else None
    for fraction in _PROBES:
        point = tuple(members.sample(fraction) for members in domain.sets)
        if where:
            admitted = where.run(point)
            yield where.loop_entries // programs  # `where` runs once for all of the programs
            if admitted is not True:
                continue
        if original.run(point) is not Budget.EXCEEDED:  # that is an error of its own, with a better message
            yield original.loop_entries
