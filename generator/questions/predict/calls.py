"""Material for `predict` questions.

The stated outcome is chosen first, with two calls: one that gives it, and one at which only a mutant does.
The coin then picks the call, so nothing about the outcome can tell the answer.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from operator import ne

from generator.decide.engine.machine import ORIGINAL, Compiled
from generator.decide.engine.sweep import differences_at, results_at
from generator.imp.points import points_of
from generator.imp.spec import Spec
from generator.imp.values import Arguments, Result, as_imp, call_as_imp, size_of_point
from generator.questions.variants import Variant

_MOST = 60
_POINTS_SEARCHED = 3000
_MUTANTS_SEARCHED = 24
_SPREAD = 1237  # a prime: a stride through the points that does not follow any one parameter
_Measure = Callable[[Arguments], int]


@dataclass(frozen=True)
class Prediction:
    outcome: str  # as IMP
    true_at: Arguments
    false_at: Arguments


def predictions(spec: Spec, mutants: Sequence[Variant]) -> tuple[Prediction, ...]:
    """Finds outcomes to ask about. No two share a call, and none uses the call of a public test."""
    points, entry = _searched_points(spec), spec.program.entry
    # The rarely wrong mutants give the most plausible wrong outcomes.
    by_rate = {mutant.differing: mutant for mutant in mutants if mutant.differing}
    faulty = {by_rate[rate].name: by_rate[rate].program for rate in sorted(by_rate)[:_MUTANTS_SEARCHED]}
    compiled = Compiled(spec.program, faulty)
    right = results_at(compiled, [ORIGINAL], points)[ORIGINAL]
    giving: dict[Result, list[Arguments]] = {}
    for point, outcome in zip(points, right, strict=True):
        giving.setdefault(outcome, []).append(point)
    # Only a wrong outcome that is right for some other call is of use. Sharing those keeps long arrays small.
    known = {outcome: outcome for outcome in giving}
    wrong: dict[str, list[tuple[Arguments, Result]]] = {name: [] for name in faulty}
    for name, differences in differences_at(compiled, list(faulty), points):
        wrong[name] += [(points[n], known[got]) for n, got in differences if got in known]

    slips = [iter(slip) for slip in wrong.values()]
    used: set[Arguments] = set()
    length, size = cache(lambda point: len(call_as_imp(entry, point))), cache(partial(size_of_point, entry))
    found: list[Prediction] = []
    while slips and len(found) < _MOST:
        slip = slips.pop(0)
        for false_at, outcome in slip:
            if false_at not in used and (free := [point for point in giving[outcome] if point not in used]):
                true_at = _most_alike(free, false_at, length, size)
                found.append(Prediction(as_imp(outcome, spec.program.result), true_at, false_at))
                used |= {true_at, false_at}
                slips.append(slip)
                break
    return tuple(found)


def _searched_points(spec: Spec) -> list[Arguments]:
    """A fixed sample of points, spread over the domain, in which to look for questions."""
    step = -(-spec.domain.most_points // (10 * _POINTS_SEARCHED)) | 1
    tested = {test.arguments for test in spec.tests}
    points = [point for point in islice(points_of(spec.domain), 0, None, step) if point not in tested]
    return [points[n] for n in sorted(range(len(points)), key=lambda n: n % _SPREAD * 389 % _SPREAD)][
        :_POINTS_SEARCHED
    ]


def _most_alike(points: list[Arguments], other: Arguments, length: _Measure, size: _Measure) -> Arguments:
    """The call that looks most like the other: first in length, then in its arguments, and then in size."""
    for unlikeness in (
        lambda point: abs(length(point) - length(other)),
        lambda point: sum(map(ne, point, other)),
        lambda point: abs(size(point) - size(other)),
    ):
        least = min(found := list(map(unlikeness, points)))
        points = [point for point, own in zip(points, found, strict=True) if own == least]
    return points[0]
