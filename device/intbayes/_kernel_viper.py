# The kernel in viper: a twin of _exact.py (step 1) and _kernel.py (step 2), which explain it.
#
# It reads MicroPython's lists and arrays in place, and hands anything unusual to the job's
# `rescue`. Viper does not optimise and a call costs ten terms, so this is one function, and its
# shape is deliberate: only `at` and `u` live in registers, and constants go on the right.
# Released firmware miscompiles unary minus, and an index that is one of the first three locals.
from array import array

from . import const

if False:
    from ._viper import micropython, ptr8, ptr16, ptr32, uint

_BOX = const(0)  # _job.py describes these words
_TABLE = const(2)
_WORK = const(4)
_KIND = const(6)
_FIRST = const(7)
_END = const(8)
_SCORES = const(9)
_MARGIN = const(10)
_GUESS = const(11)
_SPARE_BITS = const(12)  # bits in a machine word beyond 32
_FLOAT_TYPE = const(13)  # the low word of the float type's address
_DOUBLE = const(14)  # whether float objects hold doubles

_FLOATS = const(1 << 27)
_OBJECTS = const(1 << 28)
_HEADER_BYTES = const(24)
_BIAS = const(1 << 29)
_CLAMP = const(_BIAS - 1)
_BOUND = const(0x3FFFFFFF)

_rescue: array = array("O", (None,))  # turns a raw pointer back into an object


@micropython.viper
def run(at: ptr32) -> int:
    u = at[_TABLE + 1] << 32 | at[_TABLE]
    job = at
    work = ptr32(at[_WORK + 1] << 32 | at[_WORK])
    first = (at[_FIRST] << 2) + u
    end = (at[_END] << 2) + u
    kind = at[_KIND]

    if kind:
        spare = at[_SPARE_BITS]
        box = ptr32(at[_BOX + 1] << 32 | at[_BOX])
        to_lane = int(work) - u  # from a lane's word in the table to its value
        # Lists and arrays both keep their length in word 2 and their items in word 3.
        if spare:
            at = ptr32(box[1] << 32 | box[0])
            unusual = at[4] ^ ptr32(u)[0]
            typecode = at[2]
            data = ptr32(at[7] << 32 | at[6])
        else:
            at = ptr32(box[0])
            unusual = at[2] ^ ptr32(u)[0]
            typecode = at[1]
            data = ptr32(at[3])
        objects = kind & _OBJECTS
        if objects == 0:
            unusual |= (kind >> 16 ^ typecode) & 255
        single = floats = kind & _FLOATS  # whether `u` holds a float32's bits, or else an int
        halves = kind & 2 << 24
        sign = kind & 0xFFFF
        at = ptr32(first if unusual else u + _HEADER_BYTES)
        # A lane's word is (128 - point) << 16 | the reading's position.
        if floats:  # a short cut for as long as the readings are in range
            while first - int(at):
                u = ptr16(at)[0]
                u = data[u]
                shift = (u >> 23 & 255 ^ 255) + ptr16(at)[1] - 228
                if shift & -32:
                    if shift < 0:
                        break
                    u = _BIAS
                elif u >> 31:
                    u = _BIAS - ((u & 0x7FFFFF | 0x800000) << 5 >> shift)
                else:
                    u = ((u & 0x7FFFFF | 0x800000) << 5 >> shift) + _BIAS
                ptr32(to_lane + int(at))[0] = u
                at = ptr32(int(at) + 4)
        while first - int(at):
            if halves:
                u = ptr16(at)[0]
                u = (ptr16(data)[u] ^ sign) - sign
            elif floats:
                u = data[ptr16(at)[0]]
            elif objects:
                if spare:
                    boxed = ptr32((ptr16(at)[0] << 3) + int(data))
                    u = boxed[1] << 32 | boxed[0]
                else:
                    u = data[ptr16(at)[0]]
                single = u & 1 ^ 1
                if single:
                    if u & 2 or ptr32(u)[0] ^ job[_FLOAT_TYPE]:
                        unusual = 1
                        break
                    if job[_DOUBLE]:
                        # The top of the mantissa, as Q1.28, is all that a lane can hold.
                        boxed = ptr32(u)
                        u = boxed[3]
                        shift = (u >> 20 & 2047 ^ 2047) + ptr16(at)[1] - 1124
                        count = (u & 0xFFFFF) << 8 | boxed[2] >> 24 & 255
                        if shift >> 5 == 0:
                            count = (count | 1 << 28) >> shift
                        elif shift > 0:
                            count = 0
                        elif u >> 20 & 2047 == 2047 and count | boxed[2]:  # NaN
                            unusual = 1
                            break
                        else:
                            count = _CLAMP
                        ptr32(to_lane + int(at))[0] = _BIAS - count if u >> 31 else count + _BIAS
                        at = ptr32(int(at) + 4)
                        continue
                    u = ptr32(u)[1]
                else:
                    u >>= 1
            elif kind & 1 << 24:
                u = (ptr8(data)[ptr16(at)[0]] ^ sign) - sign
            else:
                u = data[ptr16(at)[0]] << spare >> spare  # x86-64 loads without the sign

            if single:  # the mantissa is taken as Q1.28
                shift = (u >> 23 & 255 ^ 255) + ptr16(at)[1] - 228
                if shift & -32:
                    if shift > 0:
                        u = _BIAS
                    elif u >> 23 & 255 == 255 and u & 0x7FFFFF:  # NaN
                        unusual = 1
                        break
                    else:
                        u = _BIAS - _CLAMP if u >> 31 else _BIAS + _CLAMP
                elif u >> 31:
                    u = _BIAS - ((u & 0x7FFFFF | 0x800000) << 5 >> shift)
                else:
                    u = ((u & 0x7FFFFF | 0x800000) << 5 >> shift) + _BIAS
            else:
                shift = ptr16(at)[1] ^ 127  # point - 1, for points from 1 to 126
                if shift < 13 and u + 32768 >> 16 == 0:  # 16 bits, so there is no need to clamp
                    u = (u << 1 << shift) + _BIAS
                else:
                    count = 0 - u if u < 0 else u
                    shift = ptr16(at)[1] - 128
                    if shift >= 0:
                        count = int(uint(count) >> uint(shift)) if shift - spare < 32 else 0
                    elif shift > -29 and count >> shift + 29 == 0:
                        count <<= 0 - shift
                    elif count:
                        count = _CLAMP
                    if count >> 29:
                        count = _CLAMP
                    u = _BIAS - count if u < 0 else count + _BIAS
            ptr32(to_lane + int(at))[0] = u
            at = ptr32(int(at) + 4)

        if unusual:
            at = ptr32(_rescue)
            at[0] = box[2] if spare else box[1]
            if spare:
                at[1] = box[3]
            rescue = _rescue[0]
            at[0] = 1  # no longer a pointer, so that it keeps no model alive
            return int(rescue())

    margin = job[_MARGIN]
    winner = -1
    level = 0
    bound = job[_GUESS]
    while True:
        out = job[_SCORES]
        at = ptr32(first)
        while end - int(at):
            left = bound - (at[0] >> level >> level)
            label = ptr16(at)[3]
            last = (ptr16(at)[2] << 3) + int(at)
            work[out] = bound
            while True:
                u = work[ptr16(at)[4] >> 5]
                u -= at[3]
                u >>= at[2] & 31
                if level:
                    u >>= level
                if uint(u + 65535) < uint(131071):
                    u = ptr16(at)[5] * u >> 14
                    u *= u  # below 2**32
                    if uint(left) >= uint(u):
                        left -= u
                        at = ptr32(int(at) + 8)
                        if last - int(at):
                            continue
                        work[out] = bound - left
                        if left > margin:
                            bound += margin - left
                            winner = label
                break
            at = ptr32(last + 8)
            out += 1
        if winner >= 0:
            work[0] = level
            work[1] = bound
            return winner
        level += bound >> 29 << 1
        bound = _BOUND
