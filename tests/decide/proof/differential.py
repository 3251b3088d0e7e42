"""Holds the prover to the reference interpreter. `make soak` does so on more programs."""

import inspect
import random
import sys
import textwrap
from collections import Counter

from emitters import ir
from generator.decide.decision import compile_for, decide, sweep_domain
from generator.decide.mutation import mutants_of
from generator.decide.proof import arrays
from generator.decide.proof.arrays import Array
from generator.decide.proof.counterexamples import ProgramPair
from generator.decide.proof.execution import CUT, ENDINGS, RETURNED, execute
from generator.decide.proof.induction import by_induction
from generator.decide.proof.paths import by_paths
from generator.decide.proof.results import UnknownReason
from generator.decide.proof.scope import ProofLimits
from generator.decide.proof.search import search
from generator.decide.proof.solver import OutOfResources, Solver
from generator.decide.proof.terms import Terms, TooLarge
from generator.imp.flat import flatten
from generator.imp.interpreter import Interpreter
from generator.imp.lowering import lower
from generator.imp.values import Budget, Trap
from generator.support.errors import BadInput
from tests.helpers.cli import spec_of
from tests.helpers.programs import array_text, random_point

# Each is every input that its `where` admits, with arrays of up to the length, so the engine can enumerate them.
SCOPES = (
    (0, "a: MIN..=MAX; b: MIN..=MAX; xs: []; p: bool;"),
    (1, "a: MIN..=MAX; b: 3; xs: arrays(0..=1 of MIN..=MAX); p: bool; where b == 3;"),
    (2, "a: 2; b: -1; xs: arrays(0..=2 of MIN..=MAX); p: bool; where a == 2 && b == -1;"),
)


def plant(monkeypatch, owner, name, old, new):
    """Plants a fault in the source of a function or a method."""
    function, made = getattr(owner, name), {}
    source = textwrap.dedent(inspect.getsource(function))
    assert old in source
    exec(source.replace(old, new), vars(sys.modules[function.__module__]), made)
    monkeypatch.setattr(owner, name, made[name])


def generated(seed, width=8, domain=SCOPES[0][1]):
    return spec_of(array_text(random.Random(seed), width, domain))


def against_enumeration(seed, most=6):
    """Tallies the solver's answers for some mutants of one program: equivalent ones, and the subtlest others."""
    length, domain = SCOPES[seed % len(SCOPES)]
    spec, tally = generated(seed, domain=domain), Counter()
    every = mutants_of(spec.program)
    mutants = {mutant.id: mutant for mutant in random.Random(seed).sample(every, min(4 * most, len(every)))}
    try:
        compiled = compile_for(spec, spec.domain, list(mutants.values()))
        swept = sweep_domain(spec, compiled, list(mutants), spec.domain).tallies
    except BadInput:  # the original goes over budget
        return tally
    equivalent = [
        name for name in mutants if not swept[name].differing and swept[name].over_budget_at is None
    ]
    others = sorted(
        (name for name in mutants if name not in equivalent), key=lambda name: swept[name].differing
    )
    for name in [*equivalent[:most], *others[:most]]:
        pair = ProgramPair(spec.program, mutants[name].program, spec.domain.where)
        if by_induction(pair, ProofLimits()):
            assert not swept[name].differing, f"seed {seed}: {name} is proved by induction"
            tally["by induction"] += 1
        if by_paths(pair, ProofLimits(length)):
            assert name in equivalent, f"seed {seed}: {name} is proved by its paths"
            tally["by paths"] += 1
        found = search(pair, ProofLimits(length))
        answer = "unknown" if isinstance(found, UnknownReason) else "proved" if found is None else "refuted"
        assert answer != ("refuted" if name in equivalent else "proved"), f"seed {seed}: {name} is {answer}"
        tally[answer] += 1
    return tally


def comparing_spec(seed):
    """A program that mostly compares and moves its inputs, with every array of up to two elements as its domain."""
    chance = random.Random(seed)

    def value():
        return chance.choice(["x", "y", "x", "y", "xs[0]", "xs[len(xs) - 1]", "min(x, y)", "0", "3", "MAX"])

    def condition():
        one = f"{value()} {chance.choice(ir.COMPARISONS)} {value()}"
        return f"{one} {chance.choice(['&&', '||'])} {condition()}" if chance.random() < 0.3 else one

    def statement():
        simple = [f"x = {value()};", f"y = {value()};", f"xs[0] = {value()};", f"return [{value()}];"]
        simple += ["if 0 <= x && x < 5 { y = xs[x % 2] ; x = 2 - x; }", "xs = sort(xs);"]
        return f"if {condition()} {{ {chance.choice(simple)} }}"

    body = f"let y = 0; for i in 0..len(xs) {{ let x = xs[i]; {statement()} {statement()} {statement()} }}"
    domain = "domain f { xs: arrays(0..=2 of MIN..=MAX); }"
    return spec_of(f"width 8; fn f(xs: [int]) -> [int] {{ {body} return append(xs, y); }} {domain}")


def paths_against_enumeration(seed):
    spec, tally = comparing_spec(seed), Counter()
    for verdict in decide(spec).verdicts:
        proved = by_paths(ProgramPair(spec.program, verdict.mutant.program, None), ProofLimits(2, nodes=500))
        assert not proved or verdict.differing == 0, (
            f"seed {seed}: {verdict.mutant.id} is proved by its paths"
        )
        tally["by paths" if proved else "differing" if verdict.differing else "unknown"] += 1
    return tally


def formula_agrees(program, point):
    """Whether the formula, with its inputs held to the point, must give the interpreter's outcome.

    None if it is cut off there. Two programs' formulas could be wrong alike, which this would still show.
    """
    t, held = Terms(program.width, 50_000), []

    def unknown(value):
        if isinstance(value, tuple):
            return arrays.of(*map(unknown, value))
        node = t.node(f"p{len(held)}", is_bool=isinstance(value, bool))
        held.append(t.equal(node, value))
        return node

    expected, solver = Interpreter(program).run(point), Solver(program.width, 5_000_000)
    try:
        run = execute(
            t, lower(program), list(map(unknown, map(flatten, point, program.entry.signature[0]))), depth=4
        )
        if expected is Budget.EXCEEDED or isinstance(expected, Trap):
            ending = ENDINGS.get(expected, CUT)
            right = t.all_(*(t.equal(holds, other == ending) for other, holds in run.endings.items()))
        else:
            value = (
                arrays.of(*flatten(expected, program.result)) if isinstance(run.value, Array) else expected
            )
            right = t.and_(run.endings[RETURNED], arrays.equal(t, run.value, value))
        # Each is asked both ways round, since a script that wrongly rules out would pass for agreement.
        if solver.satisfy(t.all_(*held, right)) is None:
            return None if solver.satisfy(t.all_(*held, run.endings[CUT])) is not None else False
        return solver.satisfy(t.all_(*held, t.not_(right))) is None
    except (TooLarge, OutOfResources):
        return None


def against_the_interpreter(seed, width, points=3):
    chance, program, tally = random.Random(seed), generated(seed, width).program, Counter()
    for _ in range(points):
        point = random_point(chance, width)
        agrees = formula_agrees(program, point)
        assert agrees is not False, f"seed {seed}, width {width}: wrong at {point}"
        tally["agreed" if agrees else "cut off"] += 1
    return tally


def proofs(seed, width):
    tallies = against_enumeration(seed), paths_against_enumeration(seed), against_the_interpreter(seed, width)
    return sum(tallies, Counter(programs=2))
