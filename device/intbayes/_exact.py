# Step 1 of the kernel in plain Python, for any readings: a lane is the reading * 2**point,
# rounded toward zero, less the lane's offset, and clamped. It serves the bytecode kernel, and
# whatever the native ones hand back: long ints, missing readings, lanes with an offset.
#
# Floats are taken apart as 16-bit pieces, because a whole word is too big for a small int.
# Nothing allocates unless a reading is a long int, or far from its lane's offset.
import sys
from array import array
from io import BytesIO
from struct import pack_into

from . import _module, const
from ._job import attach, new_job

if False:
    from typing import Any

_MARGIN = const(10)
_FIRST_LANE = const(6)
_BIAS = const(1 << 29)
_CLAMP = const(_BIAS - 1)
_OFFSET_SHIFT = const(26)  # offsets are in units of 2**26 counts
_INFINITE = const(4096)  # an exponent that no lane can hold

DOUBLES = int(float(0x1000001)) & 1
# An ESP8266 float lacks its two lowest bits, and what fills them depends on the firmware.
STORED_BITS = 0xFFFC if sys.platform == "esp8266" else 0xFFFF


def new_spare(job: "Any") -> "Any":
    model = job.model
    spare: "Any" = new_job(model, None, 0, job.words[_MARGIN])
    spare.whole, spare.offsets = spare.table, model._offsets  # learning may replace the model's
    spare.pieces = array("H", bytes(4 * model._width + 4))
    spare.stream = BytesIO()
    spare.stream.write(spare.pieces)
    spare.missing, spare.repeat = (), None
    return spare


def answer(job: "Any", x: "Any", float_array: int) -> int:
    """Classify `x` in the job's spare, and mark the job so that scores are looked for there."""
    spare, job.spare = job.spare, None  # a handler that interrupts this call must not share it
    model = job.model
    while not spare or spare.whole is not model._table:
        spare = new_spare(job)
    if job.table is not spare.whole:  # a handler has learned since the call began
        _module("_inputs").follow(job, spare.whole)
    try:
        if spare.missing and (winner := _module("_missing").again(spare, x)) >= 0:
            job.work[0] = -1
            return winner
        missing = convert(spare, x, float_array)
        if missing != spare.missing:
            table = spare.whole
            if missing:
                table = _module("_missing").table_without(model, missing, table)
            attach(spare, table, spare.work)
            spare.missing = missing
        job.work[0] = -1
        return spare.run()
    finally:
        job.spare = spare


def convert(spare: "Any", x: "Any", float_array: int) -> tuple:
    """Fill the spare's lanes. Return the lanes whose readings are missing."""
    table, work = spare.whole, spare.work
    offsets, pieces = spare.offsets, spare.pieces
    if float_array:  # reading its items would allocate a float for each
        stream = spare.stream
        stream.seek(0)
        stream.write(x)
        stream.seek(0)
        stream.readinto(pieces)
    missing: tuple = ()
    for lane in range(_FIRST_LANE, table[1]):
        word = table[lane]
        at = word & 0xFFFF
        point = 128 - (word >> 16)
        offset = offsets[lane - _FIRST_LANE] if offsets else 0
        if float_array:
            count = _single(pieces[2 * at + 1], pieces[2 * at], point, offset)
        else:
            count = _reading(x[at], at, pieces, point, offset)
        if count is None:
            missing += (lane,)
        work[lane] = _BIAS + (count or 0)
    return missing


def _reading(value: "Any", at: int, pieces: array, point: int, offset: int) -> "int | None":
    if isinstance(value, int):
        return _count(value, point, offset)
    if isinstance(value, float):
        if DOUBLES:
            pack_into("<d", pieces, 0, value)
            return _double(pieces, point, offset)
        pack_into("<f", pieces, 0, value)
        return _single(pieces[1], pieces[0] & STORED_BITS, point, offset)
    if value is None:
        return None
    if isinstance(value, bool):  # not an int in MicroPython
        return _count(int(value), point, offset)
    if hasattr(value, "item"):  # a NumPy scalar
        return _reading(value.item(), at, pieces, point, offset)
    raise TypeError("reading %d is a %s, not a number" % (at, type(value).__name__))


def _single(high: int, low: int, point: int, offset: int) -> "int | None":
    exponent = high >> 7 & 255
    mantissa = (high & 127) << 16 | low
    if exponent == 255:
        if mantissa:
            return None
        exponent = _INFINITE
    mantissa |= 1 << 23  # wrong for zeros and denormals, but those are under one count anyway
    return _count(-mantissa if high >> 15 else mantissa, point + exponent - 150, offset)


def _double(pieces: array, point: int, offset: int) -> "int | None":
    high = pieces[3]
    exponent = high >> 4 & 2047
    mantissa = (((high & 15) << 16 | pieces[2]) << 16 | pieces[1]) << 16 | pieces[0]
    if exponent == 2047:
        if mantissa:
            return None
        exponent = _INFINITE
    mantissa |= 1 << 52
    return _count(-mantissa if high >> 15 else mantissa, point + exponent - 1075, offset)


def _count(value: int, shift: int, offset: int) -> int:
    """Return value * 2**shift - offset * 2**26, clamped. Shifts left last, to stay small."""
    if shift < 0:  # toward zero; a negative value is halved first, as -value could be 2**30
        value = value >> -shift if value >= 0 else -(-(value + 1 >> 1) >> -shift - 1)
        shift = 0
    if offset:
        shared = min(shift, _OFFSET_SHIFT)
        value = (value << shift - shared) - (offset << _OFFSET_SHIFT - shared)
        shift = shared
    most = _CLAMP >> shift
    if value > most:
        return _CLAMP
    if value < -most:
        return -_CLAMP
    return value << shift if value else 0
