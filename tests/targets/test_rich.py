"""The rich forms and the plain style mean what the interpreter says, in every language."""

import random

import pytest

from emitters import ir
from emitters.ir import Type
from generator.decide.mutation import OPERATORS
from generator.imp.interpreter import Interpreter
from generator.imp.points import points_of
from generator.imp.values import Trap
from generator.targets.agreement import assert_agreement
from tests.helpers.cli import spec_of
from tests.helpers.rich_programs import TYPES, random_value
from tests.targets.checks import assert_both_styles_agree, families

pytestmark = pytest.mark.slow

BATCHES = [(16, True), (8, False)]


@pytest.mark.parametrize(("width", "is_rich"), BATCHES)
def test_generated_programs_and_mutants_agree_in_both_styles(width, is_rich):
    assert assert_both_styles_agree(families(width, is_rich, 3)) >= 8


def test_they_have_every_class_of_mutant_and_with_the_written_ones_every_form():
    generated = [family for batch in BATCHES for family in families(*batch, 3)]
    assert {mutant.operator for _, some in generated for mutant in some} == set(OPERATORS)
    programs = [spec.program for spec, _ in generated] + [spec_of(FORMS).program]
    kinds = {*ir.Expression.__subclasses__(), *ir.Statement.__subclasses__(), ir.Builtin, ir.Target} - {
        ir.Stop
    }
    written = {type(node) for program in programs for node in program.nodes()}
    assert {kind for kind in kinds if kind.__module__ == ir.__name__} <= written


# Each line of `f` would go wrong if an array were shared, or two traps changed places.
FORMS = """
fn same_one(xs: [int]) -> [int] { return xs; }
fn boxed(xs: [int]) -> ([int], int) { return (xs, 0); }
fn grown(xs: [int]) -> [int] { xs += [5]; return xs; }
fn first_changed(grid: [[int]]) -> [int] {
  for row in grid { let own = row; own += [8]; }
  let row = grid[0];
  row += [9];
  return row;
}
fn down(n: int) -> int bound 2 { return n <= 0 ? 0 : 1 + down(n - 1); }
fn deep(n: int, word: str) -> str bound 3 {
  word += str(down(1));
  return n <= 0 ? word : deep(n - 1, word) + deep(0, "");
}
fn f(n: int, k: int?, xs: [int]) -> ([[int]], str) {
  if n == -3 { return ([repeat(1 / (n + 3), n)], ""); }
  if n == -4 { return ([xs[len(xs) - 1:1 / (n + 4)]], ""); }
  let seen = [xs, same_one(xs), boxed(xs)[0], n > 0 ? xs : [], grown(xs)];
  let maybe: [int]? = xs;
  for x in xs { xs += [x]; xs[0] += 1; }
  for i in 0..len(xs) { xs += [i, i]; }
  for i in range(n, -1, -1) { xs = append(xs, i); }
  let (ys, m) = boxed(seen[0]);
  ys += xs;
  let zs = maybe;
  let previous = [0];
  for turn in 0..2 { let row = [turn]; row += previous; previous = row; seen += [row]; }
  (ys, previous) = (previous, ys);
  ys[len(ys) - 1] = 7;
  (m, ys[m], ys[0]) = (1, ys[0], ys[m]);
  ys[3 / (n + 1) - 3 * (n == 0 ? 1 : 0) - (n == 1 ? 1 : 0) - (n == 2 ? 1 : 0)] = n < 2 ? k : 0;
  let word = "";
  for c in deep(n, "w") { word = c + word; }
  for c in word { word += c; }
  while len(word) < 12 + n bound 4 { word += word[0]; }
  for (part, count) in [(word, 1), ("!", 2)] { word += part[:count]; }
  return (seen + [first_changed(seen), xs, ys, zs, previous], word);
}
domain f { n: -4..=3; k: none, 4; xs: [], [1, 2]; }
"""


def test_arrays_keep_their_values_and_every_trap_is_met():
    spec = spec_of(FORMS)
    outcomes = list(map(Interpreter(spec.program).run, points_of(spec.domain)))
    assert {outcome for outcome in outcomes if isinstance(outcome, Trap)} == set(Trap)
    assert sum(not isinstance(outcome, Trap) for outcome in outcomes) >= 4
    assert assert_both_styles_agree([(spec, [])]) == 1


NARROWED = """
fn f(s: str, k: int?, t: (str, bool)) -> int {
  let (word, n) = ("a", 1);
  let flag: bool? = none;
  if s == "a" && s == "b" || len(s) == 1 && len(s) == 2 || word == "b" || n == 2 || flag == true { return 1; }
  if k == none && k == 1 && k == 2 || t[0] == "a" && t[0] == "b" || t[1] && t[1] == false { return k; }
  for c in s { if c == "a" && c == "b" || "a" == "b" || (k == 1 ? "a" : "b") == "c" { return 2; } }
  for x in [1, 2] { if x == 1 && x == 2 { return 3; } }
  for part in split(s, ",") { if part == "" && part == "a" { return 4; } }
  let pairs = [(s, 1)];
  let either = n > 0 ? pairs : [("b", 2)];
  pairs[0] = either[0];
  pairs += n > 0 ? [("c", 3)] : [];
  pairs = (n > 0 ? [("d", 4)] : pairs) + append(n > 0 ? [("e", 5)] : [], ("f", 6));
  return 0;
}
domain f { s: "a"; k: none, 1; t: ("a", true); }
"""


def test_typescripts_checker_accepts_comparisons_that_it_could_see_through():
    """Mutants make them."""
    spec = spec_of(NARROWED)
    assert assert_agreement({"f": spec.program}, points_of(spec.domain), languages=["typescript"]).points == 2


@pytest.mark.parametrize("half", [0, 1])
def test_values_of_nested_types_pass_through_every_driver_unchanged(half):
    nested = Type(
        "array", Type("optional", Type("tuple", Type("array", Type.STR), Type("optional", Type.BOOL)))
    )
    whole, at = Type("tuple", *[*dict.fromkeys(TYPES), nested][half::2]), ir.Position(1, 1)
    parameters = tuple(ir.Parameter(at, f"p{n}", kind) for n, kind in enumerate(whole.parts))
    result = ir.Tuple(at, whole, tuple(ir.Variable(at, p.type, p.name) for p in parameters))
    entry = ir.Function(at, "f", parameters, whole, ir.Block(at, (ir.Return(at, result),), 1))
    chance, text = random.Random(1), "".join(map(chr, range(128))) + "None Some(1) \\u{8}\\0"
    points = [random_value(chance, whole) for _ in range(60)]
    points.append(tuple(text if k is Type.STR else v for k, v in zip(whole.parts, points[0], strict=True)))
    identity = {"the identity": ir.program_of(64, (entry,), "f")}
    assert assert_agreement(identity, points, plain=dict.fromkeys(identity, frozenset())).points == 61
