"""Warnings about a domain that makes mutants look equivalent when they are not."""

from fractions import Fraction

from generator.decide.engine.sweep import Sweep
from generator.imp.spec import Spec
from generator.imp.values import as_imp

_NEARLY_ALL = Fraction(9, 10)
_UNREACHED = {
    "true": "no point reaches this branch",
    "false": "no point reaches the branch where this condition is false",
    "loop": "no point reaches the body of this loop",
}


def domain_warnings(spec: Spec, swept: Sweep) -> tuple[str, ...]:
    fix = "add points that do: a change that is never reached looks equivalent"
    found = [spec.source.message(at, _UNREACHED[kind], fix, "warning") for at, kind in swept.unreached]
    if swept.commonest and swept.commonest[1] >= _NEARLY_ALL * swept.points:
        outcome, count = swept.commonest
        problem = f"one outcome, {as_imp(outcome):.60}, covers at least {100 * count // swept.points}% of the points"
        fix = (
            "add points with other outcomes, or trim these with `where`: mutants hide behind a common outcome"
        )
        found.append(spec.source.message(spec.domain.at, problem, fix, "warning"))
    return tuple(found)
