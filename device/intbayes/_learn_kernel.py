# Adds one row of readings to a label's sums. One source for viper, bytecode and CPython.
#
# _cells.py describes the words. The sums are exact, so they cannot drift. They are kept in pieces
# of 28 bits, so that no value reaches 2**30.
import sys

from . import const

if sys.implementation.name != "micropython":  # which needs neither, nor the RAM they would take
    from ._viper import micropython, ptr32

_FIRST_LANE = const(6)
_LOWEST = const((1 << 29) - (1 << 27))  # the lane that counts as 0
_PIECE = const((1 << 28) - 1)


@micropython.viper
def add(cells: ptr32, work: ptr32, limit: int) -> int:
    """Add the lanes that fit their cells, and clear them. Return how many are left.

    A lane of 0 is a missing reading. An empty cell takes nothing, nor one with `limit` readings.
    """
    left = 0
    lane = _FIRST_LANE
    end = cells[1]
    at = cells[2]
    while lane < end:
        u = work[lane] - _LOWEST
        count = cells[at]
        if u >> 28 == 0 and 0 < count and count < limit:
            work[lane] = 0
            cells[at] = count + 1
            total = cells[at + 1] + u
            cells[at + 1] = total & _PIECE
            cells[at + 2] += total >> 28
            # u * u from halves of 14 bits. Each total is below 3 * 2**28.
            high = u >> 14
            u &= 0x3FFF
            cross = high * u  # its weight is 2**15
            total = cells[at + 3] + u * u + ((cross & 0x1FFF) << 15)
            cells[at + 3] = total & _PIECE
            total = cells[at + 4] + high * high + (cross >> 13) + (total >> 28)
            cells[at + 4] = total & _PIECE
            cells[at + 5] += total >> 28
        elif work[lane]:
            left += 1
        lane += 1
        at += 6
    return left
