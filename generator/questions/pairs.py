"""Pairs of an equivalent mutant and a differing one that look alike. A coin chooses which is shown."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from generator.decide.bands import Band, band_of
from generator.questions.variants import ItemVariants, Variant
from generator.support.randomness import SeededRandom


@dataclass(frozen=True)
class MutantPair:
    clean: Variant
    defective: tuple[Variant, ...]  # those that look most like it
    same_length: bool


PairGroups = tuple[tuple[MutantPair, ...], ...]


def pair_groups(item: ItemVariants, mutants: Iterable[Variant], alike_in: str | None) -> PairGroups:
    """Pairs up those candidates that can be shown, in one group for each value of the attribute `alike_in`."""
    values = {variant: getattr(variant.mutant, alike_in) if alike_in else "" for variant in mutants}
    paired = {values[v] for v in values if v.differing} & {values[v] for v in values if not v.differing}
    groups = defaultdict(list)
    for candidate, value in values.items():
        for variant in item.shown([candidate]) if value in paired else ():
            groups[value].append(variant)
    return tuple(filter(None, (_closest(item, group) for group in groups.values())))


def _closest(item: ItemVariants, group: Sequence[Variant]) -> tuple[MutantPair, ...]:
    """Keeps the pairs that are closest in length, so that a program's length does not hint at the answer."""

    def unlikeness(clean: Variant, defective: Variant) -> tuple[int, bool]:
        return abs(clean.length - defective.length), band_of(
            defective.differing, item.points
        ) is Band.TOO_EASY

    pairs = [(a, b) for a in group if not a.differing for b in group if b.differing]
    least = min((unlikeness(*pair) for pair in pairs), default=(0, False))
    closest = defaultdict(list)
    for clean, defective in pairs:
        if unlikeness(clean, defective) == least:
            closest[clean].append(defective)
    return tuple(MutantPair(clean, tuple(defective), least[0] == 0) for clean, defective in closest.items())


def draw_pairs(groups: PairGroups, count: int, random: SeededRandom) -> list[tuple[Variant, Variant]]:
    """Draws a pair from each of `count` groups, preferring groups whose pairs are equally long."""
    ordered = sorted(random.shuffled(groups), key=lambda group: not group[0].same_length)
    return [(pair.clean, random.choice(pair.defective)) for pair in map(random.choice, ordered[:count])]
