# The logarithms in a row's constant, in integers.
from . import const

if False:
    from array import array
    from typing import Any

_ONE = const(1 << 14)


def bit_length(value: int) -> int:
    length = 0
    for step in 256, 64, 16, 4, 1:  # `bin` would divide once for every bit
        while higher := value >> step:
            value = higher
            length += step
    return length + value


def shifted(value: int, shift: int) -> int:
    """Return value * 2**shift, rounded toward zero as readings are."""
    if shift >= 0:
        return value << shift
    return value >> -shift if value >= 0 else -(-value >> -shift)


def log2(value: int) -> int:
    """Return log2 of a positive int in Q.14, to within 3 units."""
    result = bit_length(value) - 1
    mantissa = (value << 14) >> result  # Q1.14, so its square is below 2**30
    for _ in range(14):
        mantissa = mantissa * mantissa + _ONE // 2 >> 14
        carry = mantissa >> 15
        mantissa >>= carry
        result += result + carry
    return result


def log2_spread(table: "array", row: int, lanes: "Any" = None) -> int:
    """Return the sum of log2(deviation) in Q.14 over a row's terms, or over those in `lanes`.

    It is short by the same amount per term in every row, which no ranking can see.
    """
    exponent = 0
    product = _ONE // 2  # of the multipliers, kept in 2**13..2**14
    for at in range(row + 2, row + 2 + 2 * (table[row + 1] & 0xFFFF), 2):
        word = table[at]
        lane = word >> 5 & 2047
        if word >> 16 and (lanes is None or lane in lanes):
            exponent += (word & 31) + (table[lane] >> 16)
            product *= word >> 16
            excess = product >> 27
            product = (product >> 12 + excess) + 1 >> 1
            exponent -= excess
    return (exponent << 14) - log2(product)


def set_constants(table: "array", rows: "Any", logs: list, coarseness: int) -> None:
    """Store 2 * ln(2) * log as each row's constant, less the smallest, in the scores' Q format.

    Also store a bound that most winners will beat, so that the kernel drops losers sooner.
    """
    smallest = min(logs)
    for row, log in zip(rows, logs):  # noqa: B905
        # 1453635 is 128 * ln(2) in Q.14, and takes Q.14 to Q.20.
        table[row] = min((log - smallest) * 1453635 >> 14 + 2 * coarseness, 0x3FFFFFFF)
    squares = 3 * (table[rows[0] + 1] & 0xFFFF) + 8 << 19 - 2 * coarseness  # 1.5 a term, and 4
    table[5] = min(max(table[row] for row in rows) + squares, 1 << 29)


def constant_as_log(constant: int, coarseness: int) -> int:
    return (constant << 14 + 2 * coarseness) // 1453635


def row_starts(table: "array") -> list:
    """Return where each ranked row begins."""
    starts = []
    at = table[1]
    while at < table[2]:
        starts.append(at)
        at += 2 + 2 * (table[at + 1] & 0xFFFF)
    return starts
