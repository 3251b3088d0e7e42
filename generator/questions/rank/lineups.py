"""Sets of four programs whose rates are far apart, and whose order a vote among them does not give away."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, combinations, islice, pairwise

from generator.bank.readings import JOINER
from generator.decide.decision import compile_programs
from generator.decide.engine.sweep import results_at
from generator.decide.mutation import are_apart, with_changes
from generator.imp.points import points_of
from generator.imp.spec import SPEC_FILE
from generator.questions.variants import ItemVariants, Variant, decided
from generator.support.measures import spearman
from generator.support.randomness import SeededRandom

Lineup = tuple[Variant, ...]
SIZE = 4
_GAP = Fraction(5, 100)  # between any two programs' rates
_BEST_VOTE = 0.4  # the rho that a vote may score
_VOTING_POINTS = 3000
_MOST_TRIED = 24


def of_implementations(item: ItemVariants) -> list[Lineup]:
    """Programs that err on their own outvote each other's errors, so only those that share some will do."""
    apart = (four for four in combinations(item.implementations, SIZE) if _are_apart(item, four))
    return [four for four in islice(apart, _MOST_TRIED) if vote_score(item, four) <= _BEST_VOTE]


def of_mutants(item: ItemVariants) -> list[Lineup]:
    """The reference, two mutants, and a program with both changes. Two have each change, so every vote is a tie."""
    spec = item.spec
    unchanged = Variant(SPEC_FILE, spec.program, 0, None, (), None)
    mutants = SeededRandom(b"", "lineups").shuffled(
        m for m in item.candidates if m.is_disguised and m.differing
    )
    # First those with which the tests can be shown, and then those that leave room for a worse program.
    mutants.sort(key=lambda mutant: (bool(mutant.failed_tests), mutant.differing > item.points / 2))
    pairs = (
        (a, b, with_changes(spec.program, (a.mutant, b.mutant)))
        for *earlier, b in accumulate([mutant] for mutant in item.shown(mutants))
        for a in earlier
        if a.mutant and b.mutant and are_apart(a.mutant, b.mutant) and _are_apart(item, (unchanged, a, b))
    )
    tried = {a.name + JOINER + b.name: (a, b, both) for a, b, both in islice(pairs, _MOST_TRIED)}
    merged = decided(spec, {name: both for name, (_, _, both) in tried.items()})[1] if tried else {}
    lineups = {name: (unchanged, *tried[name][:2], both) for name, both in merged.items()}
    apart = {name: four[-1].program for name, four in lineups.items() if _are_apart(item, four)}
    showable = item.showable(apart)
    return [lineups[name] for name in apart if name in showable]


def vote_score(item: ItemVariants, programs: Sequence[Variant]) -> float:
    """The rho of ordering the programs by how often each is outvoted."""
    domain = item.spec.domain
    points = list(islice(points_of(domain), 0, None, -(-item.points // _VOTING_POINTS) | 1))
    compiled, labels = compile_programs(item.spec, {variant.name: variant.program for variant in programs})
    outvoted = [0] * len(programs)
    for outcomes in zip(*results_at(compiled, list(labels.values()), points).values(), strict=True):
        votes = Counter(outcomes)
        outvoted = [n + (votes[own] < max(votes.values())) for n, own in zip(outvoted, outcomes, strict=True)]
    return spearman(outvoted, [variant.differing for variant in programs])


def _are_apart(item: ItemVariants, programs: Iterable[Variant]) -> bool:
    counts = sorted(variant.differing for variant in programs)
    return all(more - fewer >= item.points * _GAP for fewer, more in pairwise(counts))


def as_released(item: ItemVariants, random: SeededRandom) -> Iterator[Variant]:
    """The draw of 0.2 and earlier, without which a paper that they sealed could not be drawn again."""
    mutants = [] if can_fill(item, [], item.implementations) else random.shuffled(item.mutants)
    variants = [*random.shuffled(item.implementations), *sorted(mutants, key=lambda m: bool(m.failed_tests))]
    chosen: list[Variant] = []
    for variant in variants:
        if (
            len(chosen) < SIZE
            and _are_apart(item, [*chosen, variant])
            and can_fill(item, [*chosen, variant], variants)
        ):
            chosen.append(variant)
            yield variant


def can_fill(item: ItemVariants, chosen: Sequence[Variant], among: Iterable[Variant]) -> bool:
    taken = list(chosen)
    for variant in sorted(among, key=lambda variant: variant.differing):
        if _are_apart(item, [*taken, variant]):
            taken.append(variant)
    return len(taken) >= SIZE
