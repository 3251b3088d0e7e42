"""Schemata, hoisting and inlining give the reference interpreter's verdicts, unless a fault is planted."""

from collections import Counter

import pytest

from generator.decide import decision
from generator.decide.engine import hoisting, machine, schemata, sweep_body
from generator.decide.engine.body import Body
from generator.decide.engine.sweep_body import SweepBody
from generator.decide.mutation import OPERATORS, are_apart, mutants_of, with_changes
from generator.imp.interpreter import Interpreter
from generator.imp.points import points_of
from tests.decide import differential
from tests.decide.contract import SPECS, as_rows, by_the_contract
from tests.decide.proof.differential import plant
from tests.helpers.cli import spec_of
from tests.helpers.programs import WIDTHS

DOMAIN = "domain f { xs: arrays(0..=2 of 1, 3); n: 0..=2; }"
SUMS = "let ys = [0]; let total = 0; for i in 0..len(xs) { total += xs[i]; ys = append(ys, total); }"
# Each body, and whether any of it is hoisted
BODIES = {
    "sums": (f"{SUMS} total += n; return append(ys[:n], total);", True),
    "a later store": (f"{SUMS} ys[0] += n + 1; return ys;", False),
    "an earlier array": (
        "let ys = [0]; if n > 5 { return ys; } for i in 0..2 { ys[0] += 1; } return ys;",
        False,
    ),
    "a parameter": ("for i in 0..len(xs) { xs[i] += 1; } return xs[:n];", False),
    "by way of a branch": (
        "let k = 0; if n > 0 { k = 2; } let s = 0; for i in 0..k { s += 3; } return [s];",
        False,
    ),
    "a trap": ("let s = 0; for i in 0..len(xs) { s += 6 / (xs[i] - 3); } return [s + n];", True),
    "an alias": ("let ys = xs; let zs = ys[:]; if len(ys) > 0 { ys[0] = n; } return concat(ys, zs);", False),
}
HARD = {name: f"fn f(xs: [int], n: int) -> [int] {{ {body} }} {DOMAIN}" for name, (body, _) in BODIES.items()}
HARD[
    "fuel"
] = """fn f(a: int, n: int) -> int { for i in 0..99_990 { } let s = n; for j in 0..n { } return s; }
domain f { a: 0; n: 0, 10; }"""
FAULTS = {
    "sums": (SweepBody, "_hoisted", "- 1):", "- 2):"),
    "a later store": (hoisting, "steady_runs", "declared - others", "declared"),
    "an earlier array": (hoisting, "steady_runs", "<= declared - others", "<= arrays"),
    "by way of a branch": (hoisting, "steady_runs", "given_values(entry, [statement])", "()"),
    "a trap": (SweepBody, "_hoisted", "(local.set {cost} (i32.const 0))", ""),
    "fuel": (SweepBody, "_hoisted", "local.get {cost} i32.sub i32.const 1 i32.add", ""),
    "a parameter": (Body, "_dispatch", "targets.get(number,", "targets.get(number + 1,"),
}


def is_the_reference_s(text):
    found = decision.decide(spec_of(text), operators=OPERATORS)
    return as_rows(found) == by_the_contract(found.spec, [v.mutant for v in found.verdicts])


@pytest.mark.parametrize("name", BODIES)
def test_only_what_the_last_parameter_cannot_change_is_hoisted(name):
    runs = hoisting.steady_runs(spec_of(HARD[name]).program)
    assert any(is_hoisted for _, is_hoisted in runs) == BODIES[name][1]


@pytest.mark.slow
@pytest.mark.parametrize("skipping", [False, True])
@pytest.mark.parametrize("name", SPECS | HARD)
def test_verdicts_are_the_reference_s_as_for_many_points(name, skipping, monkeypatch):
    monkeypatch.setattr(machine, "_MANY_POINTS", 0)
    monkeypatch.setattr(decision, "skipping_pays", lambda program, *_: skipping and not program.is_rich)
    assert is_the_reference_s((SPECS | HARD)[name])


@pytest.mark.slow
@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_is_caught(name, monkeypatch):
    monkeypatch.setattr(machine, "_MANY_POINTS", 0)
    plant(monkeypatch, *FAULTS[name])
    monkeypatch.setattr(sweep_body, "steady_runs", hoisting.steady_runs)
    assert not is_the_reference_s(HARD[name])


@pytest.mark.slow
@pytest.mark.parametrize("width", WIDTHS)
def test_generated_mutants_are_tallied_as_by_the_interpreter(width):
    counts = sum((differential.inlined(100 * width + n, width) for n in range(12)), Counter())
    assert counts["mutants"] >= 100 and counts["differing"] >= 10 and counts["hoisted"]


def test_an_item_s_mutants_are_compiled_as_one_program_and_the_rest_alone():
    program = spec_of(HARD["sums"]).program
    mutants = mutants_of(program, OPERATORS)
    *alone, shared = schemata.schemata(program, [mutant.program for mutant in mutants], one_place=False)
    assert [schema.numbers for schema in alone] == [(n,) for n, m in enumerate(mutants) if m.after is None]
    assert len(alone) + len(shared.numbers) == len(mutants)


def test_a_variant_with_two_changes_has_both_in_a_schema():
    spec = spec_of(
        "fn g(a: int) -> int { return a * 3 - 1; } fn f(n: int) -> int { return g(n + 2) + g(n); }"
        "domain f { n: -3..=3; }"
    )
    mutants, points = mutants_of(spec.program), list(points_of(spec.domain))
    pairs = ((a, b) for a in mutants[::2] for b in mutants[::3] if are_apart(a, b))
    programs = {f"{a.id}+{b.id}": with_changes(spec.program, (a, b)) for a, b in pairs}
    counts = {
        name: tally.differing for name, tally in decision.compare_programs(spec, programs).tallies.items()
    }
    assert counts == {
        name: sum(Interpreter(program).run(point) != Interpreter(spec.program).run(point) for point in points)
        for name, program in programs.items()
    }
