"""Induction proves what it should, and no pair that full enumeration tells apart, unless a fault is planted."""

import itertools

import pytest

from generator.decide.proof import induction, invariants, scripts, unbounded
from generator.decide.proof.counterexamples import ProgramPair
from generator.decide.proof.induction import _Induction, by_induction
from generator.decide.proof.scope import ProofLimits
from generator.decide.proof.summaries import Summary
from generator.imp import changes
from tests.decide.proof.differential import plant
from tests.helpers.cli import spec_of

EACH = "let n = 0; for i in 0..len(xs) {"
# `<<old|new>>` is the change. Only `xs` of the first is sorted.
ALIKE = [
    f"{EACH} if i > 0 && xs[i - 1] <<==|>=>> xs[i] {{ n = n + 1; }} }} return n;",
    "let i = 0; while i <<<|!=>> len(xs) bound 99 { i = i + 1; } return i;",
    f"{EACH} if xs[i] <<>|>=>> 0 {{ n = n + xs[i] * a; }} }} return n;",
    f"let best = <<-1|-2>>; {EACH} if xs[i] == a {{ best = i; }} }} return max(best + 1, 0);",
    "let ys = []; for i in 0..a { for j in 0..i { ys = append(ys, j <<+|->> 0); } } return ys[a];",
    "if a <<<=|<>> 1 && a > 0 { return len(xs); } return len(xs) / a;",
    f"{EACH} xs[i] = max(xs[i], 0); }} for j in 0..len(xs) {{ if xs[j] <<==|<=>> 0 {{ n = n + 1; }} }} return n;",
    f"let ys = repeat(0, 9); {EACH} if ys[xs[i]] > 0 {{ n = n + 1; }} ys[xs[i]] = <<1|2>>; }} return n;",
    f"let at = -1; {EACH} if at >= 0 {{ n = n + at; at = <<-1|-2>>; }} else if xs[i] > 0 {{ at = i; }} }} return n;",
    "if a < 1 || a > 7 { return 0; } return <<(len(xs) << a) + 1|(len(xs) << a) ^ 1>>;",
]
UNLIKE = [
    f"{EACH} if i > 0 && xs[i - 1] <<==|>=>> xs[i] {{ n = n + 1; }} }} return n;",
    "let n = 0; for i in 0..a { if n <<<|!=>> 100 { n = n + 3; } } return n;",
    "let n = 0; for i in 0..a { n = n + 1; } if n == <<90|91>> { return 1; } return 0;",
    "let n = 0; for i in 0..a { n = n + <<1|2>>; } return n;",
    "let n = 0; let m = 0; for i in 0..a { n = m; m = <<1|2>>; } return n;",
    "let n = 0; for i in 0..<<a|a - 1>> { n = n + 1; } return n;",
    "let n = <<0|1>>; for i in 0..a { n = n + 0; } if a > 5 { return n; } return 0;",
    "while a > 0 bound <<9|8>> { a = a - 1; } return 0;",
    "while <<a > 0 bound 9|0 < a bound 8>> { a = a - 1; } return 0;",
    "let n = 0; while n < 9 bound 4 { n = n + 1; if n == 3 { return <<1|2>>; } } return 0;",
    "let n = 0; for i in 0..a { for j in 0..2 { n = n + 1; } if n == 40 { return <<1|2>>; } } return 0;",
    "let ys = [0, 0]; for i in 0..a { ys[1] = <<i|0>>; } return ys[1];",
    "let ys = xs; ys[0] = 7; if ys == <<xs|ys>> { return 1; } return 0;",
    "return concat(xs, [5, 6])[len(xs) + 1] + <<-6|-5>> * xs[1:][0];",
    "if len(xs) < 2 { return 0; } return <<xs[1:][0]|xs[0]>>;",
    "if len(xs) != 1 { return 0; } return <<append(xs, 5)[0]|5>>;",
    "let ys = repeat(3, 2); ys[0] = 4; return <<ys[1]|4>>;",
    "let unused = <<1 / a|1>>; return 0;",
    "if a < 2 { return 0; } return <<a / a|0>>;",
    "if a < 2 { return 0; } return <<(a - 1) % a|0>>;",
    "let ys = [0, 0]; for i in 0..a { ys[1] = ys[0]; ys[0] = -1; } if ys[1] <<==|<=>> 0 { return 1; } return 0;",
    "let ys = [0, -1]; for i in 0..min(a, 1) { ys[i] = 0; } if a > 0 && ys[1] <<==|<=>> 0 { return 1; } return 0;",
    "let n = 0; let m = 0; for i in 0..a { m = n; n = <<-1|-2>>; } return m;",
    "let ys = [0, 0]; for i in 0..a { ys[1] = ys[0]; ys[0] = <<1|2>>; } return ys[1];",
]
FAULTS = [
    (_Induction, "invariants", "t.and_(loop.again, t.not_(as_a_goal(t, guess)))", "False"),
    (_Induction, "assuming", "unless(t, loop.is_first, guess)", "guess"),
    (_Induction, "_in_step", "t.and_(one.again, t.not_(as_a_goal(t, goal)))", "False"),
    (invariants, "as_a_goal", 't.fresh("place")', "-1"),
    (_Induction, "_in_step", "t.all_(same, *endings)", "same"),
    (_Induction, "_in_step", "t.all_(same, *endings)", "t.all_(*endings)"),
    (induction, "_unlike", "a.again,", "False,"),
    (changes, "_own_fields", "else value for", "else None for"),
    (Summary, "_entered", 't.or_(is_first, t.node(f"kept_{symbol}", is_bool=True))', "True"),
    (Summary, "_loop", "turn_{node.bound}_", "turn_"),
    (unbounded, "alike", "t.equal(element(t, a, place), element(t, b, place))", "True"),
    (unbounded, "equal", "same_{compared.number}", "same"),
    (unbounded, "element", 't.arithmetic("bvadd", place, start)', "place"),
    (unbounded, "element", "t.less(place, length)", "False"),
    (unbounded, "element", "t.equal(place, at)", "True"),
    (unbounded, "facts", "for name in ordered", 'for name in ["p1"]'),
    (scripts, "in_integers", "(ite (< a b) 0", "(ite (<= a b) 0"),
    (scripts, "in_integers", "(ite (< a b) a", "(ite (< a b) 0"),
]


def pair_of(text, ordered=()):
    head, _, rest = text.partition("<<")
    change, _, tail = rest.rpartition(">>")
    specs = (
        spec_of(
            f"width 8; fn f(a: int, xs: [int]) -> int {{ {head}{side}{tail} }} domain f {{ a: 0; xs: []; }}"
        )
        for side in change.split("|")
    )
    return ProgramPair(*(spec.program for spec in specs), None, ordered)


def differs(pair):
    arrays = (xs for length in range(3) for xs in itertools.product((0, 1, 7), repeat=length))
    return any(map(pair.differs, itertools.product(range(-128, 128), arrays)))


def falsely_proved():
    induction._invariants.cache_clear()
    return [text for text in UNLIKE if by_induction(pair_of(text), ProofLimits())]


@pytest.mark.parametrize("text", ALIKE)
def test_a_change_that_keeps_two_programs_in_step_is_proved(text):
    assert by_induction(pair_of(text, (1,) if text == ALIKE[0] else ()), ProofLimits())


@pytest.mark.slow
def test_no_pair_that_differs_somewhere_is_proved():
    assert [text for text in UNLIKE if not differs(pair_of(text))] == []
    assert falsely_proved() == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("owner", "name", "old", "new"), FAULTS, ids=[f"{f[1]}-{n}" for n, f in enumerate(FAULTS)]
)
def test_a_planted_fault_gives_a_false_proof(monkeypatch, owner, name, old, new):
    plant(monkeypatch, owner, name, old, new)
    monkeypatch.setattr(induction, "as_a_goal", invariants.as_a_goal)
    try:
        assert falsely_proved()
    finally:
        induction._invariants.cache_clear()
