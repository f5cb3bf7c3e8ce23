"""From a variance to the multiplier of a term."""


def multiplier_of(square: int) -> int:
    """Return 2**28 / sqrt(square) to the nearest, at most 2**14 - 1. `square` is 2**28..2**30."""
    root = square // 49152 + 11264  # a line within 5% of the root, so that two steps are enough
    root = root + square // root >> 1  # Newton's
    root = (root + square // root >> 1) - 2  # below 2**15, so that its square is a small int
    root = (root << 4) + (square - root * root << 3) // root  # in Q15.4
    whole = (1 << 29) // root  # 2**33 / root, in two parts
    return min((whole << 4) + ((1 << 29) - whole * root << 4) // root + 1 >> 1, 0x3FFF)
