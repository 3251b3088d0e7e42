"""Finds, in one run of the original, which of its mutants could run differently at a point.

A mutant's run is the original's until the changed expression first acts otherwise. So wherever the original
reaches an expression around a change, the probe evaluates both versions on the side. It *flags* the mutant
unless they give the same value, with no trap and no loop entry. A mutant need not run where it is not flagged.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from emitters import ir
from generator.decide.engine import layout
from generator.decide.engine.sweep_body import SweepBody
from generator.imp.calls import expanded_size, expanded_sizes, program_size
from generator.imp.changes import around_the_change
from generator.imp.domains import Domain

PROBE = "(probe)"
_FEWEST_POINTS = 100_000  # below this, compiling the probe is not repaid
_FEWEST_MUTANTS = 10
_MOST_NODES = 1000  # the probe is one function, many times the size of the program
_LARGEST_COMPARED = 24  # nodes; a change in a larger expression is flagged whenever it is reached
_WORD = 32
_COLUMN = 4 * layout.CAPACITY + layout.PADDING


Flag = tuple[int, int]  # which word, and the bit in it


def skipping_pays(program: ir.Program, domain: Domain, mutants: int) -> bool:
    """Whether a probe saves time. Without a loop, running a point costs little more than skipping it."""
    return (
        domain.most_points >= _FEWEST_POINTS
        and not program.is_rich
        and mutants >= _FEWEST_MUTANTS
        and program_size(program) <= _MOST_NODES
        and any(isinstance(node, ir.For | ir.While) for node in program.nodes())
    )


@dataclass(frozen=True)
class _Watched(ir.Expression):
    """Wraps a watched expression in its own node type, so that no special case of the compiler skips it."""

    inner: ir.Expression
    key: int  # the id of the original's node
    compared: tuple[ir.Expression, ...]  # so that what they read counts as read here


class Probe:
    """A variant's flag has its number. One that does not differ from the original in one expression runs everywhere."""

    def __init__(self, original: ir.Program, variants: Sequence[ir.Program]) -> None:
        self._sizes = expanded_sizes({function.name: function for function in original.functions})
        self.original, self.words = original, -(-len(variants) // _WORD)
        self.unwatched = [0] * self.words
        self.watches: dict[int, list[tuple[Flag, ir.Expression | None]]] = defaultdict(list)
        self.plain: dict[int, ir.Expression] = {}
        for number, variant in enumerate(variants):
            word, bit = number // _WORD, 1 << number % _WORD
            if around := around_the_change(original, variant):
                # The outermost is best: `n % 400` to `n % 401` always differs, but seldom in being 0.
                cheap = (pair for pair in around if all(map(self._is_cheap, pair)))
                old, new = next(cheap, (around[-1][0], None))
                self.watches[id(old)].append(((word, bit), new))
                self.plain[id(old)] = old
            else:
                self.unwatched[word] |= bit
        self.start = layout.column(len(original.entry.parameters))
        self.end = self.column(self.words)

    @property
    def is_flagged(self) -> str:
        """Instructions that test the flag of `$variant` at the point `$next`. A shift counts modulo the word."""
        column = f"(i32.mul (i32.div_u (local.get $variant) (i32.const {_WORD})) (i32.const {_COLUMN}))"
        flags = f"(i32.load offset={self.start} (i32.add (local.get $next) {column}))"
        return f"(i32.and {flags} (i32.shl (i32.const 1) (local.get $variant)))"

    def column_of(self, variant: int) -> int:
        return self.column(variant // _WORD)

    def column(self, word: int) -> int:
        """The address of a word of flags for each live point."""
        return self.start + word * _COLUMN

    def _is_cheap(self, node: ir.Expression) -> bool:
        return expanded_size(node, self._sizes) <= _LARGEST_COMPARED

    def watched(self, node: ir.Node) -> ir.Node:
        copy = ir.with_children(node, self.watched)
        if isinstance(copy, ir.Expression) and id(node) in self.watches:
            return _Watched(
                copy.at, copy.type, copy, id(node), tuple(new for _, new in self.watches[id(node)] if new)
            )
        return copy


class ProbeBody(SweepBody):
    """Runs the original, and sets flags in the locals `$flags0` and on."""

    def __init__(self, probe: Probe) -> None:
        self._probe, self.notes = probe, tuple(f"$flags{word}" for word in range(probe.words))
        self._plain_functions = {function.name: function for function in probe.original.functions}
        watched = (probe.watched(function) for function in probe.original.functions)
        functions = tuple(function for function in watched if isinstance(function, ir.Function))
        super().__init__(replace(probe.original, functions=functions), buffers_from=probe.end)

    def _expression(self, node: ir.Expression) -> None:
        if isinstance(node, _Watched):
            self._watch(self._probe.plain[node.key], self._probe.watches[node.key])
            node = node.inner
        super()._expression(node)

    def _watch(self, old: ir.Expression, watches: Sequence[tuple[Flag, ir.Expression | None]]) -> None:
        self._raise([flag for flag, new in watches if new is None])
        compared = [(flag, new) for flag, new in watches if new is not None]
        if not compared:
            return
        saved = self._functions, dict(self._in_use)
        self._functions, fuel = self._plain_functions, self._local("i32")
        flags = [flag for flag, _ in compared]
        raised = (
            f"local.get $flags{w} i32.const {b} i32.and i32.const {b} i32.eq i32.and"
            for w, b in _by_word(flags)
        )
        self._emit(f"i32.const 1 {' '.join(raised)} i32.eqz if")
        # With no fuel, a loop entry fails as a trap does.
        self._emit(f"local.get $fuel local.set {fuel} i32.const 0 local.set $fuel")
        with self._raising_on_failure(flags):
            value = self._held(old)
            for flag, new in compared:
                with self._raising_on_failure([flag]):
                    self._emit(f"local.get {value}")
                    self._expression(new)
                    self._emit(
                        "call $equal i32.eqz" if old.type is ir.Type.ARRAY else f"{self.carrier(old.type)}.ne"
                    )
                    self._emit(
                        f"i32.const {flag[1]} i32.mul local.get $flags{flag[0]} i32.or local.set $flags{flag[0]}"
                    )
        self._emit(f"local.get {fuel} local.set $fuel end")
        self._functions, self._in_use = saved

    @contextmanager
    def _raising_on_failure(self, flags: Sequence[Flag]) -> Iterator[None]:
        """Makes a failure inside set the flags instead of ending the run, by shadowing the failures' labels."""
        self._emit(" ".join(["block $passed", *(f"block ${failure.name}" for failure in layout.FAILURES)]))
        yield
        self._emit("br $passed" + " end" * len(layout.FAILURES))
        self._raise(flags)
        self._emit("end")

    def _raise(self, flags: Sequence[Flag]) -> None:
        for word, bits in _by_word(flags):
            self._emit(f"local.get $flags{word} i32.const {bits} i32.or local.set $flags{word}")


def _by_word(flags: Sequence[Flag]) -> list[Flag]:
    words: dict[int, int] = defaultdict(int)
    for word, bit in flags:
        words[word] |= bit
    return list(words.items())
