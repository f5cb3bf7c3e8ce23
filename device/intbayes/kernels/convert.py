"""From a number to a lane's value: trunc(number * 2**point) - offset, clamped, plus BIAS.

A lane's `scale` is POINT_BIAS - point. objects.py takes the readings apart for these functions.
"""

from .layout import BIAS, CLAMP, MISSING, OFFSET_SHIFT, POINT_BIAS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .records import Unsigned

COMPILED = False  # the compiler makes it True
WORD_BITS = 32  # of machine code's ints; the compiler knows where they have more
ONE = 1 << 28  # in a mantissa
_BELOW_OFFSET = (1 << OFFSET_SHIFT) - 1
_NOT_FINITE = 255  # float32's exponent for infinity and NaN


def shift_down(value: "Unsigned", bits: int) -> "Unsigned":
    """Return value >> bits, also for more bits than a machine can shift by."""
    return 0 if COMPILED and bits >= WORD_BITS else value >> bits


def _scaled(magnitude: "Unsigned", down: int, most: "Unsigned") -> int:
    """Return magnitude * 2**-down, rounded down, or `most` if that is less."""
    if down >= 0:
        return min(shift_down(magnitude, down), most)
    if COMPILED or not magnitude:  # machine code's `most` is below 2**29
        down = max(down, -29)
    return most if magnitude > most >> -down else magnitude << -down


def from_int(value: int, scale: int, offset: int) -> int:
    """For machine code, `offset` must be within +-2**28."""
    magnitude: Unsigned = abs(value)
    down = scale - POINT_BIAS
    if not offset:
        count = _scaled(magnitude, down, CLAMP)
        return BIAS - count if value < 0 else BIAS + count
    # The count may need more than a word, so it is split where the offset's units begin.
    high = _scaled(magnitude, down + OFFSET_SHIFT, CLAMP if COMPILED else abs(offset) + 16)
    if down >= 0:
        low: int = shift_down(magnitude, down) & _BELOW_OFFSET
    else:
        low = (magnitude & shift_down(_BELOW_OFFSET, -down)) << (-down & 31)
    if value < 0:
        high = -high
        low = -low
    high -= offset
    if -9 < high < 9:
        count = (high << OFFSET_SHIFT) + low  # within +-9 * 2**26
        if -BIAS < count < BIAS:
            return BIAS + count
    return BIAS - CLAMP if high < 0 else BIAS + CLAMP


def from_float(negative: bool, exponent: int, mantissa: int, scale: int, offset: int) -> int:
    """Convert a float32 whose mantissa is in Q1.28. NaN is MISSING.

    A zero or a denormal may have ONE in its mantissa too: it is under one count anyway.
    """
    down = scale + 27 - exponent
    unusual: Unsigned = down  # so that one test of machine code's finds a negative one too
    if offset or not COMPILED and down < 0 or unusual >= 32:
        if exponent == _NOT_FINITE and mantissa != ONE:
            return MISSING
        if offset and exponent != _NOT_FINITE:
            return from_int(-mantissa if negative else mantissa, down + POINT_BIAS, offset)
        count = CLAMP if down < 0 and mantissa else 0
    else:
        count = mantissa >> down
    value = BIAS + count
    if negative:
        value = BIAS - count
    return value


def from_double(negative: bool, exponent: int, fraction: int, scale: int, offset: int) -> int:
    """Convert the fields of a float64, where words have 64 bits or ints any number."""
    if exponent == 2047:
        return from_float(negative, _NOT_FINITE, ONE + min(fraction, 1), scale, offset)
    mantissa = fraction | 1 << 52
    return from_int(-mantissa if negative else mantissa, scale + 1075 - exponent, offset)
