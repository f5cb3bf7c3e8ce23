"""Which of a row's readings a table reads."""

from array import array

from ..kernels.layout import FIRST_LANE, LOW_HALF, TABLE_ROWS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..kernels.records import Halves, Words


def used_positions(table: "Words") -> "Halves":
    found = array("H", (table[FIRST_LANE] & LOW_HALF,))
    for lane in range(FIRST_LANE, table[TABLE_ROWS]):
        if table[lane] & LOW_HALF > found[-1]:  # lanes rise, and any second set repeats the first
            found.append(table[lane] & LOW_HALF)
    return found
