# One label's statistics: a cell for each feature, all in one array.
#
# The array begins as a table with a lane for each feature and a row that costs nothing, so that
# the scoring kernel converts the readings. Six words a cell follow: the count, the sum of u in two
# pieces and the sum of u * u in three, lowest first, where u = the lane's count + 2**27.
from array import array

from . import const

if False:
    from typing import Any

MOST = const(1 << 26)  # readings in a cell: with u * u averaging below 2**59, pieces stay small
_FRACTION = const(32)  # moments have this many bits below a count
_HIGHEST_POINT = const(126)  # see _quantize.py
FINEST = const(_HIGHEST_POINT + _FRACTION)
_OFFSET_SHIFT = const(26 + _FRACTION)
_FIRST_LANE = const(6)


def blank(width: int) -> array:
    row = _FIRST_LANE + width
    cells = array("i", bytes(4 * (row + 4 + 6 * width)))
    cells[:_FIRST_LANE] = array("i", (width, row, row + 4, row, row + 1, 1))
    cells[row + 1], cells[row + 2] = 1, _FIRST_LANE << 5 | 31
    for feature in range(width):
        cells[_FIRST_LANE + feature] = 128 - _HIGHEST_POINT << 16 | feature
    return cells


def moments(cells: array, offsets: "Any", feature: int) -> "tuple[int, int, int, int]":
    """Return a cell's count, mean, variance and scale, in the units of _quantize.py."""
    at = cells[2] + 6 * feature
    count = cells[at]
    if not count:
        return 0, 0, 0, FINEST
    total = cells[at + 2] << 28 | cells[at + 1]
    squares = (cells[at + 5] << 28 | cells[at + 4]) << 28 | cells[at + 3]
    # Offsets are in units of 2**26 counts, so u is 0 two units below the offset.
    zero = (offsets[feature] if offsets else 0) - 2 << _OFFSET_SHIFT
    variance = (max(count * squares - total * total, 0) << 2 * _FRACTION) // (count * count)
    scale = 128 + _FRACTION - (cells[_FIRST_LANE + feature] >> 16)
    return count, (total << _FRACTION) // count + zero, variance, scale


def readings(cells: array) -> int:
    """Return the sum of the cells' counts."""
    return sum(cells[at] for at in range(cells[2], len(cells), 6))
