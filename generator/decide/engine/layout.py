"""Where things lie in the engine's memory, and how an outcome is written there.

A run writes a *log*: a record for each point where its outcome is not the baseline's. A record is a 32-bit
tag (the point's index above three bits of status) and an int: the value, or an array's length with its
elements after it. Against a blank baseline every point differs, and that log is the original's baseline.

An array is passed as a *view*: an i64 with the length in its high half and the address in its low half.
"""

from dataclasses import dataclass
from enum import IntEnum

from generator.imp import limits

CAPACITY = 65_536  # points in a chunk
STATUS_BITS = 3
PADDING = 64  # copies move 16 bytes at a time, and equal strides would fight over cache sets

MARKS = 0  # a byte for each branch of the original, set when a point reaches it
LIVE = MARKS + 2 * limits.MAX_EXPANDED_NODES  # the indexes of the points to run, as i32
SIZES = LIVE + 4 * CAPACITY + PADDING  # each point's size in 128 bits, since magnitudes of i64s add up
_COLUMNS = SIZES + 16 * CAPACITY + PADDING
METER = _COLUMNS - 8  # in the padding: an i64 to which metered runs add their entries into loop bodies
VARIANT = METER - 4  # there too: the number of the variant that a schema is to run


class Status(IntEnum):
    BLANK = 0
    VALUE = 1
    DIV_BY_ZERO = 2
    INDEX_OUT_OF_RANGE = 3
    LOOP_BOUND = 4
    NONE = 5
    DEPTH_BOUND = 6
    OVER_BUDGET = 7
    NEVER = 8  # as the status from which a run stops


FAILURES = tuple(status for status in Status if Status.VALUE < status < Status.NEVER)


def column(parameter: int) -> int:
    """The address of a parameter's values, an i64 for each point. Array buffers follow the last one."""
    return _COLUMNS + parameter * (8 * CAPACITY + PADDING)


@dataclass(frozen=True)
class Word:
    """The WebAssembly integer that carries an IMP int, sign-extended."""

    type: str
    size: int
    code: str  # for `struct` and `array`

    @staticmethod
    def for_width(width: int) -> "Word":
        return Word("i64", 8, "q") if width == 64 else Word("i32", 4, "i")

    @property
    def header(self) -> int:
        """The bytes of a record, before any elements."""
        return 4 + self.size

    @property
    def to_i32(self) -> str:
        return "i32.wrap_i64" if self.size == 8 else "nop"

    @property
    def from_i32(self) -> str:
        return "i64.extend_i32_u" if self.size == 8 else "nop"
