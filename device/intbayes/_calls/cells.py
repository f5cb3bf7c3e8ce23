"""One label's statistics: a cell for each feature, all in one array that layout.py describes."""

from ..kernels.layout import (
    CELL_BIAS,
    CELL_COUNT,
    CELL_SIZE,
    FINEST,
    FIRST_LANE,
    FRACTION,
    HALF,
    HIGHEST_POINT,
    OFFSET_SHIFT,
    PIECE_BITS,
    POINT_BIAS,
    TABLE_ROWS,
)
from .plans import lanes_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..kernels.records import Words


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
    zero = (offsets[feature] if offsets else 0) - (CELL_BIAS >> OFFSET_SHIFT)  # where u is 0
    variance = (max(count * squares - total * total, 0) << 2 * FRACTION) // (count * count)
    scale = POINT_BIAS + FRACTION - (cells[FIRST_LANE + feature] >> HALF)
    return count, (total << FRACTION) // count + (zero << OFFSET_SHIFT + FRACTION), variance, scale


def readings(cells: "Words") -> int:
    """Return the sum of the cells' counts."""
    return sum(cells[at] for at in range(cells[TABLE_ROWS] + CELL_COUNT, len(cells), CELL_SIZE))
