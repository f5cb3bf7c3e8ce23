"""The step that adds a row of readings to a label's sums. They are exact, so they cannot drift."""

from .layout import (
    BIAS,
    CELL_BIAS,
    CELL_COUNT,
    CELL_SIZE,
    CELL_SQUARES,
    CELL_SUM,
    CELLS_LIMIT,
    FIRST_LANE,
    MISFIT,
    PIECE_BITS,
    PIECE_MASK,
    TABLE_ROWS,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .records import InTable, InWork, Plan, Words

_LOWEST = BIAS - CELL_BIAS  # the lane's value at which u is 0


def add_row(plan: "Plan", work: "Words", data: object, x: object) -> int:
    """Add the lanes to the cells that are the plan's table, and return 1.

    If any does not fit its cell, mark each such lane, change no cell, and return 0. Nothing fits
    a cell that is empty or full.
    """
    table = plan.table
    end = table[TABLE_ROWS]
    first: InWork = FIRST_LANE
    fits = 1
    at: InTable = end
    for lane in range(first, end):
        count = table[at + CELL_COUNT]
        if work[lane] >= 0 and (
            work[lane] - _LOWEST >> PIECE_BITS or not count or count >= table[CELLS_LIMIT]
        ):
            work[lane] = MISFIT
            fits = 0
        at += CELL_SIZE
    if not fits:
        return 0
    at = end
    for lane in range(first, end):
        u = work[lane] - _LOWEST  # below 2**28
        if u >= 0:
            table[at + CELL_COUNT] += 1
            total = table[at + CELL_SUM] + u
            table[at + CELL_SUM] = total & PIECE_MASK
            table[at + CELL_SUM + 1] += total >> PIECE_BITS
            # u * u from halves of 14 bits. Each total is below 3 * 2**28.
            high = u >> 14
            u &= 0x3FFF
            cross = high * u  # its weight is 2**15
            total = table[at + CELL_SQUARES] + u * u + ((cross & 0x1FFF) << 15)
            table[at + CELL_SQUARES] = total & PIECE_MASK
            total = table[at + CELL_SQUARES + 1] + high * high + (cross >> 13) + (total >> 28)
            table[at + CELL_SQUARES + 1] = total & PIECE_MASK
            table[at + CELL_SQUARES + 2] += total >> PIECE_BITS
        at += CELL_SIZE
    return 1
