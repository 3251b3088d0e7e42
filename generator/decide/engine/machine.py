"""Compiles programs with wasmtime, and runs them on one chunk of points at a time."""

import struct
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import wasmtime

from emitters import ir
from generator.decide.engine import layout
from generator.decide.engine.body import Marks
from generator.decide.engine.caller import Caller, bytes_of
from generator.decide.engine.chunks import Chunk, Column
from generator.decide.engine.compiler import (
    SCHEMA,
    ModuleText,
    allow_deep_inlining,
    kernel_text,
    module_text,
    probe_text,
)
from generator.decide.engine.lanes.module import GAVE_UP, SQUEEZES, Packing, lane_module_text
from generator.decide.engine.lanes.shape import Shape
from generator.decide.engine.layout import Status, Word
from generator.decide.engine.probe import PROBE, Probe
from generator.decide.engine.schemata import schemata
from generator.imp.calls import program_size
from generator.imp.domains import WHERE
from generator.imp.flat import unflatten
from generator.imp.lowering import lower
from generator.imp.values import Budget, Result, Trap, longest_array

ORIGINAL = "original"
_NODES_IN_A_MODULE = 4000
_MANY_POINTS = 100_000
_MOST_INLINED = 1000  # nodes
_CHUNK_BYTES = 32 << 20  # the most that one chunk's arrays may fill, as inputs or as a log
_SWEEP_BYTES = 1 << 30  # for all the threads of one sweep
_PAGE = 1 << 16
_FAILURES: dict[int, Trap | Budget] = {Status[trap.name]: trap for trap in Trap} | {
    Status.OVER_BUDGET: Budget.EXCEEDED
}


@cache
def _engine() -> wasmtime.Engine:
    return wasmtime.Engine()


def assemble(text: str) -> bytes:
    return bytes(wasmtime.wat2wasm(text))


@lru_cache(maxsize=32)  # the kernel, an original and its `where` recur
def _module(text: str) -> wasmtime.Module:
    return wasmtime.Module(_engine(), text)


class Compiled:
    """The compiled original, and other named programs with the same parameters. Threads can share it."""

    def __init__(
        self,
        original: ir.Program,
        others: Mapping[str, ir.Program],
        shape: Shape | None = None,
        skipping: bool = False,
        points: int = 0,
        rewrite: Callable[[ir.Program], ir.Program] = lambda program: program,
    ) -> None:
        """The others but `WHERE` are its variants. With a `shape` they run in lanes, and must fit them.

        Otherwise, with `skipping`, they are compared only at the points where a probe flags them. With many `points`
        they take longer to compile, and run faster. What runs is each one's `rewrite`, which must keep its types.
        """
        self.original, self.word = original, Word.for_width(original.width)
        self.programs = {ORIGINAL: original, **others}
        gives_arrays = not original.result.is_scalar
        assert gives_arrays or not any(map(self.stride, others)), (
            "the logs are sized for the original's outcomes"
        )
        self.marks: Marks = {}
        self.memory_end, self.in_lanes = 0, bool(shape)
        allow_deep_inlining()
        names = [name for name in others if name != WHERE]
        variants = [others[name] for name in names]
        self.probe = Probe(original, variants) if skipping and not shape else None
        self.places: dict[str, tuple[str, int]] = {}  # each variant's schema, and its number
        self._inlines = points >= _MANY_POINTS and program_size(lower(original)) <= _MOST_INLINED
        exported: dict[str, ir.Program] = {}
        for schema in schemata(original, variants, one_place=points >= _MANY_POINTS):
            exported[export := f"{SCHEMA} {len(exported)}"] = rewrite(schema.program)
            self.places |= {names[number]: (export, number) for number in schema.numbers}
        # wasmtime compiles one batch, without the GIL, while Python writes the next.
        with ThreadPoolExecutor(1) as pool:
            pending = []
            for module in self._texts(exported, shape):
                self.memory_end = max(self.memory_end, module.memory_end)
                pending.append(pool.submit(_module, module.text))
                if len(pending) > 2:
                    pending[-3].result()
            self.modules = [module.result() for module in pending]

    def _texts(self, exported: Mapping[str, ir.Program], shape: Shape | None) -> Iterator[ModuleText]:
        width = self.original.width
        yield ModuleText(kernel_text(width), 0)
        for name in (name for name in (ORIGINAL, WHERE) if name in self.programs):
            marks = self.marks if name == ORIGINAL else None
            yield module_text(width, {name: self.programs[name]}, marks, self.probe, for_sweeps=True)
        if self.probe:
            yield probe_text(self.probe)
        self.packing = Packing(self.memory_end)  # past the buffers of all that came before
        for batch in _batches(exported, 1 + shape.vectors if shape else 1):
            if shape:
                yield lane_module_text(batch, shape, self.packing)
            else:
                yield module_text(width, batch, probe=self.probe, for_sweeps=True, inlines=self._inlines)

    def fallback(self, name: str) -> wasmtime.Module:
        """Compiles a variant without lanes. One that fits lanes has no arrays, so it needs no more memory."""
        return _module(module_text(self.original.width, {name: self.programs[name]}, for_sweeps=True).text)

    def stride(self, name: str) -> int:
        return 0 if self.programs[name].result.is_scalar else self.word.size


def _batches(programs: Mapping[str, ir.Program], weight: int) -> Iterator[dict[str, ir.Program]]:
    batch, nodes = dict[str, ir.Program](), 0
    for name, program in programs.items():
        batch[name], nodes = program, nodes + weight * program_size(lower(program))
        if nodes >= _NODES_IN_A_MODULE:
            yield batch
            batch, nodes = {}, 0
    yield from filter(None, [batch])


class MemoryPlan:
    """The layout of the memory after the programs' buffers, for input arrays of at most the given lengths."""

    def __init__(self, compiled: Compiled, longest_inputs: Sequence[int], points: int) -> None:
        word, parameters = compiled.word, compiled.original.entry.parameters
        record = word.header + compiled.stride(ORIGINAL) * longest_array(compiled.original.width)
        # A member costs Python some 40 bytes an element, far more than it costs the engine.
        self.points = max(
            1, min(points, layout.CAPACITY, _CHUNK_BYTES // max(record, 40 * sum(longest_inputs)))
        )
        self.end = compiled.memory_end
        self.table = self._take(8 * self.points)
        self.blank, self.baseline, self.log = (self._take(record * self.points) for _ in range(3))
        self.columns = [
            Column(p.type, None if p.type.is_scalar else self._take(longest * word.size * self.points))
            for p, longest in zip(parameters, longest_inputs, strict=True)
        ]

    @property
    def most_machines(self) -> int:
        """How many machines fit in memory at once. Each has its own memory, and a chunk in Python's."""
        return max(1, _SWEEP_BYTES // (self.end + _CHUNK_BYTES))

    def _take(self, size: int) -> int:
        start, self.end = self.end, self.end + size + layout.PADDING
        return start


class Log(NamedTuple):
    program: str
    start: int
    end: int
    records: int


class Stopped(NamedTuple):
    point: int
    result: Trap | Budget


class Machine:
    """One thread's memory and instances."""

    def __init__(self, compiled: Compiled, plan: MemoryPlan) -> None:
        self.compiled, self._plan = compiled, plan
        self._store = wasmtime.Store(_engine())
        self._memory = wasmtime.Memory(
            self._store, wasmtime.MemoryType(wasmtime.Limits(plan.end // _PAGE + 1, None))
        )
        self._bytes = bytes_of(self._store, self._memory, plan.end)
        self._caller = Caller(self._store)
        self._exports: dict[str, Any] = {}
        for module in compiled.modules:
            self._link(module)
        self.live = 0
        self._is_packed = self._is_probed = False  # for the present live points

    def _link(self, module: wasmtime.Module) -> None:
        self._exports.update(wasmtime.Instance(self._store, module, [self._memory]).exports(self._store))

    def _call(self, name: str, *arguments: int) -> Any:  # noqa: ANN401
        return self._exports[name](self._store, *arguments)

    def _write(self, address: int, data: bytes) -> None:
        self._bytes[address : address + len(data)] = data

    def load(self, chunk: Chunk) -> None:
        self.live = chunk.count
        self._is_packed = self._is_probed = False
        self._call("reset", chunk.count)
        for number, (table, stride) in enumerate(zip(chunk.tables, chunk.strides, strict=True)):
            self._write(self._plan.table, table.packed)
            if table.array_address is not None:
                self._write(table.array_address, table.elements)
            shape = (len(table.members), stride, chunk.count, layout.column(number))
            self._call("spread", self._plan.table, *shape, int(table.array_address is not None))

    def record(self, name: str, stop_from: Status) -> Log | Stopped:
        """Runs the live points and makes their outcomes the baseline."""
        if (probe := self.compiled.probe) and name in self.compiled.places:
            self._write(probe.column_of(self.compiled.places[name][1]), b"\xff" * (4 * self.live))
        self._is_probed = False
        return self._run(name, self._plan.blank, self._plan.baseline, stop_from)

    def compare(self, name: str) -> Log | Stopped:
        """Runs the live points and logs those that differ from the baseline, which must be the original's."""
        if self.compiled.probe and not self._is_probed:
            run = self._run(PROBE, self._plan.baseline, self._plan.log, Status.OVER_BUDGET)
            assert isinstance(run, Log) and not run.records, "the probe must run as the original did"
            self._is_probed = True
        return self._run(name, self._plan.baseline, self._plan.log, Status.OVER_BUDGET)

    def _run(self, name: str, baseline: int, log: int, stop_from: Status) -> Log | Stopped:
        if self.compiled.in_lanes and name in self.compiled.places and not self._is_packed:
            self._write(self.compiled.packing.start, SQUEEZES)
            self._call("pack", self.live)
            self._is_packed = True
        answer = self._start(name, baseline, log, stop_from)
        if answer == GAVE_UP:
            self._link(self.compiled.fallback(name))  # which takes over the name
            answer = self._start(name, baseline, log, stop_from)
        if answer >= 0:
            return Log(name, log, answer & 0xFFFF_FFFF, answer >> 32)
        point, status = divmod(~answer, 1 << layout.STATUS_BITS)
        return Stopped(point, _FAILURES[status])

    def _start(self, name: str, baseline: int, log: int, stop_from: Status) -> int:
        schema, number = self.compiled.places.get(name, (name, 0))
        struct.pack_into("<Iq", self._bytes, layout.VARIANT, number, 0)  # the meter follows it
        return self._caller(
            self._exports.get(name) or self._exports[schema], self.live, baseline, log, stop_from
        )

    def loop_entries(self) -> int:
        """The loop entries of the last program run, before any point that stopped it. Lanes count as one."""
        return int.from_bytes(self._bytes[layout.METER : layout.METER + 8], "little")

    def _scan(self, function: str, log: Log, *arguments: int) -> Any:  # noqa: ANN401
        return self._call(function, log.start, log.end, self.compiled.stride(log.program), *arguments)

    def keep(self, log: Log, failed_from: Status, only_true: bool) -> int:
        """Narrows the live points; returns how many of those dropped had failed."""
        self.live, failed = self._scan("keep", log, int(failed_from), int(only_true))
        self._is_packed = self._is_probed = False
        return int(failed)

    def smallest(self, log: Log) -> int:
        return int(self._scan("smallest", log))

    def majority(self, log: Log) -> tuple[Result, int]:
        record, count = self._scan("majority", log)
        return next(self.decoded(log._replace(start=record)))[1], count

    def contents(self, log: Log) -> memoryview:
        return self._bytes[log.start : log.end]

    def reached(self) -> set[tuple[ir.Position, str]]:
        return {branch for branch, byte in self.compiled.marks.items() if self._bytes[layout.MARKS + byte]}

    def results(self, log: Log) -> list[Result]:
        return [result for _, result in self.decoded(log)]

    def decoded(self, log: Log) -> Iterator[tuple[int, Result]]:
        """Each record's point and result."""
        kind = self.compiled.programs[log.program].result
        read = (
            bool if kind is ir.Type.BOOL else None if kind.is_core else cache(partial(unflatten, kind=kind))
        )
        for tag, value in self._records(log.program, log.start, log.end):
            point, status = divmod(tag, 1 << layout.STATUS_BITS)
            yield point, _FAILURES[status] if status in _FAILURES else read(value) if read else value

    def _records(self, name: str, start: int, end: int) -> Iterator[tuple[int, Any]]:
        """Each one's tag, and its int or its cells."""
        word, stride = self.compiled.word, self.compiled.stride(name)
        header = struct.Struct(f"<I{word.code}")
        if not stride:
            yield from header.iter_unpack(self._bytes[start:end])
        while stride and start < end:
            tag, length = header.unpack_from(self._bytes, start)
            yield tag, struct.unpack_from(f"<{length}{word.code}", self._bytes, start + header.size)
            start += header.size + length * stride
