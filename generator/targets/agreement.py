"""The cross-language assertion: every program, in every language, at every point, against the reference."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice, zip_longest

from emitters import ir
from emitters.emitter import Emitted
from emitters.syntax import Syntax
from generator.errors import CheckFailed
from generator.imp.interpreter import Interpreter
from generator.imp.values import Arguments, as_json, call_as_imp
from generator.progress import Advance
from generator.stopwatch import Stopwatch
from generator.targets.runner import built
from generator.targets.toolchains import TOOLCHAINS

_RUNS_AT_A_TIME = 400_000  # bounds the memory and the scratch files


@dataclass(frozen=True)
class LanguageRun:
    syntax: Syntax
    tool: str
    emitted: dict[str, Emitted]  # the very texts that ran


@dataclass(frozen=True)
class Agreement:
    points: int
    languages: tuple[LanguageRun, ...]
    differing: Counter[str]  # from the first program, as the reference interpreter counts


def assert_agreement(
    programs: Mapping[str, ir.Program],
    points: Iterable[Arguments],
    stopwatch: Stopwatch | None = None,
    advance: Advance = lambda _: None,
    languages: Sequence[str] = tuple(TOOLCHAINS),
) -> Agreement:
    """`programs` are keyed by what to call them in a message. None may go over budget at any point."""
    stopwatch = stopwatch or Stopwatch()
    interpreters = {name: Interpreter(program) for name, program in programs.items()}
    differing: Counter[str] = Counter()
    total, remaining = 0, iter(points)
    with ExitStack() as stack:
        runners = {}
        for language in languages:
            with stopwatch.stage(language):
                runners[language] = stack.enter_context(built(language, list(programs.values())))
        while batch := list(islice(remaining, max(1, _RUNS_AT_A_TIME // len(programs)))):
            total += len(batch)
            outcomes = {}
            for language, runner in runners.items():
                with stopwatch.stage(language):
                    outcomes[language] = runner.outcomes(batch)
            first: list[str] = []
            for name, interpreter in interpreters.items():
                with stopwatch.stage("reference"):
                    expected = [as_json(interpreter.run(point)) for point in batch]
                first = first or expected
                differing[name] += sum(map(str.__ne__, first, expected))
                for language, runner in runners.items():
                    if (got := list(islice(outcomes[language], len(batch)))) != expected:
                        raise _disagreement(runner.syntax.label, name, programs[name], batch, expected, got)
                advance(len(batch))
    runs = (
        LanguageRun(r.syntax, r.tool, dict(zip(programs, r.emitted, strict=True))) for r in runners.values()
    )
    return Agreement(total, tuple(runs), differing)


def _disagreement(
    label: str, name: str, program: ir.Program, points: list[Arguments], expected: list[str], got: list[str]
) -> CheckFailed:
    index, wanted, given = next((n, a, b) for n, (a, b) in enumerate(zip_longest(expected, got)) if a != b)
    return CheckFailed(
        f"{label} disagrees with the reference interpreter on {name}, "
        f"at {call_as_imp(program.entry_name, points[index])}:\n"
        f"  reference: {wanted}\n  {label}: {'no answer' if given is None else given}"
    )
