"""No input lacks a path, so following them all proves no pair that differs, unless a fault is planted."""

import itertools
import operator
import random
from collections import Counter
from contextlib import suppress

import pytest

from generator.decide.proof import paths
from generator.decide.proof.counterexamples import ProgramPair
from generator.decide.proof.paths import Unknown, by_paths
from generator.decide.proof.scope import ProofLimits
from tests.decide.proof.differential import paths_against_enumeration, plant
from tests.helpers.cli import spec_of

COMPARISONS = (operator.lt, operator.le, operator.eq, operator.ne, operator.ge, operator.gt)
FAULTS = [
    (Unknown, "__lt__", "(self.low, other - 1)", "(self.low, other - 2)"),
    (Unknown, "__lt__", "self.high < other.low", "self.high <= other.low"),
    (Unknown, "__lt__", "other._put_under(self, strictly=False)", "other._put_under(self, strictly=True)"),
    (Unknown, "__gt__", "other + 1", "other"),
    (Unknown, "__eq__", "self.low == self.high or", "self.low == other or"),
    (Unknown, "_equals", "other.bit and other.not_below", "other.bit or other.not_below"),
    (Unknown, "_twins", "self.bit and self.not_below", "self.bit or self.not_below"),
    (Unknown, "_put_under", "strictly or one.above & bit", "True"),
    (Unknown, "__index__", "self.high + 1)", "self.high)"),
    (Unknown, "__eq__", "self.low += other == self.low", "self.low += 1"),
]


def answers_without_a_path(seed):
    """Asks some questions of four ints from 0 to 3, as unknowns and as every real choice."""
    chance = random.Random(seed)
    uses = [*COMPARISONS * 4, operator.sub]
    questions = [(chance.choice(uses), *chance.sample(range(chance.choice([4, 4, 8])), 2)) for _ in range(7)]

    def answers(ints):
        return tuple(use(*([*ints, 0, 1, 2, 3][n] for n in places)) for use, *places in questions)

    followed = set()
    for path in paths._paths(8):
        with suppress(paths._NoInput):
            followed.add(answers([Unknown(path, 0, 3) for _ in range(4)]))
    return set(map(answers, itertools.product(range(4), repeat=4))) - followed


def test_every_input_has_a_path():
    assert not any(map(answers_without_a_path, range(150)))


@pytest.mark.parametrize(("owner", "name", "old", "new"), FAULTS)
def test_a_planted_fault_leaves_an_input_without_one(monkeypatch, owner, name, old, new):
    plant(monkeypatch, owner, name, old, new)
    assert any(map(answers_without_a_path, range(150)))


@pytest.mark.slow
def test_generated_programs_are_proved_only_where_enumeration_agrees():
    tally = sum(map(paths_against_enumeration, range(12)), Counter())
    assert min(tally["by paths"], tally["differing"]) > 100 > tally["unknown"]


def is_proved(old, new, parameters="xs: [int], a: int", domain="xs: []; a: 0;", ordered=(), **limits):
    texts = (f"fn f({parameters}) -> int {{ {body} }} domain f {{ {domain} }}" for body in (old, new))
    pair = ProgramPair(*(spec_of(text).program for text in texts), None, ordered)
    return by_paths(pair, ProofLimits(**limits))


SCAN = "for i in 0..len(xs) { if xs[i] >= a { return i; } } return len(xs);"
BISECT = """let low = 0; let high = len(xs);
while low < high bound 9 { let mid = (low + high) / 2; if xs[mid] < a { low = mid + 1; } else { high = mid; } }
return low;"""


def test_two_searches_are_alike_on_sorted_arrays_alone():
    assert is_proved(SCAN, BISECT, ordered=(0,), array_length=20)
    assert not is_proved(SCAN, BISECT)
    assert not is_proved(SCAN, BISECT, ordered=(0,), array_length=20, nodes=100)


@pytest.mark.parametrize(
    "body",
    [
        "return a + 1;",
        "let n = 0; for i in 0..200000 { n = n + 1; } return n;",
        "return len(repeat(0, 2000));",
        "return pow(2, a);",
    ],
)
def test_nothing_is_proved_of_a_wide_value_or_of_a_run_over_budget(body):
    assert not is_proved(body, body)


def test_the_parts_of_other_types_are_unknowns_too_but_text_is_not():
    first = "let (n, flag) = t; if flag && o != none { return max(n, o); } return 0;"
    shape = "t: (int, bool), o: int?", "t: (0, true); o: none;"
    assert is_proved(first, first.replace("max(n, o)", "max(o, n)"), *shape)
    assert not is_proved(first, first.replace("flag &&", ""), *shape)
    assert not is_proved("return len(s);", "return len(s);", "s: str", 's: "a";')
