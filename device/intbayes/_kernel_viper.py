# The kernel in viper: a twin of _exact.py (step 1) and _kernel.py (step 2), which explain it.
#
# It reads MicroPython's lists and arrays in place, and hands anything unusual to the job's
# `rescue`. Viper does not optimise and a call costs ten terms, so this is one function, and its
# shape is deliberate: only `at` and `u` live in registers, and constants go on the right.
# The loops follow one another, since older firmware miscompiles a conditional block of over 2 kB.
# tests/emulated/test_released_compilers.py lists what else it gets wrong, such as `p[1] = x`.
from array import array

from . import _Job, const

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
_NARROW = const(3 << 24)  # items of one or two bytes
_HEADER_BYTES = const(24)
_BIAS = const(1 << 29)
_CLAMP = const(_BIAS - 1)
_BOUND = const(0x3FFFFFFF)

# Turns a raw pointer back into an object.
_Job.slot = array("O", (None,))  # type: ignore[attr-defined]


@micropython.viper
def run(at: ptr32) -> int:
    u = at[_TABLE + 1] << 32 | at[_TABLE]
    job = at
    work = ptr32(at[_WORK + 1] << 32 | at[_WORK])
    first = (at[_FIRST] << 2) + u
    end = (at[_END] << 2) + u
    kind = at[_KIND]

    spare = at[_SPARE_BITS]
    to_lane = int(work) - u  # from a lane's word in the table to its value

    unusual = 0
    lanes = first  # the first that is still to fill
    if kind:
        box = ptr32(at[_BOX + 1] << 32 | at[_BOX])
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
        words = 0 if spare else objects ^ _OBJECTS
        if objects:
            float_type = job[_FLOAT_TYPE]
            doubles = job[_DOUBLE]
        else:
            unusual |= (kind >> 16 ^ typecode) & 255
        if not unusual:
            lanes = u + _HEADER_BYTES
    at = ptr32(lanes)

    # A lane's word is (128 - point) << 16 | the reading's position. Mantissas are taken as Q1.28.
    if kind & _FLOATS:
        while first - int(at):
            u = ptr16(at)[0]
            u = data[u]
            shift = (u >> 23 & 255 ^ 255) + ptr16(at)[1] - 228
            if shift & -32:
                if shift > 0:
                    u = _BIAS
                elif u & 0x7FFFFF and u >> 23 & 255 == 255:  # NaN
                    unusual = 1
                    at = ptr32(first)
                    break
                else:
                    u = _BIAS - _CLAMP if u >> 31 else _BIAS + _CLAMP
            elif u >> 31:
                u = _BIAS - ((u & 0x7FFFFF | 0x800000) << 5 >> shift)
            else:
                u = ((u & 0x7FFFFF | 0x800000) << 5 >> shift) + _BIAS
            ptr32(to_lane + int(at))[0] = u
            at = ptr32(int(at) + 4)

    elif kind & _NARROW:
        halves = kind & 2 << 24
        sign = kind & 0xFFFF
        wrap = sign + sign
        while first - int(at):  # magnitudes are below 2**16, and are taken as Q16.13
            u = ptr16(at)[0]
            if halves:
                u = ptr16(data)[u]
            else:
                u = ptr8(data)[u]
            if not u:
                u = _BIAS
            else:
                shift = ptr16(at)[1] - 115
                if shift & -32:
                    count = wrap - u if u & sign else u
                    if shift > 0:
                        count = 0
                    elif shift < -15 or count >> shift + 16:
                        count = _CLAMP
                    else:
                        count <<= 13 - shift
                    u = _BIAS - count if u & sign else count + _BIAS
                elif u & sign:
                    u = _BIAS - (wrap - u << 13 >> shift)
                else:
                    u = (u << 13 >> shift) + _BIAS
            ptr32(to_lane + int(at))[0] = u
            at = ptr32(int(at) + 4)

    while first - int(at):  # 32-bit ints, or a list
        u = ptr16(at)[0]
        if words:
            u = data[u]
        elif not objects:
            u = data[u] << 32 >> 32  # x86-64 loads without the sign
        else:
            if spare:
                boxed = ptr32((u << 3) + int(data))
                u = boxed[1] << 32 | boxed[0]
            else:
                u = data[u]
            if not u & 1:
                if u & 2 or ptr32(u)[0] ^ float_type:
                    unusual = 1
                    break
                if doubles:  # the top of the mantissa is all that a lane can hold
                    low = ptr32(u)[2]
                    u = ptr32(u)[3]
                    shift = (u >> 20 & 2047 ^ 2047) + ptr16(at)[1] - 1124
                    count = (u & 0xFFFFF) << 8 | low >> 24 & 255
                else:
                    u = ptr32(u)[1]
                    shift = (u >> 23 & 255 ^ 255) + ptr16(at)[1] - 228
                    count = (u & 0x7FFFFF) << 5
                if not shift & -32:
                    count = (count | 1 << 28) >> shift
                elif shift > 0:
                    count = 0
                elif (
                    u >> 20 & 2047 == 2047 and count | low
                    if doubles
                    else u >> 23 & 255 == 255 and count
                ):  # NaN
                    unusual = 1
                    break
                else:
                    count = _CLAMP
                u = _BIAS - count if u >> 31 else count + _BIAS
                ptr32(to_lane + int(at))[0] = u
                at = ptr32(int(at) + 4)
                continue
            u >>= 1

        if not u:
            u = _BIAS
        else:
            shift = ptr16(at)[1] - 100  # 28 - point
            if uint(shift) < uint(29) and uint((u >> shift) + 1) < uint(2):  # within +-2**28
                u = (u << 28 - shift) + _BIAS
            elif uint(shift - 29) < uint(31 + spare):  # a point from -1 down
                if u > 0:
                    u >>= shift - 28
                    u = _BIAS + _CLAMP if u & -_BIAS else u + _BIAS
                else:
                    u = int(uint(0 - u) >> uint(shift - 28))
                    u = _BIAS - _CLAMP if u & -_BIAS else _BIAS - u
            elif shift > 28:
                u = _BIAS
            elif shift < 0 or (u if u > 0 else 0 - u) >> shift + 1:
                u = _BIAS + _CLAMP if u > 0 else _BIAS - _CLAMP
            else:
                u = (u << 28 - shift) + _BIAS
        ptr32(to_lane + int(at))[0] = u
        at = ptr32(int(at) + 4)

    if unusual:
        import intbayes  # reading a global instead would give every call an exception handler

        slot = intbayes._Job.slot  # type: ignore[attr-defined]
        at = ptr32(slot)
        at[0] = box[2] if spare else box[1]
        if spare:
            ptr32(int(at) + 4)[0] = box[3]
        rescue = slot[0]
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
            if left >= 0:  # the terms compare it as unsigned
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
            ptr32(int(work) + 4)[0] = bound
            return winner
        level += bound >> 29 << 1
        bound = _BOUND
