"""Sizes and logarithms of ints of any length."""

from ..kernels.layout import LOW_HALF, ROW_CONSTANT, ROW_SHAPE, TABLE_GUESS
from ..kernels.rows import constant_of, log2_fraction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..kernels.records import Words


def _count_bits(value: int) -> int:
    length = 0
    while value > 0xFFFFFFF:  # only a shift of a long int allocates, so they are few
        step = 56 if value > 0xFFFFFFFFFFFFFF else 28
        value >>= step
        length += step
    value = small(value)
    while value > 15:
        step = 12 if value > 0xFFF else 4
        value >>= step
        length += step
    return length + b"\0\1\2\2\3\3\3\3\4\4\4\4\4\4\4\4"[value]


bit_length: "Callable[[int], int]" = getattr(int, "bit_length", _count_bits)
# For 0 <= value < 2**30. MicroPython keeps what long ints yield on the heap, however small it is.
small = hash


def shifted(value: int, shift: int) -> int:
    """Return value * 2**shift, rounded toward zero as readings are."""
    if shift >= 0:
        return value << shift
    return value >> -shift if value >= 0 else -(-value >> -shift)


def log2(value: int) -> int:
    """Return log2 of a positive int in Q.14, to within 3 units."""
    whole = bit_length(value) - 1
    return (whole << 14) + log2_fraction(small((value << 14) >> whole))


def set_constants(table: "Words", rows: "list[int]", logs: "list[int]", coarseness: int) -> None:
    """Store 2 * ln(2) * log as each row's constant, less the smallest.

    Also store a bound that most winners will beat, so that the kernel drops losers sooner.
    """
    smallest = min(logs)
    for at, row in enumerate(rows):
        table[row + ROW_CONSTANT] = constant_of(logs[at] - smallest, coarseness)
    terms = table[rows[0] + ROW_SHAPE] & LOW_HALF
    squares = 3 * terms + 8 << 19 - 2 * coarseness  # 1.5 a term, and 4
    table[TABLE_GUESS] = min(constant_of(max(logs) - smallest, coarseness) + squares, 1 << 29)
