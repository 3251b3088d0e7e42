"""Compiles programs to a SIMD module, whose functions have the interface and the log of those of `compiler`.

They never stop at a point. If a group's shared budget runs out they answer `GAVE_UP`, and the plain function
must say what happened.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from emitters import ir
from generator.decide.engine import layout
from generator.decide.engine.body import LOAD_VARIANT, METER_FUEL, SPEND_FUEL
from generator.decide.engine.compiler import ModuleText
from generator.decide.engine.lanes.arithmetic import EVEN_LANES, ODD_LANES, splat
from generator.decide.engine.lanes.body import LaneBody
from generator.decide.engine.lanes.shape import LANES, Shape
from generator.imp.values import LOOP_BUDGET

GAVE_UP = -(1 << 63)
# For each choice of lanes, the bytes that move those lanes to the front.
SQUEEZES = b"".join(
    bytes(byte for byte in range(16) if chosen >> byte // 4 & 1).ljust(16, b"\0") for chosen in range(16)
)
_COLUMN = 4 * layout.CAPACITY + layout.PADDING  # a group may run past the last point
_RECORDS = "local.get $tags local.get $values i8x16.shuffle"


@dataclass(frozen=True)
class Packing:
    """The lanes' memory: `SQUEEZES`, then columns with an i32 for each live point."""

    start: int

    @property
    def lengths(self) -> int:
        """The address of the column that holds, for each point, the length of a group that starts there."""
        return self.start + len(SQUEEZES)

    @property
    def statuses(self) -> int:
        return self.lengths + _COLUMN

    @property
    def values(self) -> int:
        return self.statuses + _COLUMN

    def column(self, parameter: int) -> int:
        return self.values + (parameter + 1) * _COLUMN


def lane_module_text(programs: Mapping[str, ir.Program], shape: Shape, packing: Packing) -> ModuleText:
    parameters = len(next(iter(programs.values())).entry.parameters)
    functions = (_function(name, program, shape, packing) for name, program in programs.items())
    heading = '(module (import "engine" "memory" (memory 1))'
    text = "\n".join([heading, _pack(parameters, shape, packing), _logger(packing), *functions, ")"])
    return ModuleText(text, packing.column(parameters))


def _pack(parameters: int, shape: Shape, packing: Packing) -> str:
    """Fills the columns, from the last live point to the first. A group ends where a uniform value changes."""
    copies = "\n".join(
        f"(i32.store offset={packing.column(n)} (local.get $at) "
        f"(i32.load offset={layout.column(n)} (local.get $offset)))"
        for n in range(parameters)
    )
    ends = "\n".join(
        f"(if (i32.ne (i32.load offset={column} (local.get $at)) (i32.load offset={column + 4} (local.get $at)))"
        " (then (local.set $length (i32.const 0))))"
        for column in map(packing.column, range(shape.uniform))
    )
    return f"""
(func (export "pack") (param $count i32) (local $at i32) (local $offset i32) (local $length i32)
(local.set $at (i32.shl (local.get $count) (i32.const 2)))
loop $point
(local.set $at (i32.sub (local.get $at) (i32.const 4)))
(local.set $offset (i32.shl (i32.load offset={layout.LIVE} (local.get $at)) (i32.const 3)))
{copies}
{ends}
(local.set $length (i32.add (local.get $length) (i32.lt_u (local.get $length) (i32.const {LANES * shape.vectors}))))
(i32.store offset={packing.lengths} (local.get $at) (local.get $length))
(br_if $point (local.get $at))
end)"""


def _function(name: str, program: ir.Program, shape: Shape, packing: Packing) -> str:
    entry, numbers = program.entry, range(shape.vectors)
    arguments = [
        f"(i32.load offset={packing.column(number)} (local.get $next))"
        if number < shape.uniform
        else f"(v128.load offset={packing.column(number)} (local.get $next_#))"
        + (" i32x4.neg" if parameter.type is ir.Type.BOOL else "")
        for number, parameter in enumerate(entry.parameters)
    ]
    body = LaneBody(program, arguments, shape.uniform, shape.vectors)
    value = f"{body.result} local.get $on_# v128.and" + (" i32x4.neg" if entry.result is ir.Type.BOOL else "")
    vectors = " ".join(f"(local {v} v128)" for v in ("$on_#", "$status_#", *body.vector_locals))
    declared = [f"(local $next_{n} i32) {vectors.replace('#', str(n))}" for n in numbers]
    declared += [f"(local $i32_{n} i32)" for n in range(body.locals["i32"])]
    starts = "\n".join(map(_start, numbers))
    # The lanes past the group's length write over the places of points that are still to come.
    stores = "\n".join(
        f"local.get $next local.get $status_{n} v128.store offset={packing.statuses + 16 * n}\n"
        f"local.get $next {value.replace('#', str(n))} v128.store offset={packing.values + 16 * n}"
        for n in numbers
    )
    return f"""
(func (export "{name}") (param $count i32) (param $baseline i32) (param $log i32) (param $stop_from i32) (result i64)
(local $next i32) (local $fuel i32) (local $length i32) (local $variant i32) {" ".join(declared)}
{LOAD_VARIANT}
block $OVER_BUDGET loop $group
(local.set $length (i32.load offset={packing.lengths} (local.get $next)))
(local.set $fuel (i32.const {LOOP_BUDGET}))
{starts}
{body.code}
{stores}
{METER_FUEL if SPEND_FUEL in body.code else ""}
(local.set $next (i32.add (local.get $next) (i32.shl (local.get $length) (i32.const 2))))
(br_if $group (i32.lt_u (local.get $next) (i32.shl (local.get $count) (i32.const 2))))
end
(return (call $log (local.get $count) (local.get $baseline) (local.get $log)))
end
(i64.const {GAVE_UP}))"""


def _start(n: int) -> str:
    places = " ".join(str(LANES * n + lane) for lane in range(LANES))
    return f"""
(local.set $next_{n} (i32.add (local.get $next) (i32.const {16 * n})))
(local.set $on_{n} (i32x4.gt_s (i32x4.splat (local.get $length)) (v128.const i32x4 {places})))
(local.set $status_{n} ({splat(layout.Status.VALUE.value)}))"""


def _logger(packing: Packing) -> str:
    """Logs the points whose status or value is not the baseline's, four at a time."""
    baseline = "(v128.load (local.get $baseline)) (v128.load offset=16 (local.get $baseline))"
    return f"""
(func $log (param $count i32) (param $baseline i32) (param $log i32) (result i64)
(local $next i32) (local $first i32) (local $differs i32) (local $tags v128) (local $values v128) (local $squeeze v128)
(local.set $first (local.get $log))
loop $points
(local.tee $tags (v128.or (v128.load offset={packing.statuses} (local.get $next))
  (i32x4.shl (v128.load offset={layout.LIVE} (local.get $next)) (i32.const {layout.STATUS_BITS}))))
{baseline} {EVEN_LANES} i32x4.eq
(local.tee $values (v128.load offset={packing.values} (local.get $next))) {baseline} {ODD_LANES} i32x4.eq
v128.and i32x4.bitmask i32.const 15 i32.xor local.tee $differs
if
(if (i32.lt_u (local.get $count) (i32.const {LANES})) (then ;; the last lanes hold no point
  (local.set $differs (i32.and (local.get $differs)
                               (i32.sub (i32.shl (i32.const 1) (local.get $count)) (i32.const 1))))))
(local.set $squeeze (v128.load offset={packing.start} (i32.shl (local.get $differs) (i32.const 4))))
(local.set $tags (i8x16.relaxed_swizzle (local.get $tags) (local.get $squeeze)))
(local.set $values (i8x16.relaxed_swizzle (local.get $values) (local.get $squeeze)))
local.get $log {_RECORDS} 0 1 2 3 16 17 18 19 4 5 6 7 20 21 22 23 v128.store
local.get $log {_RECORDS} 8 9 10 11 24 25 26 27 12 13 14 15 28 29 30 31 v128.store offset=16
(local.set $log (i32.add (local.get $log) (i32.shl (i32.popcnt (local.get $differs)) (i32.const 3))))
end
(local.set $baseline (i32.add (local.get $baseline) (i32.const 32)))
(local.set $next (i32.add (local.get $next) (i32.const 16)))
(br_if $points (i32.gt_s (local.tee $count (i32.sub (local.get $count) (i32.const {LANES}))) (i32.const 0)))
end
(i64.or (i64.extend_i32_u (local.get $log)) ;; and the count of records, at 8 bytes each
        (i64.shl (i64.extend_i32_u (i32.sub (local.get $log) (local.get $first))) (i64.const 29))))"""
