"""The contract's verdicts, worked out the slow way with the reference interpreter."""

from generator.imp.interpreter import Interpreter
from generator.imp.points import points_of
from generator.imp.values import Budget, size_of


def by_the_contract(spec, mutants):
    points = list(points_of(spec.domain))
    original = list(map(Interpreter(spec.program).run, points))
    groups, rows = {}, []
    for mutant in mutants:
        run = Interpreter(mutant.program).run
        outcomes, tested = tuple(map(run, points)), [run(test.arguments) for test in spec.tests]
        if Budget.EXCEEDED in (*outcomes, *tested):
            rows.append((None, None, None, None))
            continue
        differing = [point for point, a, b in zip(points, original, outcomes, strict=True) if a != b]
        witness = min(differing, key=lambda point: sum(map(size_of, point)), default=None)
        killed = sum(got != test.expected for got, test in zip(tested, spec.tests, strict=True))
        rows.append(
            (len(differing), witness, killed, groups.setdefault(outcomes, mutant.id) if differing else None)
        )
    return len(points), rows


def as_rows(decision):
    return decision.points, [(v.differing, v.witness, v.killed_by, v.group) for v in decision.verdicts]
