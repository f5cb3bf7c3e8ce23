"""The logarithm in which frames hold their levels and bands."""

from .layout import LOG_BITS


def octaves(value: int) -> int:
    """Return log2 of 1..2**30 - 1 in Q5.8, within 4 units."""
    whole = 16 if value >> 16 else 0
    whole += 8 if value >> whole + 8 else 0
    whole += 4 if value >> whole + 4 else 0
    whole += 2 if value >> whole + 2 else 0
    whole += value >> whole + 1
    part = (value >> whole - LOG_BITS if whole > LOG_BITS else value << LOG_BITS - whole) - 256
    return (whole << LOG_BITS) + part + (part * (256 - part) * 89 >> 16)  # a parabola's bulge
