# mypy: disable-error-code="empty-body"
"""How machine code gets at MicroPython's objects, as .mpy version 6.3 lays them out.

The compiler puts these functions in place of those in kernels/objects.py. They never run as
Python. One without a body is a macro in prelude.h.
"""

from intbayes.kernels.convert import ONE, from_double, from_float, from_int
from intbayes.kernels.layout import (
    FIRST_LANE,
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
COUNTS_ZEROS = False  # the chip has an instruction for `leading_zeros`
STACK_WORDS = 0  # the largest work area to put on the stack, where calls must find their own

_TYPECODES = sum(1 << code % 32 for code in b"\1bfhi")  # in either case; a bytearray's is 1
# Their letters' bits tell them apart.
_FLOATS = 4
_WIDE = 8  # h, H and i
_WORDS = 1  # of those
_SIGNED = 32
_UNSIGNED_WORDS = ord("I")  # whose items may not fit
_RETAG = 0x7F7FFFFE  # added to an inline float, gives its float32 bits
_RETAGGED_NONE = 14 + _RETAG
_NONE = -1  # as a float's bits, a NaN
_FRACTION = (1 << 52) - 1  # of a double


def address(value: object) -> int: ...
def object_at(address: int) -> object: ...
def slots_at(address: int) -> "Slots": ...
def words_at(address: int) -> "Words": ...
def halves_at(address: int) -> "Halves": ...
def bytes_at(address: int) -> "Bytes": ...
def stack_words(count: int) -> "Words": ...
def half(table: "Words", index: "InTable", which: int) -> int: ...
def leading_zeros(value: int) -> int: ...
def rarely(condition: bool | int) -> bool: ...
def context() -> "Call": ...
def use_runtime_of(function: object) -> None: ...
def new_function(context: "Call") -> object: ...
def new_list(count: int) -> object: ...


def _slot(value: object, index: int) -> int:
    return slots_at(address(value))[index]


def _has_type(value: object, kind: object) -> bool:
    return object_at(_slot(value, 0)) is kind


def call(box: "Call") -> object:
    """Return a function that runs the box's plan.

    The runtime gives a new function a context, which only that function's own code reads. The box
    serves as one: a closure would cost each call another 120 instructions.
    """
    return new_function(box)


def function(count: int, keywords: int, arguments: "Slots") -> object:
    """What `call` makes, entered as MicroPython enters any function."""
    box = context()
    plan = box[0]
    x = object_at(arguments[keywords]) if count + keywords == 1 else plan.buffer
    if STACK_WORDS and plan.work is None:  # threads may run side by side, so share nothing
        lanes = plan.table[TABLE_LANES_END]
        size = lanes + RANK_SIZE * (plan.table[TABLE_SCORES_END] - lanes)
        use_runtime_of(plan.types.home)
        work = stack_words(size) if size <= STACK_WORDS else words_at(_slot(new_list(size), 3))
    else:
        work = words_at(_slot(plan.work, 3))
    return run(box, plan, work, x)


def read(plan: "Plan", work: "Words", x: object, offsets: "Words | None") -> bool:
    """Also give up on a reading that only bytecode can judge, such as a long int.

    With `offsets` this is the second reading of `x`, which can skip the checks and most lanes.
    """
    if rarely(address(x) & 3 and offsets is None):
        return False
    typecode = _slot(x, 1)  # of an array, and a tuple's length
    count = typecode
    items = address(x) + (WORD_BITS >> 2)
    tags = 3  # the bits that tell a list's items apart; 0 for floats, and -1 for ints
    if not _has_type(x, plan.types.tuple):
        count = _slot(x, 2)
        items = _slot(x, 3)
        if not _has_type(x, plan.types.list):
            if offsets is None:
                if not _has_type(x, plan.types.array) and not _has_type(x, plan.types.bytearray):
                    return False
                if not _TYPECODES >> (typecode & 31) & 1 or typecode & 255 == _UNSIGNED_WORDS:
                    return False
            tags = 0 if typecode & _FLOATS else -1
    table = plan.table
    if rarely(count != table[TABLE_WIDTH] and offsets is None):
        return False

    if offsets is None:
        work[WORK_GAPS] = 0
    retag: Unsigned = _RETAG if INLINE_FLOATS and tags else 0
    float_type = plan.types.float
    lane: InTable = FIRST_LANE
    end: InTable = table[TABLE_ROWS]
    out: InWork = FIRST_LANE
    while True:
        offset = 0 if offsets is None else offsets[out - FIRST_LANE]
        if offsets is None or offset and work[out] != MISSING:
            at = half(table, lane, 0)
            scale = half(table, lane, 1)
            whole = False
            if rarely(tags < 0):
                whole = True
                bits = _int_item(items, _slot(x, 1), at)
            elif INLINE_FLOATS:
                bits = words_at(items)[at] + retag
                if rarely(bits & tags):
                    if not bits & 1:
                        return False
                    whole = True
                    bits = words_at(items)[at] >> 1
            elif not tags:
                bits = words_at(items)[at]
            else:
                bits = slots_at(items)[at]
                if bits & 1:
                    whole = True
                    bits >>= 1
                elif not rarely(bits & 2 or not _has_type(object_at(bits), float_type)):
                    bits = slots_at(bits)[1]
                elif object_at(bits) is None:
                    bits = _NONE
                else:
                    return False
            value = _lane_value(bits, whole, tags > 0 if WORD_BITS == 64 else False, scale, offset)
            if rarely(value == MISSING and offsets is None):
                # _RETAG turns None, bools and short strings into NaNs without the quiet bit.
                if INLINE_FLOATS and not bits & 1 << 22 and bits != _RETAGGED_NONE:
                    return False
                if not plan.takes_gaps:
                    return False
                work[WORK_GAPS] += 1
            work[out] = value
        out += 1
        lane += 1
        if lane == end:
            return True


def _int_item(items: int, typecode: int, at: int) -> int:
    sign = typecode & _SIGNED
    if not typecode & _WIDE:
        value = bytes_at(items)[at]
        sign <<= 2
    elif not typecode & _WORDS:
        value = halves_at(items)[at]
        sign <<= 10
    else:
        return words_at(items)[at]
    return (value ^ sign) - sign


def _lane_value(bits: int, whole: bool, double: bool, scale: int, offset: int) -> int:
    if whole and (offset or not COUNTS_ZEROS):
        return from_int(bits, scale, offset)
    if whole:  # as a float with a longer mantissa, which takes far less code
        mantissa: Unsigned = abs(bits)
        zeros = leading_zeros(mantissa)
        mantissa = mantissa << (zeros & 31) >> 3
        exponent = 158 - zeros
    elif double:
        return from_double(bits < 0, bits >> 52 & 2047, bits & _FRACTION, scale, offset)
    else:
        mantissa = bits << WORD_BITS - 23
        mantissa = mantissa >> WORD_BITS - 28 | ONE
        exponent = bits >> 23 & 255
    return from_float(bits < 0, exponent, mantissa, scale, offset)


def give_up(call: "Call", plan: "Plan", x: object) -> object:
    use_runtime_of(plan.types.home)
    return plan.rescue(call, x)


def zeros(count: int) -> object:
    """Its items read as 0, but each must be stored to before Python sees them."""
    return new_list(count)


def nones(count: int) -> object:
    result = new_list(count)
    for at in range(count):
        slots_at(_slot(result, 3))[at] = address(None)
    return result
