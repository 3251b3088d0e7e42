"""Holds the engine to the reference interpreter. Each check takes a seed, and counts what it compared."""

import random
from collections import Counter
from functools import partial

from generator.decide.engine.hoisting import steady_runs
from generator.decide.engine.lanes.shape import Shape
from generator.decide.engine.machine import _MANY_POINTS, ORIGINAL, Compiled
from generator.decide.engine.sweep import results_at, sweep
from generator.decide.mutation import OPERATORS, mutants_of
from generator.imp.interpreter import Interpreter
from generator.imp.lowering import lower
from generator.imp.points import points_of
from generator.imp.values import Budget, as_json, size_of_point
from tests.helpers.cli import spec_of
from tests.helpers.programs import array_text, boundaries
from tests.helpers.rich_programs import rich_spec
from tests.helpers.scalar_programs import scalar_text

_MUTANTS = 12  # of each program
_MOST_LOOP_ENTRIES = 200_000  # of one program over its domain; the interpreter would take too long on more


def array_spec(chance, width):
    def ints(count):
        values = chance.sample(sorted({*range(-3, 5), *chance.sample(boundaries(width), 4)}), count)
        return ", ".join("MIN" if value == -(1 << width - 1) else str(value) for value in values)

    domain = f"a: {ints(3)}; b: {ints(2)}; xs: [], [{ints(1)}], [{ints(chance.randint(2, 5))}]; p: bool;"
    return spec_of(array_text(chance, width, domain))


def scalar_spec(chance, width):
    return spec_of(scalar_text(chance, width))


def plain(seed, width):
    chance = random.Random(seed)
    return _compared(chance.choice([array_spec, array_spec, scalar_spec])(chance, width), chance)


def lowered(seed, width):
    chance = random.Random(seed)
    return _compared(rich_spec(chance, width), chance)


def inlined(seed, width):
    """As a domain of many points is compiled."""
    chance = random.Random(seed)
    return _compared(chance.choice([array_spec, rich_spec])(chance, width), chance, points=_MANY_POINTS)


def lanes(seed, width):
    """Lanes hold at most 32 bits."""
    chance = random.Random(seed)
    shape = Shape(chance.randint(0, 3), chance.randint(1, 3))
    return _compared(
        scalar_spec(chance, min(width, 32)), chance, shape=shape, points=_MANY_POINTS * (seed % 2)
    )


def skipping(seed, width):
    chance = random.Random(seed)
    return _compared(chance.choice([array_spec, scalar_spec])(chance, width), chance, skipping=True)


def _compared(spec, chance, **method):
    mutants = mutants_of(spec.program, OPERATORS)
    variants = {mutant.id: mutant.program for mutant in chance.sample(mutants, min(len(mutants), _MUTANTS))}
    points, names = list(points_of(spec.domain)), list(variants)

    def swept_by(compiled):
        return sweep(compiled, names, spec.domain, False, lambda _: None)

    compiled = Compiled(spec.program, variants, **method)
    swept, counts = swept_by(compiled), Counter(programs=1)
    counts["hoisted"] += any(is_hoisted for _, is_hoisted in steady_runs(lower(spec.program)))
    if method:
        assert swept == swept_by(Compiled(spec.program, variants)), "the plain sweep tallies otherwise"

    def outcomes_of(name, over_budget_at):
        """The interpreter's, once the engine is known to give the same. None if there is no whole list."""
        interpreter, outcomes, entries = Interpreter(compiled.programs[name]), [], 0
        if over_budget_at is not None:
            assert interpreter.run(over_budget_at) is Budget.EXCEEDED, f"{name} is within budget"
            counts["over budget"] += 1
            return None
        for point, got in zip(points, results_at(compiled, [name], points)[name], strict=True):
            outcomes.append(interpreter.run(point))
            assert as_json(got) == as_json(outcomes[-1]), f"{name} is wrong at {point}"
            assert got is not Budget.EXCEEDED, f"the sweep missed that {name} goes over budget at {point}"
            counts["runs"] += 1
            if (entries := entries + interpreter.loop_entries) > _MOST_LOOP_ENTRIES:
                counts["too slow to finish"] += 1
                return None
        return tuple(outcomes)

    original = outcomes_of(ORIGINAL, swept.failure.point if swept.failure else None)
    by_outcomes, by_behaviour = {}, {}
    for name, tally in swept.tallies.items() if original else ():
        if outcomes := outcomes_of(name, tally.over_budget_at):
            differing = [point for point, a, b in zip(points, original, outcomes, strict=True) if a != b]
            witness = min(differing, key=partial(size_of_point, spec.program.entry), default=None)
            assert (tally.differing, tally.witness) == (len(differing), witness), f"{name} is tallied wrongly"
            twin = by_outcomes.setdefault(outcomes, name)
            assert by_behaviour.setdefault(tally.behaviour, name) == twin, f"{name} is in the wrong group"
            counts.update(mutants=1, differing=bool(differing))
    return counts
