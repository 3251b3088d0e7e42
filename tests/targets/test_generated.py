"""Generated programs and their mutants mean the same everywhere, and read well enough for the linters."""

from dataclasses import replace
from functools import cache

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from emitters import ir
from generator.imp.interpreter import Interpreter
from generator.imp.values import Trap
from generator.targets.agreement import assert_agreement
from generator.targets.toolchains import TOOLCHAINS
from tests.helpers.programs import INT_OPERATORS, WIDTHS, is_cheap, mutated, points, programs, sample
from tests.targets.checks import assert_engine_agrees, by_text, ruff_complaints, rustc_complaints

pytestmark = pytest.mark.slow

CORE_TYPES = (ir.Type.INT, ir.Type.BOOL, ir.Type.ARRAY)
# `test_rich.py` has these.
RICH_FORMS = (
    ir.Text,
    ir.Absent,
    ir.Wrap,
    ir.Unwrap,
    ir.Tuple,
    ir.Field,
    ir.Conditional,
    ir.Stop,
    ir.Each,
    ir.Unpack,
)
each_width = pytest.mark.parametrize("width", WIDTHS)


@cache
def corpus(width):
    """Originals, then mutants of them, and the points to run them at."""
    at = sample(points(width), 40, seeded_by=width)
    originals = sample(programs(width, shrinkable=False), 34, seeded_by=width)
    mutants = sample(mutated(st.sampled_from(originals)), 12, seeded_by=width)
    return [program for program in originals + mutants if is_cheap(program, at)], at


@each_width
def test_three_languages_agree_with_the_interpreter(width):
    batch, at = corpus(width)
    agreement = assert_agreement(by_text(batch), at)
    assert (agreement.points, len(agreement.languages)) == (len(at), 3)


@each_width
def test_the_engine_agrees_with_the_interpreter(width):
    assert_engine_agrees(*corpus(width))


@each_width
@settings(max_examples=10)
@given(data=st.data())
def test_the_quick_backends_agree_on_programs_that_can_shrink(width, data):
    program, at = data.draw(programs(width)), data.draw(st.lists(points(width), min_size=5, max_size=10))
    assume(is_cheap(program, at))
    assert_engine_agrees([program], at)
    assert_agreement(by_text([program]), at, languages=["python"])


@each_width
def test_they_pass_the_linters(width, tmp_path):
    """`deno check` is part of every TypeScript build."""
    batch, _ = corpus(width)
    assert ruff_complaints(batch, tmp_path) == ""
    assert rustc_complaints(batch, tmp_path) == ""


@each_width
def test_rust_means_the_same_when_optimised(width, monkeypatch):
    def optimised(batch):
        recipe = rust.recipe(batch)
        return replace(recipe, build=[*recipe.build, "-O"])

    rust = TOOLCHAINS["rust"]
    monkeypatch.setitem(TOOLCHAINS, "rust", replace(rust, recipe=optimised))
    batch, at = corpus(width)
    assert assert_agreement(by_text(batch[:3]), at, languages=["rust"]).points == len(at)


def constructs(node):
    yield "Call" if isinstance(node, ir.Call) else type(node).__name__
    match node:
        case ir.Binary():
            yield node.operator, node.left.type
        case ir.Unary():
            yield "prefix", node.operator
        case ir.Call():
            yield node.name if node.name in ir.BUILTINS else ("own function", node.type)
        case ir.Integer():
            yield node.notation
        case ir.Slice():
            yield "slice", node.start is None, node.end is None
        case ir.If():
            yield "if", len(node.branches) > 1, node.otherwise is None
        case ir.Let(value=ir.Variable(type=ir.Type.ARRAY)) | ir.Assign(value=ir.Variable(type=ir.Type.ARRAY)):
            yield "could alias", type(node)
        case ir.Store(name="xs" | "q0" | "q1"):
            yield "store to a parameter", node.name == "xs"


class Watcher(Interpreter):
    """Notes what a run evaluates to the end; what is only written down proves nothing."""

    def __init__(self, program, reached):
        self._reached = reached
        super().__init__(program)

    def _noted(self, node, code):
        return self._call(lambda value: self._reached.update(constructs(node)) or value, code)

    def _expression(self, node):
        return self._noted(node, super()._expression(node))

    def _statement(self, node):
        lines = list(super()._statement(node))
        leaves = isinstance(node, ir.Return | ir.Break | ir.Continue)
        yield from [self._noted(node, "0"), *lines] if leaves else [*lines, self._noted(node, "0")]


@each_width
def test_the_corpus_runs_every_construct_and_meets_every_trap(width):
    batch, at = corpus(width)
    reached, both = set(), (False, True)
    outcomes = [outcome for program in batch for outcome in map(Watcher(program, reached).run, at)]
    kinds = (*ir.Expression.__subclasses__(), *ir.Statement.__subclasses__())
    wanted = {
        *(kind.__name__ for kind in kinds if kind.__module__ == ir.__name__ and kind not in RICH_FORMS),
        *((operator, ir.Type.INT) for operator in (*INT_OPERATORS, *ir.COMPARISONS)),
        *((operator, kind) for operator in ("==", "!=", "own function") for kind in CORE_TYPES),
        *(("&&", ir.Type.BOOL), ("||", ir.Type.BOOL), ("prefix", "-"), ("prefix", "!")),
        *((what, one, other) for what in ("slice", "if") for one in both for other in both),
        *(("could alias", ir.Let), ("could alias", ir.Assign)),
        *(("store to a parameter", of_the_entry) for of_the_entry in both),
        *ir.BUILTINS,
        *ir.Notation,
    }
    traps = [outcome for outcome in outcomes if isinstance(outcome, Trap)]
    assert wanted - reached == set()
    assert set(traps) == set(Trap) - {Trap.NONE, Trap.DEPTH_BOUND}
    assert len(traps) < len(outcomes) / 2
    assert len(by_text(batch)) >= 35
