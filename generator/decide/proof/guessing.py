"""Looks for a counterexample among fixed lists of inputs, which finds most of them sooner than a solver."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import TypeVar

from emitters import ir
from generator.decide.proof.counterexamples import ProgramPair
from generator.decide.proof.scope import ProofLimits, longest_in
from generator.imp.domains import Domain
from generator.imp.values import LOOP_BUDGET, Arguments, Value, longest_array, total_length

T = TypeVar("T")
_FIXED_INPUTS = 300
_NEAR_INPUTS = 3000
_MOST_LITERALS = 12  # of which products are tried
_BUDGET = 1000  # of one run; a long one would take the time of many


def guess(pair: ProgramPair, points: Iterable[Arguments]) -> Arguments | None:
    """The first of the points at which the programs differ."""
    brief = ProgramPair(pair.original, pair.variant, pair.where, pair.ordered, _BUDGET)
    types, longest = pair.original.entry.signature[0], longest_array(pair.original.width)
    for drawn in points:
        point = tuple(tuple(sorted(v)) if n in pair.ordered else v for n, v in enumerate(drawn))  # type: ignore[arg-type,type-var]
        if brief.differs(point) and max(map(total_length, point, types), default=0) <= longest:
            return point
        if brief.loop_entries > LOOP_BUDGET:
            break
    return None


def fixed_inputs(program: ir.Program, longest: int) -> Iterator[Arguments]:
    """A fixed pseudo-random list of inputs. The first third have only small values, and most have short arrays."""
    low, high = ir.int_range(program.width)
    literals = {n.value for n in program.nodes() if isinstance(n, ir.Integer) and 0 <= n.value < 128}
    small = sorted({*range(-3, 6), *literals})
    letters = sorted({*"abA0 ", *(c for n in program.nodes() if isinstance(n, ir.Text) for c in n.value)})
    extreme = [low, low + 1, high - 1, high, low // 2, high // 2 + 1, 1 << program.width // 2]
    longest = min(longest, longest_array(program.width))
    short = min(longest, ProofLimits.array_length)
    chance = random.Random(0).random  # the one method whose sequence Python promises to keep

    def below(count: int) -> int:
        return int(chance() * count)

    def value(kind: ir.Type, length: int, wildness: float) -> Value:
        if kind is ir.Type.BOOL:
            return chance() < 0.5
        if kind is ir.Type.INT:
            pool = extreme if chance() < wildness else small
            return pool[below(len(pool))]
        if kind.kind == "optional":
            return None if chance() < 0.3 else value(kind.present, length, wildness)
        if kind.kind == "tuple":
            return tuple(value(part, length, wildness) for part in kind.parts)
        count = length if chance() < 0.7 else below(short + 1)
        if kind is ir.Type.STR:
            return "".join(letters[below(len(letters))] for _ in range(count))
        return tuple(value(kind.element, min(length, short), wildness) for _ in range(count))

    for number in range(_FIXED_INPUTS):
        length = below((short if number % 5 else longest) + 1)
        wildness = 0.3 * (3 * number // _FIXED_INPUTS)
        yield tuple(value(parameter.type, length, wildness) for parameter in program.entry.parameters)


def near_the_domain(program: ir.Program, domain: Domain, longest: int) -> Iterator[Arguments]:
    """Points of the domain's sets, with some ints negated, or replaced by one that means something to the program."""
    (low, high), width = ir.int_range(program.width), program.width
    literals = sorted({n.value for n in program.nodes() if isinstance(n, ir.Integer)} - {-1, 0, 1})
    bounds = {n.bound for n in program.nodes() if isinstance(n, ir.While | ir.Function) and n.bound}
    products = [a * b for a, b in combinations(literals[-_MOST_LITERALS:], 2)]
    pools = [pool for pool in ([width], sorted(bounds), literals, products, [high]) if pool]
    chance = random.Random(0).random

    def pick(choices: Sequence[T]) -> T:
        return choices[int(chance() * len(choices))]

    def moved(value: Value, theme: int, share: float) -> Value:
        if isinstance(value, tuple):
            return tuple(moved(part, theme, share) for part in value)
        if type(value) is not int or chance() >= share:
            return value
        new = pick(
            [theme, theme, theme - 1, theme + 1, theme * value - pick([0, 1]), -theme, 1 - theme, -value]
        )
        return min(max(new, low), high)

    for _ in range(_NEAR_INPUTS):
        drawn = tuple(members.drawn(chance) for members in domain.sets)
        if max(map(longest_in, drawn), default=0) <= longest:
            theme = pick(pick(pools))
            yield tuple(moved(value, theme, pick([0, 0.5, 1])) for value in drawn)
