"""One label's statistics: a cell for each feature, all in one array that layout.py describes."""

from array import array

from ..kernels.floats import DOUBLES
from ..kernels.layout import (
    CELL_BIAS,
    CELL_SIZE,
    FINEST,
    FIRST_LANE,
    FRACTION,
    HALF,
    HIGHEST_POINT,
    LOWEST_POINT,
    OFFSET_SHIFT,
    PIECE_BITS,
    PIECE_MASK,
    POINT_BIAS,
    TABLE_ROWS,
)
from .logs import bit_length, shifted
from .plans import lanes_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..kernels.records import Words

_UNIT = OFFSET_SHIFT + FRACTION  # of an offset, in a moment's bits


def blank(width: int) -> "Words":
    return lanes_table([POINT_BIAS - HIGHEST_POINT] * width, CELL_SIZE * width)


def moments(
    cells: "Words", offsets: "list[int] | None", feature: int
) -> "tuple[int, int, int, int]":
    """Return a cell's count, mean, variance and scale, in the units of quantize.py."""
    at = cells[TABLE_ROWS] + CELL_SIZE * feature
    count, low, high, least, middle, most = cells[at : at + CELL_SIZE]  # a handler may add to it
    if not count:
        return 0, 0, 0, FINEST
    total = high << PIECE_BITS | low
    squares = (most << PIECE_BITS | middle) << PIECE_BITS | least
    zero = (offsets[feature] << OFFSET_SHIFT if offsets else 0) - CELL_BIAS  # where u is 0
    variance = (max(count * squares - total * total, 0) << 2 * FRACTION) // (count * count)
    scale = POINT_BIAS + FRACTION - (cells[FIRST_LANE + feature] >> HALF)
    return count, (total << FRACTION) // count + (zero << FRACTION), variance, scale


def store(cells: "Words", feature: int, count: int, mean: int, variance: int, scale: int) -> int:
    """Fill a cell, at the binary point that suits these moments. Return the offset it needs."""
    point = _point_for(mean, variance, scale)
    shift = point + FRACTION - scale
    mean = shifted(mean, shift)
    offset = (mean >> _UNIT - 1) + 1 >> 1 if abs(mean) >> _UNIT else 0
    total = (
        count * (mean - (offset - (CELL_BIAS >> OFFSET_SHIFT) << _UNIT)) >> FRACTION - 1
    ) + 1 >> 1
    spread = shifted(count * count * variance, 2 * (shift - FRACTION))
    # To the nearest, except that a constant must keep a variance of 0.
    squares = (total * total + (spread and spread + count // 2)) // count
    cells[FIRST_LANE + feature] = POINT_BIAS - point << HALF | feature
    at = cells[TABLE_ROWS] + CELL_SIZE * feature
    words = (
        count,
        total & PIECE_MASK,
        total >> PIECE_BITS,
        squares & PIECE_MASK,
        squares >> PIECE_BITS & PIECE_MASK,
    )
    cells[at : at + CELL_SIZE] = array("i", words + (squares >> 2 * PIECE_BITS,))
    return offset


def _point_for(mean: int, variance: int, scale: int) -> int:
    deviation = bit_length(variance) + 1 >> 1
    size = max(bit_length(abs(mean)), deviation + 2)
    if not (mean or variance):
        return HIGHEST_POINT
    # 25 bits hold any float32 of this size, and leave room for readings four times as large.
    # A deviation needs no more than 21, which leave room for an outlier some 50 deviations out.
    point = scale + 25 - max(size, deviation + 4)
    # Long ints and doubles have more bits, which matter if the deviation is under 2**8 counts.
    if size - deviation > 17 and (DOUBLES or point < 0):
        point += min(size - deviation - 5, 28)
    return min(max(point, LOWEST_POINT), HIGHEST_POINT)
