"""The cross-language assertion: every program, in every language, at every point, against the reference."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice, zip_longest

from emitters import ir
from emitters.emitter import Emitted
from emitters.hazards import Sites
from emitters.syntax import Syntax
from generator.imp.interpreter import Interpreter
from generator.imp.values import Arguments, as_json, call_as_imp
from generator.support.errors import CheckFailed
from generator.support.progress import Advance
from generator.support.stopwatch import Stopwatch
from generator.targets.runner import build_runner
from generator.targets.toolchains import TOOLCHAINS, point_lines

# These bound the memory and the scratch files.
_RUNS_AT_A_TIME = 400_000
_CHARACTERS_AT_A_TIME = 8_000_000  # of points and outcomes, which may be long arrays


@dataclass(frozen=True)
class LanguageRun:
    syntax: Syntax
    tool: str
    emitted: dict[str, Emitted]  # the very texts that ran
    plain: dict[str, Emitted] = field(default_factory=dict)  # likewise


@dataclass(frozen=True)
class Agreement:
    points: int
    languages: tuple[LanguageRun, ...]
    differing: Counter[str]  # from the original, as the reference interpreter counts

    def joined(self, other: "Agreement") -> "Agreement":
        """Merges two agreements on different programs, with the same original and the same points."""
        pairs = zip(self.languages, other.languages, strict=True)
        languages = tuple(
            replace(a, emitted=a.emitted | b.emitted, plain=a.plain | b.plain) for a, b in pairs
        )
        return Agreement(self.points, languages, self.differing + other.differing)


def assert_agreement(
    programs: Mapping[str, ir.Program],
    points: Iterable[Arguments],
    stopwatch: Stopwatch | None = None,
    advance: Advance = lambda _: None,
    languages: Sequence[str] = tuple(TOOLCHAINS),
    original: ir.Program | None = None,
    plain: Mapping[str, Sites] | None = None,
    checks_types: bool = True,
) -> Agreement:
    """`programs` are keyed by what to call them in a message. None may go over budget at any point.

    Differing points are counted against the first program, or against an `original` that is only interpreted.
    Those that `plain` names are run in the plain style too, and must meet no hazard but those given.
    """
    stopwatch, plain = stopwatch or Stopwatch(), plain or {}
    spelled = [(programs[name], guarded) for name, guarded in plain.items()]
    interpreters = [Interpreter(program) for program in (*filter(None, [original]), *programs.values())]
    differing: Counter[str] = Counter()
    total, signature = 0, next(iter(programs.values())).entry.signature[0]
    with ExitStack() as stack:
        runners = {}
        for language in languages:
            with stopwatch.stage(language):
                runners[language] = stack.enter_context(
                    build_runner(language, list(programs.values()), spelled, checks_types)
                )
        for batch, rows in _batches(interpreters, points, stopwatch):
            total += len(batch)
            outcomes, lines = {}, point_lines(batch, signature)
            for language, runner in runners.items():
                with stopwatch.stage(language):
                    outcomes[language] = runner.outcomes(lines)
            columns = list(map(list, zip(*rows, strict=True)))
            reference = dict(zip(programs, columns[-len(programs) :], strict=True))
            for number, name in enumerate([*programs, *plain]):
                expected, is_plain = reference[name], number >= len(programs)
                for language, runner in runners.items():
                    if (got := list(islice(outcomes[language], len(batch)))) != expected:
                        what = f"{name} in the plain style" if is_plain else name
                        raise _disagreement(runner.syntax.label, what, programs[name], batch, expected, got)
                if not is_plain:
                    differing[name] += sum(map(str.__ne__, columns[0], expected))
                    advance(len(batch))
    runs = (
        LanguageRun(
            r.syntax,
            r.tool,
            dict(zip(programs, r.emitted, strict=True)),
            dict(zip(plain, r.plain, strict=True)),
        )
        for r in runners.values()
    )
    return Agreement(total, tuple(runs), differing)


def _batches(
    interpreters: Sequence[Interpreter], points: Iterable[Arguments], stopwatch: Stopwatch
) -> Iterator[tuple[list[Arguments], list[list[str]]]]:
    """Yields batches of points, each point with a row of the programs' outcomes."""
    remaining, runs = iter(points), [interpreter.run for interpreter in interpreters]
    while True:
        batch, rows, characters, text = [], [], 0, cache(as_json)  # most outcomes recur
        with stopwatch.stage("reference"):
            for point in islice(remaining, max(1, _RUNS_AT_A_TIME // len(interpreters))):
                batch.append(point)
                rows.append([text(run(point)) for run in runs])
                characters += len(str(point)) + sum(map(len, rows[-1]))
                if characters > _CHARACTERS_AT_A_TIME:
                    break
        if not batch:
            return
        yield batch, rows


def _disagreement(
    label: str, name: str, program: ir.Program, points: list[Arguments], expected: list[str], got: list[str]
) -> CheckFailed:
    index, wanted, given = next((n, a, b) for n, (a, b) in enumerate(zip_longest(expected, got)) if a != b)
    return CheckFailed(
        f"{label} disagrees with the reference interpreter on {name}, "
        f"at {call_as_imp(program.entry, points[index])}:\n"
        f"  reference: {wanted}\n  {label}: {'no answer' if given is None else given}"
    )
