"""Runs the original and its variants at every point of a domain, on all cores.

Each thread takes the next chunk and keeps tallies of its own; they are merged in the domain's order, so
the result does not depend on how the chunks fell.
"""

import hashlib
import threading
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from emitters import ir
from generator.decide.engine.chunks import Chunk, chunk_of_points, chunks_of
from generator.decide.engine.layout import Status
from generator.decide.engine.machine import ORIGINAL, Compiled, Log, Machine, MemoryPlan, Stopped
from generator.imp.domains import WHERE, Domain
from generator.imp.values import Arguments, Result, size_of_point, total_length
from generator.support.parallel import cores
from generator.support.progress import Advance

_FEWEST_IN_A_CHUNK = 8192  # each call into wasmtime costs as much as some thousands of points
_CHUNKS_WANTED = 16  # not the number of cores, on which no result may depend
_OUTCOMES_TRACKED = 10_000


class FailedRun(NamedTuple):
    """A run that stopped its program's sweep. Failures sort in the domain's order."""

    chunk: int
    index: int  # type: ignore[assignment]
    program: str
    point: Arguments
    result: Result


class _Witness(NamedTuple):
    size: int
    chunk: int
    point: Arguments


@dataclass(frozen=True)
class Tally:
    """What a sweep found for one variant."""

    differing: int
    witness: Arguments | None
    behaviour: Hashable  # equal for two variants when their outcomes are, at every point
    over_budget_at: Arguments | None  # when it is set, the other fields cover only a part of the domain


@dataclass(frozen=True)
class Sweep:
    failure: FailedRun | None  # of `where` or the original; nothing else is complete then
    points: int
    left_out: int
    tallies: dict[str, Tally]
    unreached: list[tuple[ir.Position, str]]
    commonest: tuple[Result, int] | None  # with a lower bound on its count


def results_at(
    compiled: Compiled, names: Sequence[str], points: Sequence[Arguments]
) -> dict[str, list[Result]]:
    """Runs the named programs at a few points, and returns every result."""
    results: dict[str, list[Result]] = {name: [] for name in names}
    for name, _, some in results_by_chunk(compiled, names, points):
        results[name] += some
    return results


def results_by_chunk(
    compiled: Compiled, names: Sequence[str], points: Sequence[Arguments]
) -> Iterator[tuple[str, int, list[Result]]]:
    """Streams the results, to save memory: a name, a point's index, and a chunk of results from that point on."""
    for start, machine in _loaded(compiled, points):
        for name in names:
            log = machine.record(name, Status.NEVER)
            assert isinstance(log, Log)
            yield name, start, machine.results(log)


def differences_at(
    compiled: Compiled, names: Sequence[str], points: Sequence[Arguments]
) -> Iterator[tuple[str, list[tuple[int, Result]]]]:
    """Streams, a chunk at a time, each program's results where they are not the original's, with the points' indexes.
    A chunk ends at a run that goes over budget."""
    for start, machine in _loaded(compiled, points):
        machine.record(ORIGINAL, Status.NEVER)
        for name in names:
            run = machine.compare(name)
            found = [run] if isinstance(run, Stopped) else machine.decoded(run)
            yield name, [(start + index, result) for index, result in found]


def reached_at(compiled: Compiled, points: Sequence[Arguments]) -> set[tuple[ir.Position, str]]:
    """The branches that the original takes at these points."""
    reached = set()
    for _, machine in _loaded(compiled, points):
        machine.record(ORIGINAL, Status.NEVER)
        reached |= machine.reached()
    return reached


def loop_entries_at(
    compiled: Compiled, names: Sequence[str], points: Sequence[Arguments]
) -> Iterator[tuple[str, int]]:
    """Yields each program's loop entries at these points, a chunk at a time, until it goes over budget."""
    running = dict.fromkeys(names)
    for _, machine in _loaded(compiled, points):
        if WHERE in compiled.programs:
            _narrow(machine, WHERE, Status.DIV_BY_ZERO)
        _narrow(machine, ORIGINAL, Status.OVER_BUDGET)
        for name in list(running) if machine.live else ():
            if isinstance(machine.record(name, Status.OVER_BUDGET), Stopped):
                del running[name]
            yield name, machine.loop_entries()


def _narrow(machine: Machine, name: str, failed_from: Status) -> None:
    if machine.live:
        log = machine.record(name, Status.NEVER)
        assert isinstance(log, Log)
        machine.keep(log, failed_from, only_true=name == WHERE)


def _loaded(compiled: Compiled, points: Sequence[Arguments]) -> Iterator[tuple[int, Machine]]:
    """Loads each chunk of the points in turn, and yields the index of its first point with the machine."""
    if not points:
        return
    types = compiled.original.entry.signature[0]
    longest = [0 if t.is_scalar else max(total_length(p[n], t) for p in points) for n, t in enumerate(types)]
    plan = MemoryPlan(compiled, longest, len(points))
    machine = Machine(compiled, plan)
    for start in range(0, len(points), plan.points):
        machine.load(chunk_of_points(points[start : start + plan.points], compiled.word, plan.columns))
        yield start, machine


def sweep(
    compiled: Compiled, variants: Sequence[str], domain: Domain, lenient: bool, advance: Advance
) -> Sweep:
    """Runs the variants on the whole domain. `compiled` must hold the domain's `where`, if any, as `WHERE`.

    When `lenient`, the points where `where` fails or the original goes over budget are left out and counted.
    """
    longest = [members.longest for members in domain.sets]
    plan = MemoryPlan(compiled, longest, max(_FEWEST_IN_A_CHUNK, -(-domain.most_points // _CHUNKS_WANTED)))
    queue = _Queue(chunks_of(domain.sets, plan.points, compiled.word, plan.columns))
    threads = min(cores(), plan.most_machines, -(-domain.most_points // plan.points))
    workers = [_Worker(Machine(compiled, plan), variants, domain, lenient, queue) for _ in range(threads)]
    with ThreadPoolExecutor(threads) as pool:
        try:
            list(pool.map(lambda worker: worker.work(advance), workers))
        finally:
            queue.abandoned = True

    def tally(name: str) -> Tally:
        witness = min((w.witnesses[name] for w in workers if name in w.witnesses), default=None)
        return Tally(
            differing=sum(worker.differing[name] for worker in workers),
            witness=witness.point if witness else None,
            behaviour=tuple(worker.classes.get(name) for worker in workers),
            over_budget_at=queue.failures[name].point if name in queue.failures else None,
        )

    reached = set().union(*(worker.machine.reached() for worker in workers))
    return Sweep(
        failure=min(
            (queue.failures[name] for name in (WHERE, ORIGINAL) if name in queue.failures), default=None
        ),
        points=sum(worker.points for worker in workers),
        left_out=sum(worker.left_out for worker in workers),
        tallies={name: tally(name) for name in variants},
        unreached=sorted(compiled.marks.keys() - reached),
        commonest=next(iter(sum((w.majorities for w in workers), Counter[Result]()).most_common(1)), None),
    )


class _Queue:
    """The chunks still to run and the failures so far, shared by the threads."""

    def __init__(self, chunks: Iterator[Chunk]) -> None:
        self._chunks = enumerate(chunks)
        self._lock = threading.Lock()
        self.failures: dict[str, FailedRun] = {}
        self.abandoned = False

    def take(self) -> tuple[int, Chunk] | None:
        with self._lock:
            ended = self.abandoned or WHERE in self.failures or ORIGINAL in self.failures
            return None if ended else next(self._chunks, None)

    def fail(self, failure: FailedRun) -> None:
        with self._lock:
            self.failures[failure.program] = min(failure, self.failures.get(failure.program, failure))

    def failed_before(self, name: str, chunk: int) -> bool:
        return name in self.failures and self.failures[name].chunk < chunk


class _Worker:
    def __init__(
        self, machine: Machine, variants: Sequence[str], domain: Domain, lenient: bool, queue: _Queue
    ) -> None:
        self.machine, self._domain, self._lenient, self._queue = machine, domain, lenient, queue
        self._entry = machine.compiled.original.entry
        self.points = self.left_out = 0
        self.differing: Counter[str] = Counter()
        self.witnesses: dict[str, _Witness] = {}
        self.classes = dict.fromkeys(variants, 0)  # variants that no chunk has told apart share a number
        self.majorities: Counter[Result] = Counter()

    def work(self, advance: Advance) -> None:
        while taken := self._queue.take():
            self._number, self._chunk = taken
            self.machine.load(self._chunk)
            if baseline := self._baseline():
                self.points += baseline.records
                outcome, count = self.machine.majority(baseline)
                if outcome in self.majorities or len(self.majorities) < _OUTCOMES_TRACKED:
                    self.majorities[outcome] += count
                self._compare_variants(self._smallest(baseline).size)
            advance(self._chunk.count)

    def _completed(self, name: str, run: Log | Stopped) -> Log | None:
        if isinstance(run, Log):
            return run
        self._queue.fail(FailedRun(self._number, run.point, name, self._chunk.point(run.point), run.result))
        return None

    def _record(self, name: str, failed_from: Status) -> Log | None:
        if not self.machine.live:
            return None
        return self._completed(
            name, self.machine.record(name, Status.NEVER if self._lenient else failed_from)
        )

    def _baseline(self) -> Log | None:
        """Drops the points that are not in the domain, and runs the original on the rest."""
        if self._domain.where:
            if not (log := self._record(WHERE, Status.DIV_BY_ZERO)):
                return None
            self.left_out += self.machine.keep(log, Status.DIV_BY_ZERO, only_true=True)
        log = self._record(ORIGINAL, Status.OVER_BUDGET)
        if log and self._lenient and (dropped := self.machine.keep(log, Status.OVER_BUDGET, only_true=False)):
            self.left_out += dropped
            return self._record(ORIGINAL, Status.OVER_BUDGET)
        return log

    def _smallest(self, log: Log) -> _Witness:
        point = self._chunk.point(self.machine.smallest(log))
        return _Witness(size_of_point(self._entry, point), self._number, point)

    def _compare_variants(self, least_size: int) -> None:
        old, refined = self.classes, dict[tuple[int, bytes], int]()
        self.classes = {}
        for number, members in groupby(sorted(old, key=old.__getitem__), old.__getitem__):
            names, first = list(members), None
            for name in names:
                if not (log := self._compared(name, least_size)):
                    continue
                # A variant that is alone in its class stays alone, so its log need not be read.
                contents = self.machine.contents(log)[: None if names[1:] else 0]
                first = bytes(contents) if first is None else first
                is_as_first = len(contents) == len(first) and first.startswith(contents)
                digest = b"" if is_as_first else hashlib.sha256(contents).digest()
                self.classes[name] = refined.setdefault((number, digest), len(refined))

    def _compared(self, name: str, least_size: int) -> Log | None:
        if self._queue.abandoned or self._queue.failed_before(name, self._number):
            return None
        if log := self._completed(name, self.machine.compare(name)):
            self.differing[name] += log.records
            best = self.witnesses.get(name)
            if log.records and (best is None or best.size > least_size):
                found = self._smallest(log)
                self.witnesses[name] = min(best or found, found)
        return log
