"""From a number to a lane's value: trunc(number * 2**point) - offset, clamped, plus BIAS.

A lane's `scale` is POINT_BIAS - point. objects.py takes the readings apart for these functions.
"""

from .layout import BIAS, CLAMP, MISSING, OFFSET_SHIFT, POINT_BIAS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .records import Unsigned

COMPILED = False  # the compiler makes it True
WORD_BITS = 32  # of machine code's ints; the compiler knows where they have more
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
    high = _scaled(magnitude, down + OFFSET_SHIFT, abs(offset) + 16)
    if down >= 0:
        low: int = shift_down(magnitude, down) & _BELOW_OFFSET
    else:
        low = (magnitude & shift_down(_BELOW_OFFSET, -down)) << min(-down, OFFSET_SHIFT)
    if value < 0:
        high = -high
        low = -low
    count = (max(min(high - offset, 9), -9) << OFFSET_SHIFT) + low  # within +-10 * 2**26
    return BIAS + max(min(count, CLAMP), -CLAMP)


def from_float(negative: bool, exponent: int, fraction: int, scale: int, offset: int) -> int:
    """Convert the fields of a float32. NaN is MISSING."""
    # Q1.28. That is wrong for zeros and denormals, but those are under one count anyway.
    mantissa = fraction << 5 | 1 << 28
    down: Unsigned = scale + 27 - exponent
    if (COMPILED or down >= 0) and down < 32 and not offset:  # as Unsigned, one test does both
        count = mantissa >> down
    elif exponent == _NOT_FINITE:
        if fraction:
            return MISSING
        count = CLAMP
    elif offset:
        return from_int(-mantissa if negative else mantissa, scale + 155 - exponent, offset)
    else:
        count = CLAMP if scale + 27 < exponent else 0
    return BIAS - count if negative else BIAS + count


def from_double(negative: bool, exponent: int, fraction: int, scale: int, offset: int) -> int:
    """Convert the fields of a float64, where words have 64 bits or ints any number."""
    if exponent == 2047:
        return from_float(negative, _NOT_FINITE, fraction != 0, scale, offset)
    mantissa = fraction | 1 << 52
    return from_int(-mantissa if negative else mantissa, scale + 1075 - exponent, offset)
