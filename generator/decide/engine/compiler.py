"""Programs to the text of a WebAssembly module, which exports for each program one function

    (count, baseline, log, stop_from) -> differing << 32 | the end of the log

that runs the first `count` live points. At the first status from `stop_from` upward it gives up, and
returns the complement of that point's tag.
"""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from emitters import ir
from generator.decide.engine import layout
from generator.decide.engine.body import LOAD_VARIANT, METER_FUEL, SPEND_FUEL, Body, Marks, Routines
from generator.decide.engine.inlining import inlined
from generator.decide.engine.layout import FAILURES, Status, Word
from generator.decide.engine.probe import PROBE, Probe, ProbeBody
from generator.decide.engine.sweep_body import SweepBody
from generator.imp.lowering import lower
from generator.imp.values import LOOP_BUDGET, longest_array

SCHEMA = "(schema)"  # begins the exported name of each
_DEEPEST_INLINING = 30_000  # Python frames that a program at every nesting limit needs


@dataclass(frozen=True)
class ModuleText:
    text: str
    memory_end: int  # its programs use the memory below this address


def allow_deep_inlining() -> None:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _DEEPEST_INLINING))


def module_text(
    width: int,
    programs: Mapping[str, ir.Program],
    marks: Marks | None = None,
    probe: Probe | None = None,
    for_sweeps: bool = False,
    inlines: bool = False,
) -> ModuleText:
    """`programs` are keyed by the names to export. With `marks`, they note the branches that they reach.

    With a `probe`, schemata pass over the points where the flag of their variant is not set.

    `for_sweeps`, they are compiled as `SweepBody`, and add their loop entries to `layout.METER`. Without it the text
    is what pages hold, and has the kernel too. If it `inlines` what it can, it is longer, and runs faster.
    """
    allow_deep_inlining()
    make = SweepBody if for_sweeps else Body
    programs = {name: lower(program) for name, program in programs.items()}
    routines, bodies = Routines(inlines=inlines), {}
    for routines.program, (name, program) in enumerate(programs.items()):
        bodies[name] = make(program, marks, probe.end if probe else 0, routines)
    functions = [
        _function(name, programs[name], body, *_gate(probe, name, programs[name]), metered=for_sweeps)
        for name, body in bodies.items()
    ]
    if inlines:
        functions = [inlined(function, _filled("arrays.wat", width)) for function in functions]
    kernel = "" if for_sweeps else _filled("kernel.wat", width)
    text = _module(width, kernel, *routines.texts.values(), *functions)
    return ModuleText(text, max(body.memory_end for body in bodies.values()))


def kernel_text(width: int) -> str:
    return _module(width, _filled("kernel.wat", width))


def probe_text(probe: Probe) -> ModuleText:
    """Exports `PROBE`, which is the original, and also writes every live point's flags."""
    body, words = ProbeBody(probe), range(probe.words)
    stores = "\n".join(
        f"(i32.store offset={probe.column(w)} (local.get $next) "
        f"(i32.or (local.get $flags{w}) (i32.const {probe.unwatched[w]}))) (local.set $flags{w} (i32.const 0))"
        for w in words
    )
    declared = " ".join(f"(local $flags{word} i32)" for word in words)
    function = _function(PROBE, probe.original, body, after=stores, declared=declared)
    return ModuleText(_module(probe.original.width, function), body.memory_end)


def _gate(probe: Probe | None, name: str, program: ir.Program) -> tuple[str, str]:
    """The code around a run that skips unflagged points. A skipped point has the baseline's outcome."""
    if not (probe and name.startswith(SCHEMA)):
        return "", ""
    size = Word.for_width(program.width)
    record = _array_record(size) if program.entry.result is ir.Type.ARRAY else f"(i32.const {size.header})"
    return (
        f"{probe.is_flagged} if",
        f"else (local.set $baseline (i32.add (local.get $baseline) {record})) end",
    )


def _module(width: int, *parts: str) -> str:
    text = "\n".join(parts)
    arrays = _filled("arrays.wat", width) if "call $" in text else ""
    return f'(module (import "engine" "memory" (memory 1))\n{arrays}\n{text})'


@cache
def _filled(file: str, width: int) -> str:
    word = Word.for_width(width)
    template = Path(__file__).with_name(file).read_text(encoding="utf-8")
    return template.format(
        int=word.type,
        size=word.size,
        header=word.header,
        to_i32=word.to_i32,
        from_i32=word.from_i32,
        load_as_i64="i64.load" if width == 64 else "i64.load32_s",
        longest=longest_array(width),
        live=layout.LIVE,
        sizes=layout.SIZES,
        status_bits=layout.STATUS_BITS,
        status_mask=(1 << layout.STATUS_BITS) - 1,
        move_xs=_move("$xs", word),
        move_ys=_move("$ys", word),
    )


def _move(view: str, word: Word) -> str:
    """Copies forwards to `$to`, which it leaves after the copy. The last few elements go one at a time: they have
    often just been stored, and a wider load would have to wait for that."""
    size = f"(i32.mul (i32.wrap_i64 (i64.shr_u (local.get {view}) (i64.const 32))) (i32.const {word.size}))"
    loops = (
        f"""
  (if (i32.gt_u (i32.sub (local.get $end) (local.get $from)) (i32.const {left})) (then (loop $next
    ({kind}.store (local.get $to) ({kind}.load (local.get $from)))
    (local.set $to (i32.add (local.get $to) (i32.const {step})))
    (local.set $from (i32.add (local.get $from) (i32.const {step})))
    (br_if $next (i32.gt_u (i32.sub (local.get $end) (local.get $from)) (i32.const {left}))))))"""
        for kind, step, left in (("v128", 16, 15), (word.type, word.size, 0))
    )
    return f"""
  (local.set $end (i32.add (local.tee $from (i32.wrap_i64 (local.get {view}))) {size}))
  (if (i32.eq (local.get $from) (local.get $to)) (then (local.set $to (local.tee $from (local.get $end)))))
  {"".join(loops)}"""


def _function(
    name: str,
    program: ir.Program,
    body: Body,
    before: str = "",
    after: str = "",
    declared: str = "",
    metered: bool = False,
) -> str:
    word, result = Word.for_width(program.width), program.entry.result
    carrier = body.carrier(result)
    blocks = " ".join(f"block ${status.name}" for status in reversed(FAILURES))
    failures = "\n".join(f"end (local.set $status (i32.const {status:d})) br $failed" for status in FAILURES)
    meter = (
        METER_FUEL if metered and (SPEND_FUEL in body.code or any(f.bound for f in program.functions)) else ""
    )
    return f"""
(func (export "{name}") (param $count i32) (param $baseline i32) (param $log i32) (param $stop_from i32) (result i64)
(local $next i32) (local $offset i32) (local $fuel i32) (local $status i32) (local $differing i32) (local $variant i32)
(local $differs i32) (local $left i32) (local $built i64) (local $result {carrier}) {declared}{body.declared}
{LOAD_VARIANT}
(local.set $count (i32.shl (local.get $count) (i32.const 2)))
loop $point {before}
(local.set $offset (i32.shl (i32.load offset={layout.LIVE} (local.get $next)) (i32.const {layout.STATUS_BITS})))
(local.set $fuel (i32.const {LOOP_BUDGET}))
block $ended block $failed {blocks}
{body.code}
local.set $result (local.set $status (i32.const {Status.VALUE:d})) br $ended
{failures}
end
(if (i32.ge_u (local.get $status) (local.get $stop_from))
  (then (return (i64.xor (i64.extend_i32_u (i32.or (local.get $offset) (local.get $status))) (i64.const -1)))))
(local.set $result ({carrier}.const 0))
end
(i32.store (local.get $log) (local.tee $status (i32.or (local.get $offset) (local.get $status))))
{_log_array(word) if result is ir.Type.ARRAY else _log_scalar(word, carrier)}
(local.set $differing (i32.add (local.get $differing) (local.get $differs))){meter} {after}
(br_if $point (i32.lt_u (local.tee $next (i32.add (local.get $next) (i32.const 4))) (local.get $count)))
end
(i64.or (i64.shl (i64.extend_i32_u (local.get $differing)) (i64.const 32)) (i64.extend_i32_u (local.get $log))))"""


def _log_scalar(word: Word, carrier: str) -> str:
    """Logs an int or bool without branching: it writes every record, and advances only past one that differs."""
    value = "(local.get $result)" if carrier == word.type else "(i64.extend_i32_u (local.get $result))"
    return f"""
({word.type}.store offset=4 (local.get $log) {value})
(local.set $differs (i32.or (i32.ne (local.get $status) (i32.load (local.get $baseline)))
                            ({word.type}.ne {value} ({word.type}.load offset=4 (local.get $baseline)))))
(local.set $log (i32.add (local.get $log) (i32.mul (local.get $differs) (i32.const {word.header}))))
(local.set $baseline (i32.add (local.get $baseline) (i32.const {word.header})))"""


def _log_array(word: Word) -> str:
    """Compares in place, and copies only an array that differs. Cranelift inlines no call, so this makes none."""
    length, cells = "(i64.shr_u (local.get $result) (i64.const 32))", f"offset={word.header}"
    size = f"(i32.mul (i32.wrap_i64 {length}) (i32.const {word.size}))"
    return f"""
(local.set $differs (i32.const 1))
(local.set $left {size})
block $compared block $differing
(br_if $differing (i32.or (i32.ne (local.get $status) (i32.load (local.get $baseline)))
                          (i32.ne (i32.wrap_i64 {length}) (i32.load offset=4 (local.get $baseline)))))
loop $cell
(if (i32.eqz (local.get $left)) (then (local.set $differs (i32.const 0)) (br $compared)))
(local.set $left (i32.sub (local.get $left) (i32.const 4)))
(br_if $cell (i32.eq (i32.load (i32.add (i32.wrap_i64 (local.get $result)) (local.get $left)))
                     (i32.load {cells} (i32.add (local.get $baseline) (local.get $left)))))
end end
({word.type}.store offset=4 (local.get $log) ({word.from_i32} (i32.wrap_i64 {length})))
(local.set $left (i32.const 0))
loop $cell
(v128.store {cells} (i32.add (local.get $log) (local.get $left))
                    (v128.load (i32.add (i32.wrap_i64 (local.get $result)) (local.get $left))))
(br_if $cell (i32.lt_u (local.tee $left (i32.add (local.get $left) (i32.const 16))) {size}))
end
(local.set $log (i32.add (i32.add (local.get $log) (i32.const {word.header})) {size}))
end
(local.set $baseline (i32.add (local.get $baseline) {_array_record(word)}))"""


def _array_record(word: Word) -> str:
    """The size of the record at `$baseline`."""
    cells = f"(i32.mul (i32.load offset=4 (local.get $baseline)) (i32.const {word.size}))"
    return f"(i32.add (i32.const {word.header}) {cells})"
