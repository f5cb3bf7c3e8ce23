# Fills further lanes with weighted sums of the readings' lanes, for LDA and QDA.
#
# One source for viper, bytecode and CPython, as _kernel.py is. device/asm/project.S is its twin.
# The projection holds the first lane to fill and their number. Then, for each of them:
# (first source lane << 16 | count), a starting sum, and `count` weights in Q0.29 plus 2**29.
# The loader checks that every partial sum stays within 0..2**30.
from . import const
from ._viper import micropython, ptr32

_BIAS = const(1 << 29)


@micropython.viper
def run(projection: ptr32, work: ptr32):  # type: ignore[no-untyped-def]
    outputs = projection[1]
    out = projection[0]
    at = 2
    while outputs:
        source = projection[at] >> 16
        last = source + (projection[at] & 0xFFFF)
        total = projection[at + 1]
        at += 2
        while source < last:
            # weight * lane >> 29, from halves whose products are below 2**30. Rounds down.
            weight = projection[at] - _BIAS
            lane = work[source]
            high = weight >> 14
            total += (
                high * (lane >> 15)
                + (high * (lane & 0x7FFF) >> 15)
                + ((weight & 0x3FFF) * (lane >> 15) >> 14)
            )
            at += 1
            source += 1
        work[out] = total
        out += 1
        outputs -= 1
