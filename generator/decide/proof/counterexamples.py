"""The work on counterexamples that needs no solver: confirming, shrinking and explaining them."""

from collections.abc import Callable, Iterator

from emitters import ir
from generator.decide.proof import arrays
from generator.decide.proof.execution import execute
from generator.decide.proof.results import Lesson
from generator.decide.proof.scope import ascends, says_sorted
from generator.decide.proof.terms import Terms, TooLarge
from generator.imp.domains import Domain
from generator.imp.flat import flatten
from generator.imp.interpreter import Interpreter
from generator.imp.lowering import lower
from generator.imp.sets import ParameterSet
from generator.imp.values import (
    LOOP_BUDGET,
    Arguments,
    Budget,
    Result,
    Trap,
    Value,
    parts_of,
)

_MOST_SHRINKS = 1500
_MOST_NODES = 20_000
_PLAINEST = "abcAB01 ."


class ProgramPair:
    """An original and a variant, run by the reference interpreter, which confirms every counterexample."""

    def __init__(
        self,
        original: ir.Program,
        variant: ir.Program,
        where: ir.Program | None,
        ordered: tuple[int, ...] = (),
        budget: int = LOOP_BUDGET,
    ) -> None:
        self.original, self.variant, self.where = original, variant, where
        self.ordered = ordered  # the places of the arguments that must ascend
        self.lowered = lower(original), lower(variant)
        self._programs = Interpreter(original, budget), Interpreter(variant, budget)
        self._where = Interpreter(where, budget) if where else None
        self.loop_entries = 0  # of all its runs

    def results(self, point: Arguments) -> tuple[Result, Result] | None:
        """Both programs' results at the point, or None if it is out of order or the domain's `where` rejects it."""
        if not all(ascends(point[place]) for place in self.ordered):
            return None
        admitted = self._run(self._where, point) if self._where else True
        if admitted is Budget.EXCEEDED:
            return admitted, admitted
        if admitted is not True:
            return None
        expected = self._run(self._programs[0], point)
        return expected, expected if expected is Budget.EXCEEDED else self._run(self._programs[1], point)

    def differs(self, point: Arguments) -> bool:
        results = self.results(point)
        return results is not None and Budget.EXCEEDED not in results and results[0] != results[1]

    def _run(self, interpreter: Interpreter, point: Arguments) -> Result:
        result = interpreter.run(point)
        self.loop_entries += interpreter.loop_entries
        return result


def shrink(
    pair: ProgramPair, point: Arguments, keeps: Callable[[Arguments], bool] = lambda _: True
) -> Arguments:
    """Simplifies a counterexample for as long as the programs still differ there and `keeps` accepts it."""
    most_entries, tries, improved = pair.loop_entries + LOOP_BUDGET, 0, True
    while improved:
        improved = False
        for plainer in _plainer_points(point, pair.original):
            tries += 1
            if tries > _MOST_SHRINKS or pair.loop_entries > most_entries:
                break
            if pair.differs(plainer) and keeps(plainer):
                point, improved = plainer, True
                break
    return point


def ints_in(value: Value) -> Iterator[int]:
    if isinstance(value, tuple):
        yield from (n for part in value for n in ints_in(part))
    elif type(value) is int:
        yield value


def _plainer_points(point: Arguments, program: ir.Program) -> Iterator[Arguments]:
    # Values that must stay equal can only change together.
    ints, width = list(ints_in(point)), program.width
    for old in dict.fromkeys(n for n in ints if ints.count(n) > 1):
        yield from (tuple(_swapped(v, old, new) for v in point) for new in _plainer_ints(old, width))
    yield from _with_plainer_parts(list(zip(point, program.entry.signature[0], strict=True)), width)


def _swapped(value: Value, old: int, new: int) -> Value:
    if isinstance(value, tuple):
        return tuple(_swapped(element, old, new) for element in value)
    return new if value == old and not isinstance(value, bool) else value


def _with_plainer_parts(parts: list[tuple[Value, ir.Type]], width: int) -> Iterator[Arguments]:
    values = [value for value, _ in parts]
    for place, part in enumerate(parts):
        yield from ((*values[:place], new, *values[place + 1 :]) for new in _plainer_values(*part, width))


def _plainer_values(value: Value, kind: ir.Type, width: int) -> Iterator[Value]:
    kind = kind.present
    if isinstance(value, str | tuple) and kind.is_sequence:
        yield from (value[:place] + value[place + 1 :] for place in range(len(value)))  # type: ignore[operator]
    if isinstance(value, str):
        yield from (
            value.replace(old, new) for old in dict.fromkeys(value) for new in _PLAINEST.partition(old)[0]
        )
    elif isinstance(value, tuple):
        yield from _with_plainer_parts(parts_of(value, kind), width)
    elif isinstance(value, bool):
        yield from [False] * value
    elif value is not None:
        yield from _plainer_ints(value, width)


def _plainer_ints(value: int, width: int) -> list[int]:
    low, high = ir.int_range(width)

    def cost(n: int) -> tuple[int, int, bool]:
        """Ranks ints by simplicity: small ones, then the limits and their neighbours, then powers of two."""
        if abs(n) < min(1000, high - 2):
            return 0, abs(n), n < 0
        if (edge := min(high - n, n - low)) <= 2:
            return 1, edge, n < 0
        return 2 if abs(n).bit_count() == 1 else 3, abs(n), n < 0

    sign, bits = -1 if value < 0 else 1, abs(value).bit_length()
    nearer = (value - sign * (abs(value) >> shift) for shift in range(1, min(bits, 8)))
    powers = (sign << shift for shift in (4, 5, 6, bits, max(bits - 1, 0)))
    choices = {*range(-8, 9), high, low, high - 1, low + 1, -value, value - sign, *nearer, *powers}
    return sorted((n for n in choices if low <= n <= high and cost(n) < cost(value)), key=cost)


def overflows_at(pair: ProgramPair, point: Arguments) -> bool:
    """Whether either program overflows at this point; False if the run is too long to tell. It needs no solver."""
    flat = map(flatten, point, pair.original.entry.signature[0])
    arguments = [arrays.of(*value) if isinstance(value, tuple) else value for value in flat]
    t = Terms(pair.original.width, _MOST_NODES)
    try:
        runs = (execute(t, p, arguments, 0, watch_overflow=True) for p in pair.lowered)
        return any(run.overflowed is True for run in runs)
    except TooLarge:
        return False


def lesson_at(pair: ProgramPair, domain: Domain, point: Arguments) -> Lesson:
    if overflows_at(pair, point):
        return Lesson.OVERFLOW
    if any(map(_breaks_order, domain.sets, point)):
        return Lesson.UNSORTED
    return Lesson.TRAP if any(isinstance(r, Trap) for r in pair.results(point) or ()) else Lesson.OUTSIDE


def _breaks_order(members: ParameterSet, value: Value) -> bool:
    return says_sorted(members) and isinstance(value, tuple) and not ascends(value)
