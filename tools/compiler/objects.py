# mypy: disable-error-code="empty-body"
"""How machine code gets at MicroPython's objects, as .mpy version 6.3 lays them out.

The compiler puts these functions in place of those in kernels/objects.py. They never run as
Python. One without a body is a macro in prelude.h.
"""

from intbayes.kernels.convert import from_double, from_float, from_int
from intbayes.kernels.layout import (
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
)
from intbayes.kernels.run import run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeAlias

    from intbayes.kernels.records import Bytes, Call, Halves, InTable, InWork, Plan, Unsigned, Words

    Slots: TypeAlias = list[int]  # as wide as a pointer

# targets.py sets these for each instruction set.
WORD_BITS = 32
INLINE_FLOATS = False  # a float lives in the pointer itself, as on an ESP8266
STACK_WORDS = 0  # the largest work area to put on the stack, where calls must find their own

_OBJECTS = 0  # any other form is a typecode
_TYPECODES = 1 << 1 | 1 << ord("b") % 32 | 1 << ord("f") % 32 | 1 << ord("h") % 32 | 1 << 9
_UNSIGNED_WORDS = ord("I")
_RETAG = 0x7F7FFFFE  # added to an inline float, gives its float32 bits
_NONE = -1  # as a float's bits, a NaN
_FRACTION = (1 << 52) - 1  # of a double


def address(value: object) -> int: ...
def object_at(address: int) -> object: ...
def call_at(address: int) -> "Call": ...
def slots_at(address: int) -> "Slots": ...
def words_at(address: int) -> "Words": ...
def halves_at(address: int) -> "Halves": ...
def bytes_at(address: int) -> "Bytes": ...
def stack_words(count: int) -> "Words": ...
def new_list(count: int) -> object: ...


def _slot(value: object, index: int) -> int:
    return slots_at(address(value))[index]


def _has_type(value: object, kind: object) -> bool:
    return object_at(_slot(value, 0)) is kind


def call(count: int, keywords: int, arguments: "Slots") -> object:
    """What MicroPython calls. The first argument is the cell of a closure, and holds the Call."""
    box = call_at(slots_at(arguments[0])[1])
    plan = box[0]
    x = plan.buffer
    if count + keywords == 2:
        x = object_at(arguments[1 + keywords])
    if STACK_WORDS and plan.work is None:  # threads may run side by side, so share nothing
        lanes = plan.table[TABLE_LANES_END]
        size = lanes + RANK_SIZE * (plan.table[TABLE_SCORES_END] - lanes)
        work = stack_words(size) if size <= STACK_WORDS else words_at(_slot(new_list(size), 3))
    else:
        work = words_at(_slot(plan.work, 3))
    return run(box, plan, work, x)


def _int_item(items: int, typecode: int, at: int) -> int:
    """The typecodes' bits tell them apart: a bytearray's 1, and b, B, h, H, i and I."""
    if not typecode & 8:
        sign = typecode << 2 & 0x80
        value = bytes_at(items)[at]
    elif typecode & 1:
        return words_at(items)[at]
    else:
        sign = (typecode & 32) << 10
        value = halves_at(items)[at]
    return (value ^ sign) - sign


def read(plan: "Plan", work: "Words", x: object, offsets: "Words | None") -> bool:
    """Also give up on a reading that only bytecode can judge, such as a long int."""
    if address(x) & 3:
        return False
    form = _OBJECTS
    count = _slot(x, 1)
    items = address(x) + (WORD_BITS >> 2)
    if not _has_type(x, plan.types.tuple):
        if not _has_type(x, plan.types.list):
            if not _has_type(x, plan.types.array) and not _has_type(x, plan.types.bytearray):
                return False
            form = count & 255
            if not _TYPECODES >> (form & 31) & 1:
                return False
        count = _slot(x, 2)
        items = _slot(x, 3)
    table = plan.table
    if count != table[TABLE_WIDTH] and offsets is None:
        return False

    work[WORK_GAPS] = 0
    lane: InTable = FIRST_LANE
    end: InTable = table[TABLE_ROWS]
    out: InWork = FIRST_LANE
    while True:
        word: Unsigned = table[lane]
        at: int = word & LOW_HALF
        scale: int = word >> HALF
        offset = 0 if offsets is None else offsets[out - FIRST_LANE]
        whole = False
        if form == _OBJECTS:
            bits = slots_at(items)[at]
            if bits & 1:
                bits >>= 1
                whole = True
            elif INLINE_FLOATS:
                if not bits & 2:
                    return False
                retagged: Unsigned = bits
                bits = retagged + _RETAG
            elif not bits & 2 and _has_type(object_at(bits), plan.types.float):
                bits = slots_at(bits)[1]
            elif object_at(bits) is None:
                bits = _NONE
            else:
                return False
        elif form & 4:  # "f"
            bits = words_at(items)[at]
        else:
            bits = _int_item(items, form, at)
            if bits < 0 and form == _UNSIGNED_WORDS:
                return False
            whole = True
        if whole:
            value = from_int(bits, scale, offset)
        else:
            if WORD_BITS == 64 and form == _OBJECTS:
                value = from_double(bits < 0, bits >> 52 & 2047, bits & _FRACTION, scale, offset)
            else:
                value = from_float(bits < 0, bits >> 23 & 255, bits & 0x7FFFFF, scale, offset)
            if value == MISSING:
                # _RETAG turns None, bools and short strings into NaNs without the quiet bit.
                if INLINE_FLOATS and not bits & 1 << 22 and bits & 0x7FFFFF != 12:
                    return False
                work[WORK_GAPS] += 1
        work[out] = value
        out += 1
        lane += 1
        if lane == end:
            return True


def filled_list(count: int, item: object) -> object:
    result = new_list(count)
    for at in range(count):
        slots_at(_slot(result, 3))[at] = address(item)
    return result
