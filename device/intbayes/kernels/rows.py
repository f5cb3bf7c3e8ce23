"""Walking a table's rows, and the logarithms in their constants."""

from .layout import (
    HALF,
    LANE_MASK,
    LANE_SHIFT,
    LOW_HALF,
    MAX_WORD,
    ROW_SHAPE,
    ROW_TERMS,
    SHIFT_MASK,
    TABLE_ROWS,
    TABLE_WATCHED,
    TERM_RULE,
    TERM_SIZE,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .records import InTable, Unsigned, Words


def row_after(table: "Words", row: "InTable") -> "InTable":
    return row + ROW_TERMS + TERM_SIZE * (table[row + ROW_SHAPE] & LOW_HALF)


def row_starts(table: "Words") -> "list[int]":
    """Return where each ranked row begins."""
    starts = [table[TABLE_ROWS]]
    while starts[-1] < table[TABLE_WATCHED]:
        starts.append(row_after(table, starts[-1]))
    return starts[:-1]


def log2_fraction(mantissa: int) -> int:
    """Return log2 of a Q1.14 number from 1 to under 2, in Q.14 and to within 3 units."""
    result = 0
    for _ in range(14):
        mantissa = mantissa * mantissa + (1 << 13) >> 14  # the square is below 2**30
        carry = mantissa >> 15
        mantissa >>= carry
        result += result + carry
    return result


def log2_spread(table: "Words", row: "InTable", work: "Words | None") -> int:
    """Return the sum of log2(deviation) in Q.14 over a row's terms, or those missing in `work`.

    It is off by the same amount in every row, which no ranking can see. In machine code it may
    wrap round, which no difference between rows can see.
    """
    exponent: Unsigned = 0
    product = 1 << 13  # of the multipliers, kept in 2**13..2**14
    for at in range(row + ROW_TERMS, row_after(table, row), TERM_SIZE):
        rule = table[at + TERM_RULE]
        lane = rule >> LANE_SHIFT & LANE_MASK
        if (work is None or work[lane] < 0) and rule >> HALF:
            product *= rule >> HALF
            excess = product >> 27
            product = (product >> 12 + excess) + 1 >> 1
            exponent += (rule & SHIFT_MASK) + (table[lane] >> HALF) - excess
    excess = product >> 14
    return (exponent - excess << 14) - log2_fraction(product << 1 >> excess)


def constant_of(log: int, coarseness: int) -> int:
    """Return 2 * ln(2) * log as a row's constant: from Q.14 to the scores' format, saturating."""
    # log * 1453635 >> 14, in parts that fit a word for a coarseness up to 2.
    log = min(log, 12103000 << 2 * coarseness)  # which saturates already
    low = log & (1 << 14 + 2 * coarseness) - 1
    part = low * 88 + (low >> 14) * 11843 + ((low & 0x3FFF) * 11843 >> 14)
    part >>= 2 * coarseness
    return min((log >> 14 + 2 * coarseness) * 1453635, MAX_WORD - part) + part
