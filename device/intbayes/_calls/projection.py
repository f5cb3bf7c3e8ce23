"""Checks a projection when its model is opened."""

from .._parts import unload
from ..kernels.layout import (
    BIAS,
    FIRST_LANE,
    HALF,
    MAX_WORD,
    OUTPUT_SOURCES,
    OUTPUT_START,
    OUTPUT_WEIGHTS,
    PROJECTION_OUTPUTS,
    TABLE_LANES_END,
    TABLE_ROWS,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..kernels.records import Words


def fits(projection: "Words", table: "Words") -> bool:
    """Say whether a projection stays within the table's lanes, and its sums within 0..2**30."""
    unload("_calls.projection")
    size, lanes = len(projection), table[TABLE_ROWS]
    count = table[TABLE_LANES_END] - lanes
    if list(projection[:PROJECTION_OUTPUTS]) != [lanes, count]:
        return False
    at = PROJECTION_OUTPUTS
    for _ in range(count):
        if at + OUTPUT_WEIGHTS >= size:
            return False
        source, sources = divmod(projection[at + OUTPUT_SOURCES], 1 << HALF)
        end = at + OUTPUT_WEIGHTS + sources
        if not FIRST_LANE <= source < source + sources <= lanes or end > size:
            return False
        high = projection[at + OUTPUT_START]
        low = high - 3 * sources
        for weight in projection[at + OUTPUT_WEIGHTS : end]:
            if weight < BIAS:
                low -= 2 * (BIAS - weight)
            else:
                high += 2 * (weight - BIAS)
        if low < 0 or high > MAX_WORD:
            return False
        at = end
    return at == size
