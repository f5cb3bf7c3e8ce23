"""The count at which a learner halves what it knows."""

from ..kernels.layout import MAX_COUNT


def limit_of(half_life: object) -> int:
    if half_life is None:
        return MAX_COUNT
    if not isinstance(half_life, int) or not 2 <= half_life <= MAX_COUNT // 2:
        raise ValueError("half_life must be a whole number of rows, from 2 to 2**25")
    return 2 * half_life
