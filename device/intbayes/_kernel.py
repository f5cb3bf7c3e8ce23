# The kernel: readings in, a label's index out. Integers only, and no heap allocation.
#
# This one source runs as viper, as bytecode and on CPython. device/asm/kernel.S is its twin.
# Step 1 reads MicroPython's objects in place, so only viper takes it: elsewhere _exact.py fills
# the lanes and the job's kind is 0. Every value in step 2 is within +-2**30, a small int.
# docs/arithmetic.md derives the steps and docs/format.md lays out the table.
#
# Viper faults in released firmware shape this code: it has no unary minus, and its first three
# locals, which may live in registers, never serve as an index.
from . import const
from ._viper import micropython, ptr8, ptr16, ptr32, uint

# Words of the job. An address takes two, the second being 0 on 32-bit chips.
_BOX = const(0)  # points to the pointer to the readings
_TABLE = const(2)
_WORK = const(4)  # word 0 gets the level, then come the lanes, then a score per row
_KIND = const(6)  # how the readings are stored: see _inputs.py
_FIRST = const(7)  # the rows to score are table[first:end]
_END = const(8)
_SCORES = const(9)  # where in the work area their scores go
_MARGIN = const(10)  # rows within this of the best are scored to the end
_SPARE_BITS = const(11)  # bits in a machine word beyond 32
_FLOAT_TYPE = const(12)  # the low word of the float type's address
_DOUBLE = const(13)  # whether float objects hold doubles

_FLOATS = const(1 << 27)
_OBJECTS = const(1 << 28)
_FIRST_LANE = const(5)
_BIAS = const(1 << 29)  # a lane holds its count plus this, so it is never negative
_CLAMP = const(_BIAS - 1)
_BOUND = const(0x3FFFFFFF)  # a score of 1024 in Q10.20


@micropython.viper
def run(self) -> int:  # type: ignore[no-untyped-def]
    table = ptr32(0)
    work = ptr32(0)
    job = ptr32(self)
    address = job[_TABLE] | job[_TABLE + 1] << 32
    if address:
        table = ptr32(address)
        work = ptr32(job[_WORK] | job[_WORK + 1] << 32)
    else:
        table = ptr32(self.table)
        work = ptr32(self.work)
    first = job[_FIRST]
    kind = job[_KIND]

    # Step 1: lane = reading * 2**point, rounded toward zero, clamped to +-(2**29 - 1), plus _BIAS.
    # Whatever is unusual goes to self.rescue, which answers or raises.
    if kind:
        spare = job[_SPARE_BITS]
        data = ptr32(job[_BOX] | job[_BOX + 1] << 32)
        # Lists and arrays both keep their length in word 2 and their items in word 3.
        if spare:
            data = ptr32(data[0] | data[1] << 32)
            typecode = data[2]
            length = data[4]
            data = ptr32(data[6] | data[7] << 32)
        else:
            data = ptr32(data[0])
            typecode = data[1]
            length = data[2]
            data = ptr32(data[3])
        if length != table[0]:
            return int(self.rescue())
        objects = kind & _OBJECTS
        floats = kind & _FLOATS
        if objects == 0 and (typecode ^ kind >> 16) & 255:
            return int(self.rescue())
        size = kind >> 24 & 7
        sign = kind & 0xFFFF
        at = _FIRST_LANE
        while at < first:
            word = table[at]  # (128 - point) << 16 | the reading's position
            if floats:
                x = data[word & 0xFFFF]
                exponent = x >> 23 & 255
            elif objects:
                if spare:
                    x = (word & 0xFFFF) << 1
                    x = data[x] | data[x + 1] << 32
                else:
                    x = data[word & 0xFFFF]
                if x & 1:
                    x >>= 1
                    exponent = -1
                else:
                    boxed = ptr32(x)
                    if x & 2 or boxed[0] != job[_FLOAT_TYPE]:
                        return int(self.rescue())
                    if job[_DOUBLE]:
                        # The top 30 bits of the mantissa, Q1.29, are all that a lane can hold.
                        x = boxed[3]
                        exponent = x >> 20 & 2047
                        shift = (word >> 16) + 924 - exponent
                        count = (x & 0xFFFFF) << 9 | boxed[2] >> 23 & 511
                        if shift < 1:
                            if exponent == 2047 and count | boxed[2]:
                                return int(self.rescue())
                            count = _CLAMP
                        else:
                            count = (count | _BIAS) >> shift if shift < 30 else 0
                        work[at] = _BIAS - count if x >> 31 else _BIAS + count
                        at += 1
                        continue
                    x = boxed[1]
                    exponent = x >> 23 & 255
            else:
                exponent = -1
                if size == 2:
                    x = (ptr16(data)[word & 0xFFFF] ^ sign) - sign
                elif size == 1:
                    x = (ptr8(data)[word & 0xFFFF] ^ sign) - sign
                else:
                    x = data[word & 0xFFFF] << spare >> spare  # x86-64 loads without the sign

            if exponent < 0:  # an int
                shift = 128 - (word >> 16)
                if shift < 0:
                    count = int(uint(0 - x if x < 0 else x) >> uint(0 - shift))
                    if 0 - shift > 31 + spare:
                        count = 0
                    elif count > _CLAMP:
                        count = _CLAMP
                    work[at] = _BIAS - count if x < 0 else _BIAS + count
                else:
                    count = _CLAMP >> shift if shift < 29 else 0  # the most that fits
                    if x > count:
                        work[at] = _BIAS + _CLAMP
                    elif x + count < 0:
                        work[at] = _BIAS - _CLAMP
                    else:
                        work[at] = (x << shift) + _BIAS
            else:  # a float32, whose mantissa is taken as Q1.29
                shift = (word >> 16) + 28 - exponent
                if uint(shift - 1) < uint(29):
                    count = ((x & 0x7FFFFF) << 6 | _BIAS) >> shift
                elif shift > 0:
                    count = 0
                elif exponent == 255 and x & 0x7FFFFF:
                    return int(self.rescue())
                else:
                    count = _CLAMP
                if x >> 31:
                    work[at] = _BIAS - count
                else:
                    work[at] = count + _BIAS
            at += 1

    # Step 2: score = constant + the sum of z * z, in Q10.20. The lowest wins.
    # A pass that no row survives is repeated with z four times coarser.
    end = job[_END]
    margin = job[_MARGIN]
    winner = -1
    level = 0
    while winner < 0:
        work[0] = level
        bound = _BOUND
        out = job[_SCORES]
        at = first
        while at < end:
            left = bound - (table[at] >> level >> level)
            label = table[at + 1]  # the label's index << 16 | the number of terms
            at += 2
            next_row = at + ((label & 0xFFFF) << 1)
            work[out] = bound
            while left >= 0:
                word = table[at]  # w << 16 | lane << 5 | shift, with w below 2**14
                u = work[word >> 5 & 2047] - table[at + 1]  # both are in 0..2**30
                if u < 0:
                    u = 0 - u
                u = u >> (word & 31) >> level
                if u >> 16:  # z is over 32, so z * z alone passes the bound
                    break
                u = (u * (word >> 16) >> 14) + 1  # z in Q6.10; the 1 offsets two roundings down
                if u >> 15:
                    break
                left -= u * u
                at += 2
                if at == next_row:
                    if left >= 0:
                        work[out] = bound - left
                        if left > margin:
                            bound += margin - left
                            winner = label >> 16
                    break
            at = next_row
            out += 1
        level += 2
    return winner
