"""Which of a row's readings a table reads."""

from ..kernels.layout import FIRST_LANE, LOW_HALF, TABLE_ROWS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..kernels.records import Words


def used_positions(table: "Words") -> "list[int]":
    found = [-1]
    for word in table[FIRST_LANE : table[TABLE_ROWS]]:
        if word & LOW_HALF > found[-1]:
            found.append(word & LOW_HALF)  # lanes rise, and any second set repeats the first
    return found[1:]
