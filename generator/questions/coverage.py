"""Which points tell which programs from the reference, and how to tell the most with the fewest points."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import compress

from emitters import ir
from generator.bank.programs import ItemPrograms
from generator.bank.readings import differ_in_one_detail
from generator.decide import workload
from generator.decide.decision import compile_programs, decide
from generator.decide.engine.sweep import differences_at, results_at
from generator.imp import limits
from generator.imp.diagnostics import SourceFile
from generator.imp.points import points_of
from generator.imp.spec import Spec, parse_spec
from generator.imp.values import Arguments, Budget, size_of_point
from generator.questions.variants import Variant

SELDOM = Fraction(15, 100)  # of the points, and of those on a boundary


@dataclass(frozen=True)
class Inputs:
    """A domain's points. Elsewhere in this module a point is its index here."""

    points: tuple[Arguments, ...]  # smallest first
    # Where an int is 0 or at an end of its set, an array or text has under two elements, or a value is absent
    boundary: tuple[int, ...]


def inputs_of(spec: Spec) -> Inputs:
    return _inputs(spec.source)


@lru_cache(maxsize=64)
def _inputs(source: SourceFile) -> Inputs:
    spec = parse_spec(source)
    workload.check_domain_size(spec, spec.domain, limits.MAX_TRACED_POINTS, " for hidden programs")
    points = sorted(points_of(spec.domain), key=lambda point: size_of_point(spec.program.entry, point))
    ints = ([v for v in values if type(v) is int] for values in zip(*points, strict=True))
    ends = [(min(some), max(some), 0) if some else () for some in ints]
    boundary = [
        any(
            len(v) < 2 if isinstance(v, tuple | str) else v is None or (type(v) is int and v in end)
            for v, end in zip(point, ends, strict=True)
        )
        for point in points
    ]
    everywhere = range(len(points))
    return Inputs(tuple(points), tuple(compress(everywhere, boundary)) or tuple(everywhere))


def trace(spec: Spec, programs: Mapping[str, ir.Program]) -> list[Variant]:
    """Decides the programs, keeping every point at which each differs. One that goes over budget is left out."""
    points, (compiled, labels) = inputs_of(spec).points, compile_programs(spec, programs)
    workload.check_loops(
        spec, spec.domain, compiled, {v: f"`{k}`" for k, v in labels.items()}, limits.MAX_WORK
    )
    tested = results_at(compiled, list(labels.values()), [test.arguments for test in spec.tests])
    differing = {label: list[int]() for label, results in tested.items() if Budget.EXCEEDED not in results}
    for label, found in differences_at(compiled, list(differing), points):
        if found and found[-1][1] is Budget.EXCEEDED:
            differing.pop(label, None)
        elif label in differing:
            differing[label] += (index for index, _ in found)
    variants = []
    for name, label in labels.items():
        if (where := differing.get(label)) is not None:
            failed = tuple(t for t, got in zip(spec.tests, tested[label], strict=True) if got != t.expected)
            witness = points[where[0]] if where else None
            variants.append(
                Variant(name, programs[name], len(where), witness, failed, None, differs_at=frozenset(where))
            )
    return variants


def hard_to_hit(spec: Spec, variants: Iterable[Variant]) -> tuple[Variant, ...]:
    """Those that pass the public tests, and that random and boundary inputs seldom hit; one for each set of points."""
    inputs, kept = inputs_of(spec), dict[frozenset[int], Variant]()
    for variant in variants:
        rates = (
            Fraction(variant.differing, len(inputs.points)),
            Fraction(len(variant.differs_at.intersection(inputs.boundary)), len(inputs.boundary)),
        )
        if 0 < max(rates) <= SELDOM and not variant.failed_tests:
            kept.setdefault(variant.differs_at, variant)
    return tuple(kept.values())


@lru_cache(maxsize=64)
def survivors(programs: ItemPrograms) -> tuple[Variant, ...]:
    """The reference's mutants that differ and pass the public tests. Anyone who has it can work them out."""
    spec = programs.spec
    if spec.domain.most_points > limits.MAX_TRACED_POINTS:
        return ()
    verdicts = [
        verdict
        for verdict in decide(spec, operators=programs.operators).verdicts
        if verdict.group and not verdict.failed_tests
    ]
    traced = {
        v.name: v for v in trace(spec, {str(v.group): v.mutant.program for v in verdicts})
    }  # one for each group
    return tuple(
        replace(traced[str(v.group)], name=v.mutant.id, program=v.mutant.program, mutant=v.mutant)
        for v in verdicts
    )


@lru_cache(maxsize=64)
def rare_mutants(programs: ItemPrograms) -> tuple[Variant, ...]:
    found = survivors(programs)
    return hard_to_hit(programs.spec, found) if found else ()


def rival_names(programs: ItemPrograms, reading: str) -> list[str]:
    """The readings that settle just one detail of the brief in another way."""
    return [name for name in programs.source.readings or () if differ_in_one_detail(name, reading)]


def greedy_cover(variants: Sequence[Variant]) -> list[tuple[int, float]]:
    """Points in turn, each hitting the most variants that are left, with the share of all that it adds."""
    left, chosen = [variant.differs_at for variant in variants if variant.differing], []
    while left:
        hits = Counter(point for where in left for point in where)
        best = max(sorted(hits), key=hits.__getitem__)
        chosen.append((best, hits[best] / len(variants)))
        left = [where for where in left if best not in where]
    return chosen


def best_cover(variants: Sequence[Variant], count: int) -> tuple[int, tuple[int, ...]]:
    """Exactly the most of a few variants that `count` points can hit, and the fewest points that do it."""
    hit: dict[int, int] = defaultdict(int)
    for number, variant in enumerate(variants):
        for point in variant.differs_at:
            hit[point] |= 1 << number
    smallest = {hit[point]: point for point in sorted(hit, reverse=True)}
    reached: dict[int, tuple[int, ...]] = {0: ()}
    for _ in range(count):
        for so_far, points in list(reached.items()):
            for more, point in smallest.items():
                reached.setdefault(so_far | more, (*points, point))
    most = max(reached, key=int.bit_count)
    return most.bit_count(), reached[most]
