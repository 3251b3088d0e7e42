"""Skipping, forced on small domains, against the plain sweep and the reference interpreter."""

from collections import Counter

import pytest

from generator.decide import decision
from generator.decide.engine import probe, sweep
from tests.decide import differential
from tests.decide.contract import SPECS, as_rows, by_the_contract
from tests.helpers.cli import spec_of
from tests.helpers.programs import WIDTHS

HARD = {
    "a dropped call spends no fuel": """
        fn idle(n: int) -> int { for i in 0..n { } return n; }
        fn f(n: int) -> int { if n < 0 || idle(n) < 0 { return 0; } return idle(n); }
        domain f { n: -1, 0, 9; }""",
    "the same value costs more fuel": """
        fn idle(n: int) -> int { for i in 0..n { } return 0; }
        fn f(n: int) -> int { let x = idle(n * 1); for i in 0..99_990 { } return x; }
        domain f { n: 10; }""",
    "only the change traps": """
        fn f(xs: [int], n: int) -> bool { return n < len(xs) && xs[n] * 0 == 0 || n > 0 && 6 / n < 0; }
        domain f { xs: ramp(0..=2); n: 0..=3; }""",
    "only the second copy differs": """
        fn cap(n: int) -> int { if n > 3 { return 3; } return n; }
        fn f(n: int) -> [int] { let xs = [cap(0)]; xs = append(xs, cap(n) / 2); return xs; }
        domain f { n: 0..=5; }""",
}


@pytest.mark.slow
@pytest.mark.parametrize("width", WIDTHS)
def test_generated_mutants_are_tallied_as_without_skipping_and_by_the_interpreter(width):
    counts = sum((differential.skipping(100 * width + n, width) for n in range(25)), Counter())
    assert counts["mutants"] >= 250 and counts["differing"] >= 50


@pytest.fixture
def forced(monkeypatch):
    monkeypatch.setattr(decision, "skipping_pays", lambda *_: True)
    monkeypatch.setattr(sweep, "_FEWEST_IN_A_CHUNK", 7)


def is_the_reference_s(text):
    found = decision.decide(spec_of(text))
    return as_rows(found) == by_the_contract(found.spec, [v.mutant for v in found.verdicts])


@pytest.mark.slow
@pytest.mark.parametrize("largest", [0, 24])
@pytest.mark.parametrize("name", SPECS | HARD)
def test_verdicts_are_the_reference_s(name, largest, forced, monkeypatch):
    monkeypatch.setattr(probe, "_LARGEST_COMPARED", largest)
    assert is_the_reference_s((SPECS | HARD)[name])


def test_a_program_that_is_no_mutant_runs_everywhere():
    original, other = (spec_of(HARD["only the second copy differs"].replace("3", n)).program for n in "34")
    assert probe.Probe(original, [original, other]).unwatched == [0b11]


def _without(text, replacement=""):
    start = probe.ProbeBody._start

    def faulty(self, entry):
        self._emit = lambda code: self._out.append(code.replace(text, replacement))
        start(self, entry)

    return probe.ProbeBody, "_start", faulty


FAULTS = {
    "the same value costs more fuel": _without("i32.const 0 local.set $fuel"),
    "only the change traps": (probe.ProbeBody, "_raise", lambda *_: None),
    "only the second copy differs": _without("i32.or local.set $flags", "drop local.set $flags"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_is_caught(name, forced, monkeypatch):
    monkeypatch.setattr(*FAULTS[name])
    assert not is_the_reference_s(HARD[name])


def test_nothing_runs_where_it_is_not_flagged(forced, monkeypatch):
    monkeypatch.setattr(probe.ProbeBody, "_watch", lambda *_: None)
    assert {v.differing for v in decision.decide(spec_of(HARD["only the change traps"])).verdicts} == {0}
