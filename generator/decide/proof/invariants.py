"""What induction guesses to hold at every turn of a loop: of one program's variables, or between two programs'."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from emitters import ir
from generator.decide.proof import arrays, unbounded
from generator.decide.proof.arrays import Array, Symbolic
from generator.decide.proof.execution import Variables
from generator.decide.proof.scripts import nodes_under
from generator.decide.proof.summaries import Loop, type_of
from generator.decide.proof.terms import CELL, Node, Term, Terms

Fact = Term | Callable[[Term], Term]  # one that is a function holds of every place in an array


def as_a_goal(t: Terms, fact: Fact) -> Term:
    """It must be shown to hold, never assumed."""
    return fact(t.fresh("place")) if callable(fact) else fact


def assumed_in(t: Terms, formula: Term, facts: Sequence[Fact]) -> Term:
    """The formula, with the facts at each place that it reads."""
    formula = t.all_(formula, *(fact for fact in facts if not callable(fact)))
    nodes = nodes_under(formula) if isinstance(formula, Node) else []
    places = dict.fromkeys(node.operands[0] for node in nodes if node.operator.startswith(CELL))
    return t.all_(formula, *(fact(place) for fact in facts if callable(fact) for place in places))


def unless(t: Terms, condition: Term, fact: Fact) -> Fact:
    return (lambda place: t.or_(condition, fact(place))) if callable(fact) else t.or_(condition, fact)


def guesses(t: Terms, loop: Loop, state: Variables) -> Iterator[Fact]:
    """Each changing int or length is at least, or at most, 0, -1, its first value, or another. A changing array has
    no negative element; or none before the counter."""

    def numbers(variables: Variables) -> dict[str, Term]:
        kept = ((name, value) for name, value in variables.items() if type_of(value) is not ir.Type.BOOL)
        return {name: value.length if isinstance(value, Array) else value for name, value in kept}

    def is_natural(array: Array, end: Term, place: Term) -> Term:
        is_before = t.and_(t.less(place, end), t.not_(arrays.outside(t, array, place)))
        return t.not_(t.and_(is_before, t.less(unbounded.element(t, array, place), 0)))

    now, first = numbers(state), numbers(loop.entry)
    for name in filter(now.__contains__, loop.changing):
        for other in (0, -1, first[name], *(now[key] for key in first if key != name)):
            yield from (t.not_(t.less(now[name], other)), t.not_(t.less(other, now[name])))
        if isinstance(array := state[name], Array):
            yield from (partial(is_natural, array, now[end]) for end in filter(None, (name, loop.counter)))


def relations(t: Terms, a: Symbolic, b: Symbolic) -> Iterator[Fact]:
    """Two ints, or two arrays' elements, are equal unless both are negative, or both not positive, or both positive.
    So one program may write -2 for the other's -1, or 2 for its 1."""

    def of_elements(clamp: Callable[[Term], Term], one: Array, other: Array, place: Term) -> Term:
        alike = t.equal(*(clamp(unbounded.element(t, array, place)) for array in (one, other)))
        return t.and_(t.equal(one.length, other.length), t.or_(arrays.outside(t, one, place), alike))

    for clamp in (partial(t.greatest, -1), partial(t.greatest, 0), partial(t.least, 1)):
        if isinstance(a, Array) and isinstance(b, Array):
            yield partial(of_elements, clamp, a, b)
        elif not (isinstance(a, Array) or isinstance(b, Array) or ir.Type.BOOL in map(type_of, (a, b))):
            yield t.equal(clamp(a), clamp(b))
