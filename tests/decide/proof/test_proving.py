import pytest

from generator.decide.proof import search as searching
from generator.decide.proof.proving import prove
from generator.decide.proof.results import Lesson, Proof, ProofStatus, UnknownReason
from generator.decide.proof.scope import ProofLimits, limits_for
from tests.helpers.cli import spec_of

PROVED = Proof(ProofStatus.PROVED)
COUNT = "let n = 0; for i in 0..a { n = n + 1; }"


def spec(body, where="", width=32, xs="[]"):
    return spec_of(
        f"width {width}; fn f(a: int, xs: [int]) -> int {{ {body} }} domain f {{ a: 0; xs: {xs}; {where} }}"
    )


def proof(original, variant, limits=None, **options):
    return prove(spec(original, **options), spec(variant, **options).program, limits or ProofLimits())


@pytest.mark.parametrize(
    ("body", "change"),
    [
        (f"{COUNT} return n;", "if n == 5000 { return 0; }"),
        ("let n = 0; while n < a bound 9000 { n = n + 1; } return n;", "if n == 5000 { return 0; }"),
        ("let n = len(repeat(0, a % 1000)); return n;", "if n == 777 { return 0; }"),
    ],
)
def test_a_difference_past_the_cut_is_never_proved(body, change):
    found = proof(body, body.replace("return n", f"{change} return n"), ProofLimits(0, nodes=600))
    assert found.status is ProofStatus.UNKNOWN
    assert found.reason in (UnknownReason.CUT_OFF, UnknownReason.OVER_BUDGET)


def test_a_loop_is_unrolled_further_until_no_input_reaches_the_cut():
    where = "where a < 21;"
    assert proof(f"{COUNT} return n;", "return max(a, 0);", ProofLimits(0), where=where) == PROVED
    assert proof(f"{COUNT} return n;", "return max(min(a, 19), 0);", where=where).counterexample == (20, ())


def test_a_cut_in_where_is_a_cut():
    text = "fn ok(a: int) -> bool { %s return n == 5000; } fn f(a: int) -> int { return %s; }"
    original, variant = (
        spec_of(text % (COUNT, e) + "domain f { a: 0; where a == 0 || ok(a); }") for e in "a0"
    )
    assert prove(original, variant.program, ProofLimits(nodes=600)).status is ProofStatus.UNKNOWN


@pytest.mark.slow
def test_a_run_over_budget_decides_nothing():
    grows = "let ys = repeat(0, 127); if a == 77 { ys = append(ys, 1); } return 0;"
    assert proof(grows, "return 0;", width=8).reason is UnknownReason.OVER_BUDGET
    for turns, status in ((100_000, ProofStatus.PROVED), (100_001, ProofStatus.UNKNOWN)):
        loops = f"for i in 0..{turns} {{ }} return 0;"
        assert proof(loops, "return 0;", ProofLimits(0, nodes=10**6)).status is status


def test_where_is_a_precondition_but_an_empty_scope_proves_nothing():
    assert proof("return abs(a);", "return a;", where="where a >= 0;").status is ProofStatus.PROVED
    assert proof("return abs(a);", "return a;").counterexample == (-1, ())
    assert proof("return 1;", "return 2;", where="where len(xs) > 3;").reason is UnknownReason.NO_INPUT
    for never in ("false", "len(xs) == 2 && xs[0] < xs[1] && xs[1] < 1 && xs[0] > -1"):
        where = f"where len(xs) > 3 || {never};"
        found = proof("return 1;", "return len(xs) == 4 ? 2 : 1;", where=where, xs="ramp(4)")
        assert found.reason is UnknownReason.NO_INPUT


def test_arrays_go_up_to_the_stated_length_and_no_further():
    pair = ("return len(xs);", "return min(len(xs), 3);")
    assert proof(*pair, ProofLimits(3)) == PROVED
    assert proof(*pair, ProofLimits(4)).counterexample == (0, (0, 0, 0, 0))


def test_the_resource_count_limits_the_solver():
    pair = ("return a / 4 * 4 + a % 4;", "return a;")
    assert proof(*pair).status is ProofStatus.PROVED
    assert proof(*pair, ProofLimits(resources=1)).reason is UnknownReason.RESOURCES


def test_only_on_overflow_is_said_only_when_it_is_shown():
    original = "if a + 1 > a { return 1; } return 0;"
    assert proof(original, "return 1;") == Proof(ProofStatus.REFUTED, (2**31 - 1, ()), Lesson.ONLY_OVERFLOW)
    assert proof(original, "if a == 123456 { return 2; } return 1;") == Proof(
        ProofStatus.REFUTED, (123456, ()), Lesson.OUTSIDE
    )
    assert proof(original, "return 1;", ProofLimits(resources=1)).lesson is Lesson.OVERFLOW


@pytest.mark.parametrize(
    ("xs", "status"),
    [
        ("sorted(0..=2 of 0..=2), ramp(4), [1, 5]", ProofStatus.PROVED),
        ("sorted(0..=2 of 0..=2), [1, 5, 3]", ProofStatus.REFUTED),
        ("arrays(0..=2 of 1)", ProofStatus.REFUTED),
    ],
)
def test_sorted_is_a_precondition_where_the_whole_set_is(xs, status):
    least = (
        "if len(xs) == 0 { return 0; } let n = xs[0]; for i in 0..len(xs) { n = min(n, xs[i]); } return n;"
    )
    assert proof(least, "if len(xs) == 0 { return 0; } return xs[0];", xs=xs).status is status


@pytest.mark.parametrize(("xs", "length"), [("[]", 3), ("arrays(2 of 1), ramp(5..=9)", 9), ("ramp(99)", 64)])
def test_a_build_covers_arrays_as_long_as_the_domain_s(xs, length):
    assert limits_for(spec("return 0;", xs=xs)).array_length == length


def test_other_lessons_describe_the_counterexample():
    assert proof("return 0 / (a - 2);", "return 0;").lesson is Lesson.TRAP


def test_a_counterexample_that_the_interpreter_denies_is_never_given(monkeypatch):
    monkeypatch.setattr(searching.Solver, "satisfy", lambda *_: {})
    assert proof("return 0;", "if a == 123456 { return 1; } return 0;") == Proof(
        ProofStatus.UNKNOWN, reason=UnknownReason.UNCONFIRMED
    )


@pytest.mark.parametrize(
    ("step", "turns"), [("a = a * a;", 32), ("a = a * a + 1;", 600), ("a = a / i;", 600)]
)
def test_a_formula_that_would_swell_is_not_given_to_the_solver(step, turns):
    body = f"let first = a; for i in 2..{turns + 2} {{ {step.replace('/ i', '/ (first | i)')} }} return a"
    out_of_step = "for j in 0..1 {}"  # or induction would prove it
    found = proof(f"{body} & 6;", f"{out_of_step} {body} & 2 | a & 4;", ProofLimits(0, nodes=10**5))
    assert found == Proof(ProofStatus.UNKNOWN, reason=UnknownReason.GATES)
