"""Symbolic arrays of any length, for induction. They stand in for `arrays`, and accept its arrays too.

An array's content is a node that records how it was made. Reading an element unfolds that, down to the `cell`
function of an unknown array, so no content reaches the solver.
"""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations

from emitters.ir import int_range
from generator.decide.proof.arrays import Array, Symbolic
from generator.decide.proof.scripts import nodes_under
from generator.decide.proof.terms import CELL, Node, Term, Terms
from generator.imp.values import longest_array


@dataclass(frozen=True)
class Unbounded(Array):
    content: Node


def _made(t: Terms, length: Term, how: str, *parts: Term) -> Array:
    return Unbounded(length, (), t.node(how, *parts, is_bool=False))


def _content(t: Terms, array: Array) -> Node:
    return array.content if isinstance(array, Unbounded) else t.node("listed", *array.cells, is_bool=False)


def unknown(t: Terms, name: str) -> Array:
    length = t.least(t.greatest(t.node(f"length_{name}", is_bool=False), 0), longest_array(t.width))
    return _made(t, length, CELL + name)


def element(t: Terms, array: Array, index: Term) -> Term:
    found: dict[tuple[Term, Term], Term] = {}

    def read(content: Term, place: Term) -> Term:
        assert isinstance(content, Node)
        if (content, place) not in found:
            t.spend()
            found[content, place] = unfold(content, place)
        return found[content, place]

    def unfold(content: Node, place: Term) -> Term:
        match content.operator, content.operands:
            case "listed", cells:
                value = cells[-1] if cells else 0
                for number, cell in enumerate(cells[:-1]):
                    value = t.choose(t.equal(place, number), cell, value)
                return value
            case "filled", (value,):
                return value
            case "replaced", (inner, at, value):
                return t.choose(t.equal(place, at), value, read(inner, place))
            case "shifted", (inner, start):
                return read(inner, t.arithmetic("bvadd", place, start))
            case "joined", (first, length, second):
                later = read(second, t.arithmetic("bvsub", place, length))
                return t.choose(t.less(place, length), read(first, place), later)
            case "chosen", (condition, a, b):
                return t.choose(condition, read(a, place), read(b, place))
        return t.node(content.operator, place, is_bool=False)

    return read(_content(t, array), index)


def filled(t: Terms, value: Term, count: Term) -> Array:
    return _made(t, t.greatest(count, 0), "filled", value)


def replaced(t: Terms, array: Array, index: Term, value: Term) -> Array:
    return _made(t, array.length, "replaced", _content(t, array), index, value)


def joined(t: Terms, a: Array, b: Array) -> Array:
    return _made(
        t, t.arithmetic("bvadd", a.length, b.length), "joined", _content(t, a), a.length, _content(t, b)
    )


def sliced(t: Terms, array: Array, start: Term, end: Term) -> Array:
    start, end = (t.least(t.greatest(bound, 0), array.length) for bound in (start, end))
    return _made(t, t.greatest(t.arithmetic("bvsub", end, start), 0), "shifted", _content(t, array), start)


def choose(t: Terms, condition: Term, a: Symbolic, b: Symbolic) -> Symbolic:
    if not isinstance(a, Array) and not isinstance(b, Array):
        return t.choose(condition, a, b)
    assert isinstance(a, Array) and isinstance(b, Array)
    if not isinstance(condition, Node) or a == b:
        return a if condition else b
    return _made(
        t, t.choose(condition, a.length, b.length), "chosen", condition, _content(t, a), _content(t, b)
    )


def equal(t: Terms, a: Symbolic, b: Symbolic) -> Term:
    """A program's `==`. Of two long arrays it is an unknown, the same one whenever they were made alike."""
    if not isinstance(a, Array) or not isinstance(b, Array):
        return alike(t, a, b)
    same_length = t.equal(a.length, b.length)
    if listed := [array for array in (a, b) if not isinstance(array, Unbounded)]:
        places = range(len(listed[0].cells))
        return t.all_(same_length, *(t.equal(element(t, a, n), element(t, b, n)) for n in places))
    compared = t.node("compared", _content(t, a), _content(t, b), a.length, is_bool=False)
    return t.and_(same_length, t.or_(t.equal(a.length, 0), t.node(f"same_{compared.number}", is_bool=True)))


def alike(t: Terms, a: Symbolic, b: Symbolic) -> Term:
    """Equality as a goal: two arrays are compared at one unknown place, so it must be shown to hold, never assumed."""
    if not isinstance(a, Array) and not isinstance(b, Array):
        return t.equal(a, b)
    if a == b or not (isinstance(a, Array) and isinstance(b, Array)):
        return a == b
    place = t.fresh("place")
    beyond = t.or_(t.less(place, 0), t.not_(t.less(place, a.length)))
    return t.and_(
        t.equal(a.length, b.length), t.or_(beyond, t.equal(element(t, a, place), element(t, b, place)))
    )


def facts(t: Terms, formula: Term, ordered: Collection[str]) -> Term:
    """What is known of the cells that the formula reads: they fit the width, and the `ordered` arrays ascend."""
    nodes = nodes_under(formula) if isinstance(formula, Node) else []
    cells, (low, high) = [node for node in nodes if node.operator.startswith(CELL)], int_range(t.width)
    found = [t.not_(t.or_(t.less(cell, low), t.less(high, cell))) for cell in cells]
    for name in ordered:
        for pair in combinations((cell for cell in cells if cell.operator == CELL + name), 2):
            found += (
                t.not_(t.and_(t.less(*a.operands, *b.operands), t.less(b, a))) for a, b in (pair, pair[::-1])
            )
    return t.all_(*found)
