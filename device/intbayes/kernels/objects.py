"""How bytecode gets at Python's objects. tools/compiler/objects.py does the same for machine code.

Floats are taken apart as 16-bit halves, because a whole word is too big for a small int. Nothing
allocates unless a reading is a long int or a double.
"""

from array import array
from io import BytesIO
from struct import pack_into

from .convert import ONE, from_double, from_float, from_int
from .floats import DOUBLES, STORED_BITS
from .layout import (
    FIRST_LANE,
    HALF,
    LOW_HALF,
    MISSING,
    RANK_SIZE,
    TABLE_LANES_END,
    TABLE_ROWS,
    TABLE_SCORES_END,
    TABLE_WIDTH,
    WORK_GAPS,
    WORK_READER,
)
from .typecode import typecode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .records import Call, Halves, Plan, Words

_SEQUENCES = list, tuple, bytes, bytearray, memoryview


class Reader:
    """What one call needs for taking floats apart."""

    def __init__(self) -> None:
        self.single = array("H", bytes(4))
        self.double = array("H", bytes(8))
        self.floats = BytesIO()  # a copy of an array("f"), whose items would allocate when read
        self.readings: Sequence[object] = ()
        self.typecode = ""
        self.busy = False

    def take(self, x: object) -> bool:
        """Say whether `x` holds readings, and if so get ready for them."""
        if isinstance(x, array):
            if x is not self.readings:
                self.typecode = typecode(x)
            if self.typecode == "f":
                self.floats.seek(0)
                self.floats.write(x)
        elif isinstance(x, _SEQUENCES):
            self.typecode = ""
        else:
            return False
        self.readings = x
        return self.typecode in "bBhHiIlLqQfd"


def new_work(table: "Words", buffer: object = None) -> "Words":
    reader = Reader()
    reader.take(buffer)  # the first time allocates
    lanes = table[TABLE_LANES_END]
    work = [0] * (lanes + RANK_SIZE * (table[TABLE_SCORES_END] - lanes))
    work[WORK_READER] = reader  # type: ignore[call-overload]
    return work


def read(plan: "Plan", work: "Words", x: object, offsets: "Words | None") -> bool:
    """Fill the lanes and count their gaps, unless the plan cannot serve `x`."""
    table = plan.table
    reader: Reader = work[WORK_READER]  # type: ignore[assignment]
    if not reader.take(x) or len(reader.readings) != table[TABLE_WIDTH] and not offsets:
        return False
    readings, single = reader.readings, reader.single
    floats = reader.typecode == "f" and reader.floats
    single_type = None if DOUBLES else float
    gaps = offset = 0
    for lane in range(FIRST_LANE, table[TABLE_ROWS]):
        if offsets:
            offset = offsets[lane - FIRST_LANE]
            if not offset:
                continue
        at, scale = table[lane] & LOW_HALF, table[lane] >> HALF
        if floats or readings[at].__class__ is single_type:
            if floats:
                floats.seek(4 * at)
                floats.readinto(single)
            else:
                pack_into("<f", single, 0, readings[at])
                single[0] &= STORED_BITS
            high = single[1]
            mantissa = ONE | (high & 127) << 21 | single[0] << 5
            value = from_float(high > 32767, high >> 7 & 255, mantissa, scale, offset)
        else:
            value = _from_object(reader.double, readings[at], at, scale, offset)
        work[lane] = value
        gaps += value == MISSING
    if not offsets:
        work[WORK_GAPS] = gaps
    return plan.takes_gaps == 1 or not gaps


def _from_object(halves: "Halves", reading: object, at: int, scale: int, offset: int) -> int:
    if isinstance(reading, int):
        return from_int(reading, scale, offset)
    if isinstance(reading, float):
        pack_into("<d", halves, 0, reading)
        fraction = (((halves[3] & 15) << 16 | halves[2]) << 16 | halves[1]) << 16 | halves[0]
        return from_double(halves[3] > 32767, halves[3] >> 4 & 2047, fraction, scale, offset)
    if reading is None:
        return MISSING
    if isinstance(reading, bool):  # not an int in MicroPython
        return from_int(int(reading), scale, offset)
    if hasattr(reading, "item"):  # a NumPy scalar
        return _from_object(halves, reading.item(), at, scale, offset)
    raise TypeError("reading %d is a %s, not a number" % (at, type(reading).__name__))


def give_up(call: "Call", plan: "Plan", x: object) -> object:
    return plan.rescue(call, x)


def zeros(count: int) -> "list[int]":
    return [0] * count


def nones(count: int) -> list:
    return [None] * count
